#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include <ferry/launch.hpp>

#include "reference/half.hpp"
#include "runtime/launch/surfaces.kernel.h"
#include "support/test.hpp"

namespace ferry::test {
namespace {

using Texel = std::array<double, 4>;

constexpr int kWidth = 13;
constexpr int kHeight = 7;
constexpr std::size_t kTexels = std::size_t{kWidth} * kHeight;

/// Stored bytes and what a kernel should see of them, from 0 to 1 in every format.
struct TexelGrid {
  TexelGrid(TexelFormat format, Random& random) : texels(kTexels, {0, 0, 0, 1}) {
    for (Texel& texel : texels) {
      for (std::size_t channel = 0; channel < static_cast<std::size_t>(format.channels); ++channel) {
        texel[channel] = append(format, random);
      }
    }
  }

  double append(TexelFormat format, Random& random) {
    const float real = random.uniform(0, 1);
    const std::array<std::size_t, 4> stored{random.between(0, 255), random.between(0, 65535),
                                            random.between(0x2000, 0x3C00), std::bit_cast<std::uint32_t>(real)};
    const std::array seen{static_cast<double>(stored[0]) / 255, static_cast<double>(stored[1]) / 65535,
                          halfValue(static_cast<std::uint16_t>(stored[2])), static_cast<double>(real)};
    const auto type = static_cast<std::size_t>(format.type);
    for (std::size_t byte = 0; byte < format.channelBytes(); ++byte) {
      bytes.push_back(static_cast<std::uint8_t>(stored[type] >> (8 * byte)));
    }
    return seen[type];
  }

  Texel at(kernels::Sampler sampler, double x, double y) const {
    const auto address = [](double index, double size, int mode) {
      if (mode == kernels::AddressWrap) {
        return index - size * std::floor(index / size);
      }
      return mode == kernels::AddressClamp ? std::clamp(index, 0.0, size - 1) : index;
    };
    x = address(x, kWidth, sampler.addressX);
    y = address(y, kHeight, sampler.addressY);
    return x < 0 || y < 0 || x >= kWidth || y >= kHeight ? Texel{} : texels[static_cast<std::size_t>(y * kWidth + x)];
  }

  Texel sample(kernels::Sampler sampler, double x, double y) const {
    if (sampler.filter == kernels::FilterNearest) {
      return at(sampler, std::floor(x), std::floor(y));
    }
    Texel sum{};
    for (const double column : {std::floor(x - 0.5), std::floor(x + 0.5)}) {
      for (const double row : {std::floor(y - 0.5), std::floor(y + 0.5)}) {
        const double weight = (1 - std::fabs(column + 0.5 - x)) * (1 - std::fabs(row + 0.5 - y));
        std::ranges::transform(sum, at(sampler, column, row), sum.begin(),
                               [&](double total, double value) { return total + weight * value; });
      }
    }
    return sum;
  }

