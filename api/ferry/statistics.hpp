#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <ferry/buffer.hpp>
#include <ferry/frame.hpp>

// Measures of a frame's samples, into device memory, in stream order. They are the same on every run and backend.
//
// The *channels* are R, G and B, or Y, U and V, whatever their order in memory, or the one of gray or Bayer; and then
// alpha. Each is measured on its own grid, in its own levels: 0 to 1023 for 10 bits. A NaN is left out.
namespace ferry::inline FERRY_ABI {

/// How many channels the format has.
FERRY_API std::size_t channelCount(PixelFormat format);

/// With no samples, all are zero.
struct ChannelStatistics {
  std::uint64_t count;
  /// Exact. Zero for a format of floats.
  std::uint64_t wholeSum;
  float sum, mean;
  float minimum, maximum;
};

struct StatisticsOptions {
  /// A Gray8 frame of the source's size. Only pixels where it is not zero count. Subsampled chroma follows the top
  /// left of its pixels.
  std::optional<ConstFrame> mask{};
};

/// `results` has one element for each channel.
FERRY_API Status statistics(Buffer<ChannelStatistics> results, const ConstFrame& src, Stream stream,
                            const StatisticsOptions& options = {});

/// The values from `low` to `high`, both included.
struct ValueRange {
  float low = 0;
  float high = 1;
};

inline constexpr std::size_t kMaxHistogramBins = 65536;

struct HistogramOptions {
  /// The bins divide it evenly, and a value on an edge goes to the upper one, as in NumPy. What lies outside is not
  /// counted. Left out, it is 0 to 1 for floats, and else 0 to the number of levels: 256 for bytes.
  std::optional<ValueRange> range{};
  /// As in StatisticsOptions.
  std::optional<ConstFrame> mask{};
};

/// Overwrites `counts` with each channel's bins, one channel after the other. Its size gives the number of bins.
FERRY_API Status histogram(Buffer<std::uint32_t> counts, const ConstFrame& src, Stream stream,
                           const HistogramOptions& options = {});

}  // namespace ferry::inline FERRY_ABI
