// Copies, fills, rasters and recordings.

#include <fmt/core.h>

#include <algorithm>

#include "info/checks.hpp"

namespace tools {
namespace {

using namespace ferry;
using Bytes = Buffer<std::uint8_t>;

constexpr std::size_t kPitch = 96;
constexpr std::size_t kRows = 64;
constexpr Layout2D kAllRows{kPitch, kRows};

std::uint8_t patternAt(std::size_t x, std::size_t y) { return static_cast<std::uint8_t>(x * 7 + y * 31 + x * y / 5); }

/// The source holds the pattern. The destination starts as zeros, and must end as `expectedAt(x, y)`.
Check transferCheck(const char* name, const std::function<Status(Bytes dst, Bytes src, Stream)>& work,
                    const std::function<int(std::size_t x, std::size_t y)>& expectedAt, bool needsSurfaces = false) {
  const auto run = [=](Stream stream) -> Mismatch {
    std::vector<std::uint8_t> bytes(kPitch * kRows);
    FERRY_TRY_ASSIGN(const auto dst, upload(bytes, stream));
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      bytes[at] = patternAt(at % kPitch, at / kPitch);
    }
    FERRY_TRY_ASSIGN(const auto src, upload(bytes, stream));
    FERRY_TRY(work(dst.borrow(), src.borrow(), stream));
    FERRY_TRY_ASSIGN(bytes, download(dst, stream));
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (const int expected = expectedAt(at % kPitch, at / kPitch); bytes[at] != expected) {
        return fmt::format("byte {} is {}, not {}", at, bytes[at], expected);
      }
    }
    return std::string();
  };
  return {name, run, needsSurfaces};
}

Status copyRectangle(Bytes dst, Bytes src, Stream stream) {
  return memcpyAsync(pitched(dst, kAllRows).view(ByteRect{3, 0, 81, kRows}),
                     pitched(src, kAllRows).view(ByteRect{1, 0, 81, kRows}), stream);
}

int afterCopyOfRectangle(std::size_t x, std::size_t y) { return x >= 3 && x < 84 ? patternAt(x - 2, y) : 0; }

template <typename Texel>
Check surfaceCheck(const char* name, TexelFormat format) {
  const auto work = [format](Bytes dst, Bytes src, Stream stream) {
    FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(kPitch / sizeof(Texel), kRows, format, "self-test"));
    FERRY_TRY(memcpyAsync(surface, src, stream));
    FERRY_TRY(fillAsync(surface.view({0, 0, kPitch / sizeof(Texel), 1}), Texel{0}, stream));
    return memcpyAsync(dst, surface, stream);
  };
  return transferCheck(name, work, [](std::size_t x, std::size_t y) { return y > 0 ? patternAt(x, y) : 0; }, true);
}

constexpr std::size_t kFaceLength = 16;
constexpr std::size_t kFaceBytes = kFaceLength * kFaceLength * TexelFormat::RGBA8.bytes();
static_assert(6 * kFaceBytes == kPitch * kRows);

Status reverseFaces(Bytes dst, Bytes src, Stream stream) {
  const auto from = [&](std::size_t face) { return src.createSubBuffer(face * kFaceBytes, kFaceBytes); };
  const auto to = [&](std::size_t face) { return dst.createSubBuffer(face * kFaceBytes, kFaceBytes); };
  FERRY_TRY_ASSIGN(CubemapSurface cube, CubemapSurface::allocate(kFaceLength, TexelFormat::RGBA8, "self-test"));
  FERRY_TRY(memcpyCubemapAsync(cube, from(0), from(1), from(2), from(3), from(4), from(5), kFaceLength, stream));
  return memcpyCubemapAsync(to(5), to(4), to(3), to(2), to(1), to(0), cube, kFaceLength, stream);
}

int afterReversalOfFaces(std::size_t x, std::size_t y) {
  const std::size_t at = y * kPitch + x;
  const std::size_t from = (5 - at / kFaceBytes) * kFaceBytes + at % kFaceBytes;
  return patternAt(from % kPitch, from / kPitch);
}

}  // namespace

void addTransferChecks(std::vector<Check>& checks) {
  checks.push_back(transferCheck(
      "linear copy", [](Bytes dst, Bytes src, Stream stream) { return memcpyAsync(dst, src, stream); }, patternAt));
  checks.push_back(transferCheck("copy of an unaligned rectangle", copyRectangle, afterCopyOfRectangle));
  checks.push_back(transferCheck(
      "recording",
      [](Bytes dst, Bytes src, Stream stream) {
        FERRY_TRY_ASSIGN(const Recording recording, Recording::record([&] { return copyRectangle(dst, src, stream); }));
        return recording.replay(stream);
      },
      afterCopyOfRectangle));
  checks.push_back(transferCheck(
      "fill",
      [](Bytes dst, Bytes /*src*/, Stream stream) {
        return fillAsync(pitched(dst, kAllRows).view(ByteRect{4, 0, 80, kRows}), std::uint32_t{0x04030201}, stream);
      },
      [](std::size_t x, std::size_t /*y*/) { return x >= 4 && x < 84 ? static_cast<int>(x % 4) + 1 : 0; }));
  checks.push_back(surfaceCheck<std::uint16_t>("RG8 surface", TexelFormat::RG8));
  checks.push_back(surfaceCheck<std::uint32_t>("RGBA8 surface", TexelFormat::RGBA8));
  checks.push_back(transferCheck("cubemap", reverseFaces, afterReversalOfFaces, true));
  checks.push_back(transferCheck(
      "transpose",
      [](Bytes dst, Bytes src, Stream stream) {
        return copyTensor(tensorView(dst, {kRows, kPitch}), tensorView(src, {kPitch, kRows}).transposed()).run(stream);
      },
      [](std::size_t x, std::size_t y) { return patternAt((x * kRows + y) % kPitch, (x * kRows + y) / kPitch); }));
  checks.push_back(transferCheck(
      "mirror image",
      [](Bytes dst, Bytes src, Stream stream) {
        return copyTensor(tensorView(dst, {kRows, kPitch}), tensorView(src, {kRows, kPitch}).flipped(-1)).run(stream);
      },
      [](std::size_t x, std::size_t y) { return patternAt(kPitch - 1 - x, y); }));
}

}  // namespace tools
