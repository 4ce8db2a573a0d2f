#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <ferry/launch.hpp>

#include "reference/half.hpp"
#include "runtime/launch/test.kernel.h"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

void checkVisitsEachItemOnce(const Range& range) {
  const auto count = static_cast<std::size_t>(range.x * range.y * range.z);
  const auto cells = upload(std::vector(count + 8, 0U));
  REQUIRE_OK(launch<kernels::countVisits>(range, Stream::getDefault(), cells, static_cast<int>(range.x),
                                          static_cast<int>(range.y)));
  std::vector expected(count + 8, 0U);
  std::iota(expected.begin(), expected.end() - 8, 1U);
  CHECK(download(cells) == expected);
}

std::vector<kernels::float4> randomVectors(float low, float high) {
  Random random(60);
  std::vector<kernels::float4> vectors(1000);
  for (kernels::float4& v : vectors) {
    v = {random.uniform(low, high), random.uniform(low, high), random.uniform(low, high), random.uniform(low, high)};
  }
  return vectors;
}

/// Rounds to float in memory, so that the reference cannot be fused.
float rounded(float value) {
  const volatile float stored = value;
  return stored;
}

TEST_CASE("a launch calls the kernel once for each item of a range of any shape") {
  for (const Range& range : {Range(1), Range(100'001), Range(37, 19), Range(5, 3, 7), Range(0, 4), Range(300, 2, 2),
                             Range(1, 1, 70'000), Range(2, 70'000).grouped({2, 1}), Range(50, 50).grouped({7, 9})}) {
    checkVisitsEachItemOnce(range);
  }
}

TEST_CASE("scalars, vectors and structs reach the kernel, as they were at the call") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto out = upload(std::vector(5, 0L));
  kernels::Settings settings{2, {0, 0, 0, 30}, {100, 200, 300, 400, 500}, 4000};
  delay(stream);
  REQUIRE_OK(
      launch<kernels::useValues>(Range(5), stream, out, std::uint8_t{1}, settings, kernels::short2{9, -7}, 1L << 40));
  settings = {};
  constexpr long kBase = (1L << 40) + 4026;
  CHECK(download(out) == std::vector{kBase + 100, kBase + 200, kBase + 300, kBase + 400, kBase + 500});
}

