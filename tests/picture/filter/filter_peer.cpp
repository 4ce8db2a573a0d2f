// Ferry's side of opencv_test.py, for Python's ctypes.

#include <string_view>

#include "../peer_picture.hpp"

namespace {

ferry::Status filterByName(const PeerPicture& to, const PeerPicture& from, std::string_view name,
                           std::span<const float> numbers, const ferry::FilterOptions& options) {
  const ferry::Stream stream = ferry::Stream::getDefault();
  FERRY_TRY_ASSIGN(const ferry::Frame dst, to.frame());
  FERRY_TRY_ASSIGN(const ferry::Frame src, from.frame());
  if (name == "GaussianBlur") {
    FERRY_TRY(ferry::gaussianBlur(dst, src, {numbers[0]}, stream, options));
  } else if (name == "blur") {
    FERRY_TRY(ferry::boxBlur(dst, src, static_cast<std::size_t>(numbers[0]), stream, options));
  } else if (name == "sepFilter2D") {
    const auto middle = numbers.begin() + std::ssize(numbers) / 2;
    FERRY_TRY(ferry::filterSeparable(dst, src, {{numbers.begin(), middle}, {middle, numbers.end()}}, stream, options));
  } else {
    FERRY_TRY((name == "pyrDown" ? ferry::halveFrame : ferry::doubleFrame)(dst, src, stream, options));
  }
  return stream.synchronize();
}

}  // namespace

/// The name is that of OpenCV's function.
extern "C" bool filterPicture(PeerPicture to, PeerPicture from, const char* name, const float* numbers,
                              std::size_t count, int edges) {
  return peerSucceeded(filterByName(to, from, name, {numbers, count}, {static_cast<ferry::FilterEdges>(edges)}));
}
