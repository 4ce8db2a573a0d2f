#pragma once

#include <functional>
#include <string>
#include <vector>

#include <ferry/ferry.hpp>

namespace tools {

inline constexpr std::size_t kTileWidth = 480;
inline constexpr std::size_t kTileHeight = 270;

/// One thing that Ferry does with a frame. Its functions own the memory that they use.
struct Step {
  std::string title;
  /// What is timed. It may be called again, and comes after the work of the steps before it.
  std::function<ferry::Status(ferry::Stream)> work;
  /// Draws the result on a tile of the sheet.
  std::function<ferry::Status(const ferry::Frame& tile, ferry::Stream)> show;
};

/// The frames of the user's that the steps work on, in host memory. They must outlast the steps.
struct Footage {
  ferry::ConstFrame frame;
  /// The one after it, if there is one.
  std::optional<ferry::ConstFrame> next;
  ferry::ToneOptions tone{};
};

ferry::PotentialValue<std::vector<Step>> stepsFor(const Footage& footage, ferry::Stream stream);

}  // namespace tools
