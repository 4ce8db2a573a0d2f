// Ferry's side of opencv_test.py, for Python's ctypes.

#include <algorithm>

#include "../peer_picture.hpp"

namespace {

/// Six numbers are an affine matrix, nine a perspective one, and more a position for each pixel.
ferry::Status warpByNumbers(const PeerPicture& to, const PeerPicture& from, std::span<const double> numbers,
                            const ferry::WarpOptions& options) {
  const ferry::Stream stream = ferry::Stream::getDefault();
  FERRY_TRY_ASSIGN(const ferry::Frame dst, to.frame());
  FERRY_TRY_ASSIGN(const ferry::Frame src, from.frame());
  ferry::AffineMatrix affine;
  ferry::PerspectiveMatrix perspective;
  if (numbers.size() == affine.rows.size()) {
    std::ranges::copy(numbers, affine.rows.begin());
    FERRY_TRY(ferry::warpAffine(dst, src, affine, stream, options));
  } else if (numbers.size() == perspective.rows.size()) {
    std::ranges::copy(numbers, perspective.rows.begin());
    FERRY_TRY(ferry::warpPerspective(dst, src, perspective, stream, options));
  } else {
    const std::vector<float> floats(numbers.begin(), numbers.end());
    FERRY_TRY_ASSIGN(const auto table, ferry::uniqueBuffer<float>(floats.size(), "table"));
    FERRY_TRY(ferry::memcpyBlocking(table, floats));
    FERRY_TRY(ferry::remap(dst, src,
                           {ferry::pitched(table.borrow(), {to.width * sizeof(ferry::SourcePosition), to.height})},
                           stream, options));
  }
  return stream.synchronize();
}

}  // namespace

extern "C" bool hasDevice() { return ferry::Device{}.info().ok(); }

extern "C" bool warpPicture(PeerPicture to, PeerPicture from, const double* numbers, std::size_t count, int filter,
                            int border) {
  return peerSucceeded(warpByNumbers(to, from, {numbers, count},
                                     {static_cast<ferry::WarpFilter>(filter), static_cast<ferry::Border>(border)}));
}
