#pragma once

#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <ferry/ferry.hpp>

namespace ferry::test {

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::size_t kMiB = std::size_t{1} << 20U;

/// Reports the running test as skipped. The test then returns.
void skip(std::string_view reason);

void requireOk(const Status& status, const char* file, int line);
/// Checks the type, and that the message contains every one of the words.
void checkFailure(const Status& status, ErrType type, std::initializer_list<std::string_view> words, const char* file,
                  int line);
/// Names the first byte that differs.
void requireSameBytes(const Bytes& actual, const Bytes& expected, const char* file, int line);

template <typename T>
T take(PotentialValue<T> result, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  requireOk(result.status(), file, line);
  return result.releaseValue();
}

/// How many descriptors the process has open.
std::size_t openDescriptors();

/// A small seeded generator, the same on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next();
  /// From `low` to `high`, both included.
  std::size_t between(std::size_t low, std::size_t high) { return low + next() % (high - low + 1); }
  float uniform(float low, float high) { return low + (high - low) * static_cast<float>(next() >> 40U) * 0x1p-24F; }
  Bytes bytes(std::size_t count);

 private:
  std::uint64_t state_;
};

template <typename T>
UniqueBuffer<T> upload(const std::vector<T>& values, std::string_view name = "uploaded") {
  UniqueBuffer<T> buffer = take(uniqueBuffer<T>(values.size(), name));
  requireOk(memcpyBlocking(buffer, values), __FILE__, __LINE__);
  return buffer;
}

/// `count` elements from any memory.
template <typename T = std::uint8_t>
std::vector<T> download(const Source& source, std::size_t count) {
  std::vector<T> values(count);
  requireOk(memcpyBlocking(values, source), __FILE__, __LINE__);
  return values;
}

template <typename T>
std::vector<T> download(const UniqueBuffer<T>& buffer) {
  return download<T>(buffer, buffer->numElements());
}

inline constexpr std::array kTexelFormats{TexelFormat::R8,   TexelFormat::RG8,   TexelFormat::RGBA8,
                                          TexelFormat::R16,  TexelFormat::RG16,  TexelFormat::RGBA16,
                                          TexelFormat::R16F, TexelFormat::RG16F, TexelFormat::RGBA16F,
                                          TexelFormat::R32F, TexelFormat::RG32F, TexelFormat::RGBA32F};

/// Those of kTexelFormats that the device has.
std::vector<TexelFormat> texelFormats();

}  // namespace ferry::test

#define REQUIRE_OK(...) ::ferry::test::requireOk(::ferry::detail::statusOf(__VA_ARGS__), __FILE__, __LINE__)
#define REQUIRE_BYTES(...) ::ferry::test::requireSameBytes(__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_FAILS(outcome, type, ...)                                                                            \
  ::ferry::test::checkFailure(::ferry::detail::statusOf(outcome), ::ferry::ErrType::type, {__VA_ARGS__}, __FILE__, \
                              __LINE__)
#define CHECK_REFUSED(outcome, ...) CHECK_FAILS(outcome, InvalidConfiguration, __VA_ARGS__)
