#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

#include <ferry/launch.hpp>

#include "runtime/launch/vectors.kernel.h"
#include "support/test.hpp"

namespace ferry::test {
namespace {

using Doubles = std::vector<double>;
using DoubleMatrix = std::vector<Doubles>;

template <int Lanes>
Doubles doublesOf(kernels::Vector<float, Lanes> vector, std::size_t count = Lanes) {
  Doubles lanes{static_cast<double>(vector.x), static_cast<double>(vector.y)};
  if constexpr (Lanes > 2) {
    lanes.push_back(static_cast<double>(vector.z));
  }
  if constexpr (Lanes > 3) {
    lanes.push_back(static_cast<double>(vector.w));
  }
  lanes.resize(count);
  return lanes;
}

template <typename Matrix>
DoubleMatrix doubleRowsOf(const Matrix& matrix) {
  DoubleMatrix rows;
  for (const auto& row : matrix.rows) {
    rows.push_back(doublesOf(row));
  }
  return rows;
}

/// Compares results with their references, and sums up the bits of those that every backend must agree on.
class VectorChecker {
 public:
  void exact(const Doubles& actual, const Doubles& expected) {
    compare(actual, expected, 1);
    for (const double value : actual) {
      // Drivers differ in the sign of `sign(0)`.
      hash_ = (hash_ ^ std::bit_cast<std::uint32_t>(static_cast<float>(value == 0 ? 0 : value))) * 0x100000001B3U;
    }
  }
  void exact(const DoubleMatrix& actual, const DoubleMatrix& expected) {
    for (std::size_t row = 0; row < expected.size(); ++row) {
      exact(actual[row], expected[row]);
    }
  }
  /// Within 2e-6 of the expected value, or of `least` if that is larger.
  static void compare(const Doubles& actual, const Doubles& expected, double least) {
    REQUIRE(actual.size() == expected.size());
    for (std::size_t index = 0; index < expected.size(); ++index) {
      INFO("result ", index, " is ", actual[index], " for ", expected[index]);
      REQUIRE(std::abs(actual[index] - expected[index]) <= 2e-6 * std::max(std::abs(expected[index]), least));
    }
  }
  std::uint64_t hash() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

double smoothly(double low, double high, double x) {
  const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
  return 3 * t * t - 2 * t * t * t;
}

/// In the order of `applyExactly`.
Doubles exactReferences(double a, double b, double p) {
  const double minThenMax = std::min(a, b) + std::max(a, 0.5);
  const double maxThenMin = std::max(a, b) + std::min(a, 0.5);
  return {3 * (a + b),
          -a,
          a * b - p / 4,
          2 / p,
          std::abs(a),
          std::floor(a),
          std::ceil(a),
          std::trunc(a),
          std::rint(a),
          std::round(a),
          a - std::floor(a),
          a == 0 ? 0 : a / std::abs(a),
          std::clamp(a, 0.0, 1.0),
          std::sqrt(p),
          std::pow(p, -0.5),
          a * std::numbers::pi / 180,
          a * 180 / std::numbers::pi,
          minThenMax,
          maxThenMin,
          minThenMax,
          maxThenMin,
          std::clamp(a, -p, p),
          std::clamp(a, -0.5, 1.5),
          std::fmod(a, p),
          std::copysign(a, b),
          a >= b ? 1.0 : 0.0,
          a >= 0.5 ? 1.0 : 0.0,
          a * b + p,
          std::lerp(a, b, p),
          std::lerp(a, b, 0.25),
          smoothly(-1, 1.5, a),
          smoothly(-p, p + 1, a),
          std::abs(std::clamp(-std::trunc(8 * a), -12.0, 5.0))};
}

Doubles inexactReferences(double a, double b, double p) {
  return {std::sin(a),      std::cos(a), std::tan(p),  std::asin(p), std::acos(p), std::atan(a),  std::atan2(a, b),
          std::hypot(a, b), std::exp(a), std::exp2(a), std::log(p),  std::log2(p), std::pow(p, a)};
}

Doubles laneOfEach(std::span<const kernels::float3> vectors, std::size_t lane) {
  Doubles values;
  for (const kernels::float3& vector : vectors) {
    values.push_back(doublesOf(vector)[lane]);
  }
  return values;
}

double innerProduct(const Doubles& a, const Doubles& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void checkGeometry(VectorChecker& checker, const kernels::float4* results, const Doubles& a, const Doubles& b) {
  const double ab = innerProduct(a, b);
  const double aa = innerProduct(a, a);
  const double bb = innerProduct(b, b);
  checker.exact(doublesOf(results[0], 3), {ab, std::sqrt(aa), std::sqrt(aa - 2 * ab + bb)});
  for (std::size_t lane = 0; lane < a.size(); ++lane) {
    const auto at = [&](int result) { return doublesOf(results[result])[lane]; };
    checker.exact(Doubles{at(1), at(2), at(3), at(4)},
                  {a[lane] / std::sqrt(aa), 0, a[lane] - 2 * ab / bb * b[lane], smoothly(0, 1, -a[lane])});
  }
}

kernels::float4 randomFloat4(Random& random, float low, float high) {
  return {random.uniform(low, high), random.uniform(low, high), random.uniform(low, high), random.uniform(low, high)};
}

TEST_CASE("functions of vectors match double precision, and the exact ones give the same bits everywhere") {
  Random random(190);
  // Ties, edges and zero come first.
  std::vector<kernels::VectorInputs> inputs{{{0.5F, -1.5F, 0, 1}, {0.5F, 1, -2, 1}, {1, 0.5F, 0.25F, 1}},
                                            {{-0.5F, 1.5F, -2, 0}, {1, -1, -2, 0}, {0.5F, 1, 1, 1}}};
  while (inputs.size() < 200) {
    inputs.push_back({randomFloat4(random, -2, 2), randomFloat4(random, -2, 2), randomFloat4(random, 0.1F, 1)});
  }
  const auto out = take(uniqueBuffer<kernels::VectorResults>(inputs.size(), "results"));
  REQUIRE_OK(launch<kernels::applyVectorMaths>(Range(inputs.size()), Stream::getDefault(), out, upload(inputs)));
  const auto results = download(out);

  VectorChecker checker;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    CAPTURE(index);
    const kernels::VectorResults& result = results[index];
    const Doubles a = doublesOf(inputs[index].a);
    const Doubles b = doublesOf(inputs[index].b);
    const Doubles p = doublesOf(inputs[index].positive);
    for (std::size_t lane = 0; lane < 3; ++lane) {
      checker.exact(laneOfEach(result.exact, lane), exactReferences(a[lane], b[lane], p[lane]));
      VectorChecker::compare(laneOfEach(result.inexact, lane), inexactReferences(a[lane], b[lane], p[lane]), 0);
    }
    for (std::size_t lanes = 2; lanes <= 4; ++lanes) {
      checkGeometry(checker, result.geometry[lanes - 2], doublesOf(inputs[index].a, lanes),
                    doublesOf(inputs[index].b, lanes));
    }
    checker.exact(doublesOf(result.crossed),
                  {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0});
    checker.exact(doublesOf(result.scalars), {smoothly(-1, 1.5, a[0]), 1, std::min(a[0], b[0]) + std::max(a[1], b[1]),
                                              std::clamp(a[0], 0.0, 1.0)});
    REQUIRE(result.scalars.y < 1);
  }
  CHECK(checker.hash() == 16032746006523957680U);
}

DoubleMatrix productOf(const DoubleMatrix& a, const DoubleMatrix& b) {
  DoubleMatrix product(a.size(), Doubles(b[0].size()));
  for (std::size_t row = 0; row < a.size(); ++row) {
    for (std::size_t column = 0; column < b[0].size(); ++column) {
      for (std::size_t inner = 0; inner < b.size(); ++inner) {
        product[row][column] += a[row][inner] * b[inner][column];
      }
    }
  }
  return product;
}

/// By Gauss and Jordan's elimination. It does not pivot, so the diagonal must dominate.
std::pair<DoubleMatrix, double> inverseAndDeterminant(DoubleMatrix m) {
  double determinant = 1;
  for (std::size_t pivot = 0; pivot < m.size(); ++pivot) {
    const double divisor = std::exchange(m[pivot][pivot], 1);
    determinant *= divisor;
    for (double& value : m[pivot]) {
      value /= divisor;
    }
    for (std::size_t row = 0; row < m.size(); ++row) {
      const double factor = row == pivot ? 0 : std::exchange(m[row][pivot], 0);
      for (std::size_t column = 0; column < m.size(); ++column) {
        m[row][column] -= factor * m[pivot][column];
      }
    }
  }
  return {m, determinant};
}

kernels::Matrices randomMatrices(Random& random) {
  std::array<kernels::float4, 4> rows{};
  std::ranges::generate(rows, [&] { return randomFloat4(random, -0.5F, 0.5F); });
  rows[0].x += 2;
  rows[1].y -= 2;
  rows[2].z += 2;
  rows[3].w += 2;
  const auto two = [&](std::size_t row) { return kernels::float2{rows[row].x, rows[row].y}; };
  const auto three = [&](std::size_t row) { return kernels::float3{rows[row].x, rows[row].y, rows[row].z}; };
  return {{{two(0), two(1)}}, {{three(0), three(1), three(2)}}, {{rows[0], rows[1], rows[2], rows[3]}}};
}

TEST_CASE("matrices match double precision, and give the same bits everywhere") {
  Random random(191);
  std::vector<kernels::Matrices> inputs(50);
  std::ranges::generate(inputs, [&] { return randomMatrices(random); });
  const kernels::Matrices right = randomMatrices(random);
  const kernels::float4 vector = randomFloat4(random, -1, 1);
  const auto out = take(uniqueBuffer<kernels::MatrixResults>(inputs.size(), "results"));
  REQUIRE_OK(
      launch<kernels::applyMatrices>(Range(inputs.size()), Stream::getDefault(), out, upload(inputs), right, vector));
  const auto results = download(out);

  VectorChecker checker;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const auto check = [&](auto member) {
      const kernels::MatrixResults& result = results[index];
      const DoubleMatrix m = doubleRowsOf(inputs[index].*member);
      const std::size_t size = m.size();
      CAPTURE(size);
      DoubleMatrix turned = m;
      for (std::size_t cell = 0; cell < size * size; ++cell) {
        turned[cell / size][cell % size] = m[cell % size][cell / size];
      }
      const auto [inverse, determinant] = inverseAndDeterminant(m);
      checker.exact(doubleRowsOf(result.product.*member), productOf(m, doubleRowsOf(right.*member)));
      checker.exact(doubleRowsOf(result.transposed.*member), turned);
      checker.exact(doubleRowsOf(result.inverted.*member), inverse);
      checker.exact(doublesOf(result.values[size - 2][0], size), productOf({doublesOf(vector, size)}, turned)[0]);
      checker.exact(doublesOf(result.values[size - 2][1], size), productOf({doublesOf(vector, size)}, m)[0]);
      checker.exact(doublesOf(result.values[size - 2][2], 1), {determinant});
    };
    check(&kernels::Matrices::two);
    check(&kernels::Matrices::three);
    check(&kernels::Matrices::four);
  }
  CHECK(checker.hash() == 4073875066764482789U);
}

/// As a uchar, a short, a ushort, an int and a uint.
void checkSaturated(std::span<const long, 5> actual, double whole) {
  constexpr std::array kLeast{0.0, -32768.0, 0.0, -2147483648.0, 0.0};
  constexpr std::array kMost{255.0, 32767.0, 65535.0, 2147483647.0, 4294967295.0};
  for (std::size_t type = 0; type < 5; ++type) {
    INFO("type ", type, " of ", whole);
    CHECK(actual[type] == (std::isnan(whole) ? 0 : static_cast<long>(std::clamp(whole, kLeast[type], kMost[type]))));
  }
}

TEST_CASE("saturating conversions round as their names say, clamp, and take a NaN as 0") {
  using Limits = std::numeric_limits<float>;
  std::vector floats{Limits::quiet_NaN(), Limits::infinity(), Limits::max(), 0.0F, 0.3F, 0.5F, 1.5F, 2.5F, 2.7F};
  std::vector integers{0L, 1L, 2L, 100L, 1000L, 100'000L, 1L << 40, (1L << 40) + 5, std::numeric_limits<long>::max()};
  for (const int bits : {8, 15, 16, 31, 32}) {
    const float edge = std::ldexp(1.0F, bits);
    floats.insert(floats.end(), {edge - 1.5F, edge - 0.5F, std::nextafter(edge, 0.0F), edge, edge * 1.5F});
    const long whole = 1L << bits;
    integers.insert(integers.end(), {whole - 2, whole - 1, whole, whole + 1, whole * 3 / 2});
  }
  for (std::size_t index = floats.size(); index-- > 0;) {
    floats.push_back(-floats[index]);
    integers.push_back(-integers[index]);
  }
  const auto out = take(uniqueBuffer<kernels::Saturated>(floats.size(), "results"));
  REQUIRE_OK(launch<kernels::convertSaturating>(Range(floats.size()), Stream::getDefault(), out, upload(floats),
                                                upload(integers)));
  const auto results = download(out);

  for (std::size_t index = 0; index < floats.size(); ++index) {
    const auto value = static_cast<double>(floats[index]);
    const std::array rounded{std::trunc(value), std::trunc(value), std::rint(value), std::rint(value)};
    for (std::size_t rounding = 0; rounding < rounded.size(); ++rounding) {
      CAPTURE(rounding);
      checkSaturated(results[index].ofFloat[rounding], rounded[rounding]);
    }
    const long whole = integers[index];
    checkSaturated(results[index].ofIntegers[0], static_cast<int>(whole));
    checkSaturated(results[index].ofIntegers[1], static_cast<unsigned>(whole));
    checkSaturated(results[index].ofIntegers[2], static_cast<double>(whole));
    checkSaturated(results[index].ofIntegers[3], static_cast<double>(static_cast<std::uint64_t>(whole)));
  }
}

TEST_CASE("vectors of three take the room of four, as arguments and in structs, buffers and planes") {
  static_assert(sizeof(kernels::float3) == 16 && alignof(kernels::short3) == 8 && sizeof(kernels::uchar3) == 4);
  const auto starts = upload(std::vector<kernels::float3>{{0, 0, 0}, {0.25F, 0.5F, 0.75F}});
  const auto out = take(uniqueBuffer2D(2 * sizeof(kernels::float3), 2, "out"));
  const kernels::Ray ray{{10, 20, 30}, {100, 200, 300}, 2, {-1000, -2000, 3000}};
  REQUIRE_OK(launch<kernels::passThrees>(Range(2, 2), Stream::getDefault(), out, starts, kernels::uchar3{1, 2, 3},
                                         kernels::make_float3(1e4F, 2e4F, 3e4F), ray));
  const auto results = download<kernels::float3>(out, 4);
  CHECK(doublesOf(results[0]) == Doubles{11211, 22422, 27633});
  CHECK(doublesOf(results[3]) == Doubles{11211.25, 22422.5, 27633.75});
}

}  // namespace
}  // namespace ferry::test