  Bytes bytes;
  std::vector<Texel> texels;
};

double distance(kernels::float4 actual, const Texel& expected) {
  const auto channels = std::bit_cast<std::array<float, 4>>(actual);
  double worst = 0;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const double difference = std::fabs(static_cast<double>(channels[channel]) - expected[channel]);
    worst = difference <= worst ? worst : difference + (std::isnan(worst) ? worst : 0);
  }
  return worst;
}

Surface surfaceOf(const TexelGrid& picture, TexelFormat format) {
  Surface surface = take(Surface::allocate(kWidth, kHeight, format, "picture"));
  REQUIRE_OK(memcpyBlocking(surface, picture.bytes));
  return surface;
}

std::vector<kernels::float4> sampled(const Surface& surface, kernels::Sampler sampler,
                                     const std::vector<kernels::float2>& points) {
  const auto out = take(uniqueBuffer<kernels::float4>(points.size(), "samples"));
  REQUIRE_OK(
      launch<kernels::sampleAt>(Range(points.size()), Stream::getDefault(), out, surface, sampler, upload(points)));
  return download(out);
}

TEST_CASE("kernels read and write texels of every format") {
  Random random(70);
  for (const TexelFormat format : texelFormats()) {
    INFO(format.name());
    const TexelGrid picture(format, random);
    const auto seen = take(uniqueBuffer<kernels::float4>(kTexels, "seen"));
    REQUIRE_OK(
        launch<kernels::readAll>(Range(kWidth, kHeight), Stream::getDefault(), seen, surfaceOf(picture, format)));
    const std::vector<kernels::float4> texels = download(seen);
    std::vector<kernels::float4> values;
    for (std::size_t index = 0; index < kTexels; ++index) {
      const auto [r, g, b, a] = picture.texels[index];
      REQUIRE(distance(texels[index], picture.texels[index]) < 2e-7);
      values.push_back({static_cast<float>(r), static_cast<float>(g), static_cast<float>(b), static_cast<float>(a)});
    }

    Surface written = surfaceOf(TexelGrid(format, random), format);
    REQUIRE_OK(
        launch<kernels::writeAll>(Range(kWidth + 2, kHeight + 2), Stream::getDefault(), written, upload(values)));
    REQUIRE_BYTES(download(written, picture.bytes.size()), picture.bytes);
  }
}

TEST_CASE("writes to integer texels saturate and round") {
  Surface surface = take(Surface::allocate(1, 1, TexelFormat::RGBA8, "one"));
  const auto value = upload<kernels::float4>({{-3.0F, 7.0F, 100.7F / 255, 100.3F / 255}});
  REQUIRE_OK(launch<kernels::writeAll>(Range(3, 3), Stream::getDefault(), surface, value));
  REQUIRE_BYTES(download(surface, 4), Bytes{0, 255, 101, 100});
}

TEST_CASE("a float surface holding 0 and 100 samples linearly") {
  Surface surface = take(Surface::allocate(2, 1, TexelFormat::R32F, "ramp"));
  REQUIRE_OK(memcpyBlocking(surface, std::array{0.0F, 100.0F}));
  const auto clamped = sampled(surface, {kernels::FilterLinear, kernels::AddressClamp, kernels::AddressClamp},
                               {{0.5F, 0.5F}, {1, 0.5F}, {1.5F, 0.5F}, {2, 0.5F}});
  CHECK(std::array{clamped[0].x, clamped[1].x, clamped[2].x, clamped[3].x} == std::array<float, 4>{0, 50, 100, 100});
  CHECK(sampled(surface, {kernels::FilterLinear, kernels::AddressWrap, kernels::AddressClamp}, {{2, 0.5F}})[0].x == 50);
}

TEST_CASE("every filter and pair of address modes samples within its bound") {
  Random random(71);
  std::vector<kernels::float2> points{{0, 0}, {kWidth, kHeight}, {-1, 3}, {0.5F, 6.5F}};
  while (points.size() < 400) {
    points.push_back({random.uniform(-15, 30), random.uniform(-8, 16)});
    points.push_back({random.uniform(-1, kWidth + 1), random.uniform(-1, kHeight + 1)});
  }
  for (const TexelFormat format : texelFormats()) {
    const TexelGrid picture(format, random);
    const Surface surface = surfaceOf(picture, format);
    for (int mode = 0; mode < 18; ++mode) {
      const kernels::Sampler sampler{mode % 2, mode / 2 % 3, mode / 6};
      INFO(format.name(), ", filter ", sampler.filter, ", address ", sampler.addressX, " ", sampler.addressY);
      const double bound = sampler.filter == kernels::FilterNearest ? 2e-7 : 1.0 / 128;
      const std::vector<kernels::float4> samples = sampled(surface, sampler, points);
      for (std::size_t index = 0; index < points.size(); ++index) {
        const auto [x, y] = points[index];
        REQUIRE(distance(samples[index], picture.sample(sampler, static_cast<double>(x), static_cast<double>(y))) <
                bound);
      }
    }
  }
}

TEST_CASE("wild coordinates sample some texel") {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Surface surface = take(Surface::allocate(3, 3, TexelFormat::R32F, "flat"));
  REQUIRE_OK(fillBlocking(surface, 4.0F));
  for (int mode = 0; mode < 4; ++mode) {
    for (const kernels::float4& texel : sampled(surface, {mode % 2, mode / 2, mode / 2},
                                                {{std::nanf(""), 1}, {kInfinity, -kInfinity}, {3e38F, -5e9F}})) {
      CHECK(texel.x == 4);
    }
  }
}

TEST_CASE("each kernel of a chain sees all that the one before it wrote") {
  constexpr std::size_t kSide = 256;
  constexpr int kRounds = 40;
  Surface even = take(Surface::allocate(kSide, kSide, TexelFormat::R32F, "even"));
  Surface odd = take(Surface::allocate(kSide, kSide, TexelFormat::R32F, "odd"));
  const UniqueStream stream = take(UniqueStream::create());
  REQUIRE_OK(memsetToZeroAsync(even, stream));
  REQUIRE_OK(memsetToZeroAsync(odd, stream));
  for (int round = 0; round < kRounds; round += 2) {
    REQUIRE_OK(launch<kernels::rotateAndCount>(Range(kSide, kSide), stream, odd, even));
    REQUIRE_OK(launch<kernels::rotateAndCount>(Range(kSide, kSide), stream, even, odd));
  }
  CHECK(download<float>(even, kSide * kSide) == std::vector<float>(kSide * kSide, kRounds));
  CHECK_REFUSED(launch<kernels::rotateAndCount>(Range(1), stream, even, even), "read and write", "'even'");
  const Surface empty = take(Surface::allocate(0, 4, TexelFormat::R32F, "empty"));
  CHECK_REFUSED(launch<kernels::rotateAndCount>(Range(1), stream, even, empty), "'empty' has no texels");
}

TEST_CASE("a cubemap is written by face and sampled by direction") {
  CubemapSurface cubemap = take(CubemapSurface::allocate(8, TexelFormat::RGBA32F, "sky"));
  REQUIRE_OK(launch<kernels::paintPositions>(Range(8, 8, 6), Stream::getDefault(), cubemap));
  CHECK(download<float>(cubemap.face(CubeFace::NegativeY).view({2, 5, 1, 1}), 4) == std::vector<float>{2, 5, 3, 8});

  // By OpenGL's table of cube map faces, each of these meets its face at s = 0.8 and t = 0.3: texel (6.4, 2.4).
  const auto directions = upload<kernels::float4>(
      {{5, 2, -3, 0}, {-5, 2, 3, 0}, {3, 5, -2, 0}, {3, -5, 2, 0}, {3, 2, 5, 0}, {-3, 2, -5, 0}});
  const auto out = take(uniqueBuffer<kernels::float4>(6, "samples"));
  for (const int filter : {kernels::FilterNearest, kernels::FilterLinear}) {
    REQUIRE_OK(launch<kernels::sampleDirections>(Range(6), Stream::getDefault(), out, cubemap, filter, directions));
    double face = 0;
    for (const kernels::float4& texel : download(out)) {
      CHECK(distance(texel, filter == kernels::FilterNearest ? Texel{6, 2, face, 8} : Texel{5.9, 1.9, face, 8}) < 1e-5);
      ++face;
    }
  }
}

}  // namespace
}  // namespace ferry::test