TEST_CASE("tables, tagged structs and abs of every width mean the same everywhere") {
  const auto out = take(uniqueBuffer<std::uint64_t>(3, "out"));
  REQUIRE_OK(
      launch<kernels::useTheRest>(3, Stream::getDefault(), out, kernels::Tagged{-5'000'000'000}, 4'000'000'000U));
  CHECK(download(out) == std::vector<std::uint64_t>{9'000'000'002, 9'000'000'003, 9'000'000'005});
}

TEST_CASE("a constant selects a variant, and the same parameter takes a run-time value") {
  const Stream stream = Stream::getDefault();
  const auto values = upload(std::vector{9, 1, 2, 9});
  const Buffer<int> middle = values->createSubBuffer(1, 2);
  REQUIRE_OK(launch<kernels::combine>(Range(2), stream, constant<kernels::Add>, middle, middle.as_const(), 10));
  REQUIRE_OK(launch<kernels::combine>(Range(2), stream, constant<kernels::Multiply>, middle, middle, 3));
  REQUIRE_OK(launch<kernels::combine>(Range(2), stream, int{kernels::Add}, middle, middle, constant<-1>));
  CHECK(download(values) == std::vector{9, 32, 35, 9});
}

TEST_CASE("planes carry their view's origin, pitch and size") {
  const auto words = upload<std::uint16_t>({9, 9, 9, 9, 9, 1, 2, 3, 9, 4, 5, 6});
  const UniqueBuffer2D dst = take(uniqueBuffer2D(24, 2, "dst"));
  const Buffer2D src = pitched(words.borrow(), {8, 3}).view<std::uint16_t>({1, 1, 3, 2});
  REQUIRE_OK(launch<kernels::mirrorPlane>(Range(3, 2), Stream::getDefault(), dst, src));
  CHECK(download<float>(dst, 12) == std::vector<float>{6, 3, 5, 3, 4, 3, 3, 3, 2, 3, 1, 3});
  CHECK_REFUSED(launch<kernels::mirrorPlane>(Range(1), Stream::getDefault(), dst->view({4, 0, 8, 1}), src),
                "launch mirrorPlane", "argument 1", "8-byte elements");
}

TEST_CASE("a bad handle or range stops a launch with a Status") {
  const Stream stream = Stream::getDefault();
  const auto out = upload(std::vector{1});
  const Buffer<int> stale = upload(std::vector{1}, "gone").borrow();
  CHECK_REFUSED(launch<kernels::combine>(Range(1), stream, 0, out, stale, 1), "launch combine", "argument 3", "'gone'");
  CHECK_REFUSED(launch<kernels::combine>(Range(0), stream, 0, out->createSubBuffer(2), out, 1), "bad view");
  CHECK_REFUSED(launch<kernels::combine>(Range(1), Stream{}, 0, out, out, 1), "never created");
  CHECK_REFUSED(launch<kernels::combine>(Range(-1), stream, 0, out, out, 1), "-1x1x1");
  CHECK_REFUSED(launch<kernels::combine>(Range(1L << 31), stream, 0, out, out, 1), "2147483648");
  CHECK_REFUSED(launch<kernels::combine>(Range(1).grouped({64, 64}), stream, 0, out, out, 1), "64x64");
  CHECK(download(out) == std::vector{1});
}

TEST_CASE("basic float arithmetic is correctly rounded and never fused") {
  const std::vector<kernels::float4> in = randomVectors(-50, 50);
  const auto out = take(uniqueBuffer<float>(in.size() * kernels::ExactResults, "out"));
  REQUIRE_OK(launch<kernels::exactMaths>(Range(in.size()), Stream::getDefault(), out, upload(in)));
  std::vector<float> expected;
  for (const auto& [x, y, z, w] : in) {
    expected.insert(
        expected.end(),
        {rounded(x * y) + z, std::fma(x, y, z), x / y, std::sqrt(std::fabs(x)),
         std::floor(x) + std::ceil(y) + std::nearbyint(z), std::clamp(x, -1.0F, 1.0F), x + rounded((y - x) * z),
         rounded(x * x) + rounded(y * y) + rounded(z * z) + rounded(w * w), 2 * w - w / 3,
         std::trunc(x) + std::fabs(std::min(std::trunc(y), 3.0F)), std::max(x, std::min(y, z)),
         std::bit_cast<float>(0x3F000000U | std::bit_cast<unsigned>(x) >> 8U)});
  }
  const std::vector<float> actual = download(out);
  for (std::size_t index = 0; index < expected.size(); ++index) {
    INFO("result ", index % kernels::ExactResults);
    REQUIRE(actual[index] == expected[index]);
  }
}

TEST_CASE("transcendental functions are within 2e-6, relative") {
  const std::vector<kernels::float4> in = randomVectors(0.01F, 0.99F);
  const auto out = take(uniqueBuffer<float>(in.size() * kernels::ApproximateResults, "out"));
  REQUIRE_OK(launch<kernels::approximateMaths>(Range(in.size()), Stream::getDefault(), out, upload(in)));
  const std::vector<float> actual = download(out);
  std::size_t index = 0;
  for (const kernels::float4& v : in) {
    const auto x = static_cast<double>(v.x);
    const auto y = static_cast<double>(v.y);
    for (const double expected : {std::sin(x), std::cos(x), std::tan(x), std::asin(x), std::acos(x), std::atan(x),
                                  std::atan2(x, y), std::hypot(x, y), std::exp(x), std::log(y), std::pow(y, x)}) {
      REQUIRE(std::fabs(static_cast<double>(actual[index++]) / expected - 1) < 2e-6);
    }
  }
}

TEST_CASE("every half float converts exactly, and floats round to the nearest, ties to even") {
  const auto widened = take(uniqueBuffer<float>(65536, "widened"));
  REQUIRE_OK(launch<kernels::widenHalves>(Range(65536), Stream::getDefault(), widened));
  const std::vector<float> floats = download(widened);
  for (unsigned bits = 0; bits < 65536; ++bits) {
    const double expected = halfValue(static_cast<std::uint16_t>(bits));
    REQUIRE((std::isnan(expected) ? std::isnan(floats[bits]) : static_cast<double>(floats[bits]) == expected));
  }

  std::vector<float> in{65519.0F, 65520.0F, 1e30F};
  std::vector<std::uint16_t> expected{0x7BFF, 0x7C00, 0x7C00};
  for (std::uint16_t low = 0; low < 0x7BFF; ++low) {
    const auto high = static_cast<std::uint16_t>(low + 1);
    const auto middle = static_cast<float>((halfValue(low) + halfValue(high)) / 2);
    in.insert(in.end(), {std::nextafter(middle, 0.0F), middle, -std::nextafter(middle, 1e9F)});
    expected.insert(expected.end(), {low, low % 2 == 0 ? low : high, static_cast<std::uint16_t>(high | 0x8000U)});
  }
  const auto narrowed = take(uniqueBuffer<std::uint16_t>(in.size(), "narrowed"));
  REQUIRE_OK(launch<kernels::narrowFloats>(Range(in.size()), Stream::getDefault(), narrowed, upload(in)));
  CHECK(download(narrowed) == expected);
}

TEST_CASE("a file for the kernel compiler can return a local owner") {
  const auto make = []() -> PotentialValue<Surface> {
    FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(3, 2, TexelFormat::R8, "returned"));
    return surface;
  };
  CHECK(take(make()).width() == 3);
}

}  // namespace
}  // namespace ferry::test
