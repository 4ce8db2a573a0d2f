#pragma once

#include <span>
#include <string>

#include <ferry/frame.hpp>

#include "io/container.hpp"
#include "io/y4m.hpp"

namespace tools {

/// Writes packed frames as raw video, Y4M or PNG. The file appears only on `commit`.
class VideoWriter {
 public:
  /// By the extension; standard output is Y4M if that can hold the format, and else raw. `tags` gives a Y4M video its
  /// frame rate and the tags that are passed on.
  static ferry::PotentialValue<VideoWriter> create(const std::string& path, const ferry::FrameSpec& spec,
                                                   Y4mHeader tags, std::span<const std::string> inputs);

  /// A PNG is full after one frame.
  bool isFull() const { return container_ == Container::Png && framesWritten_ > 0; }
  /// The frame has its spec, and lies packed in host memory.
  ferry::Status writeFrame(const ferry::ConstFrame& from);
  ferry::Status commit() { return file_.commit(); }

 private:
  VideoWriter(OutputFile file, Container container, const ferry::FrameSpec& spec)
      : file_(std::move(file)), container_(container), spec_(spec) {}

  OutputFile file_;
  Container container_;
  ferry::FrameSpec spec_;
  std::size_t framesWritten_ = 0;
};

}  // namespace tools
