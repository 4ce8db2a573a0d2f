#pragma once

// What the programs of this folder share: checks, a runner, and ways to get values to and from the device.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

#include <ferry/copy.hpp>
#include <ferry/device.hpp>
#include <ferry/owners.hpp>
#include <ferry/potential_value.hpp>
#include <ferry/status.hpp>

#define CHECK(...) ::compatibility::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CASE(function) (::compatibility::Case{#function, function})

namespace compatibility {

using Bytes = std::vector<std::uint8_t>;
using Ints = std::vector<int>;
using Floats = std::vector<float>;

struct Case {
  const char* name;
  ferry::Status (*run)();
};
using Cases = std::vector<Case>;

Cases memoryCases();
Cases pictureCases();
Cases tensorCases();
Cases kernelCases();

/// Of the case that is running.
inline struct Outcome {
  bool failed = false;
  const char* skipReason = nullptr;
} outcome;

inline void check(bool holds, const char* condition, const char* file, int line) {
  if (!holds) {
    std::printf("%s:%d: not true: %s\n", file, line, condition);
    outcome.failed = true;
  }
}

inline ferry::Status skip(const char* reason) {
  outcome.skipReason = reason;
  return ferry::Status::OK();
}

inline bool isRefused(const ferry::Status& status) { return status.getType() == ferry::ErrType::InvalidConfiguration; }

inline bool isNear(double value, double wanted, double tolerance) { return std::abs(value - wanted) <= tolerance; }

/// Whether the values are the pattern over and over.
template <typename T>
bool repeats(const std::vector<T>& values, const std::vector<double>& pattern, double tolerance = 0) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!isNear(static_cast<double>(values[index]), pattern[index % pattern.size()], tolerance)) {
      return false;
    }
  }
  return !values.empty() && values.size() % pattern.size() == 0;
}

inline Ints countTo(std::size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

inline ferry::DeviceCapabilities capabilities() { return ferry::Device{}.info().value().capabilities; }

template <typename T>
ferry::UniqueBuffer<T> onDevice(const std::vector<T>& values) {
  ferry::UniqueBuffer<T> buffer = ferry::uniqueBuffer<T>(values.size(), "values").value();
  CHECK(ferry::memcpyBlocking(buffer, values).ok());
  return buffer;
}

/// After all the work that is queued on the device.
template <typename T>
std::vector<T> onHost(ferry::Source memory, std::size_t count) {
  std::vector<T> values(count);
  CHECK(ferry::memcpyBlocking(values, memory).ok());
  return values;
}

template <typename T>
std::vector<T> onHost(const ferry::UniqueBuffer<T>& buffer) {
  return onHost<T>(buffer, buffer->numElements());
}

/// Gives what main returns.
inline int runAll(const std::vector<Cases>& groups) {
  constexpr int kSkippedExitCode = 77;
  const ferry::Status device = ferry::Device{}.index().status();
  if (device.getType() == ferry::ErrType::SetupFailure && std::getenv("FERRY_REQUIRE_DEVICE") == nullptr) {
    std::printf("SKIPPED all: %s\n", device.toString().c_str());
    return kSkippedExitCode;
  }
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  for (const Cases& group : groups) {
    for (const Case& one : group) {
      outcome = {};
      const ferry::Status status = one.run();
      if (!status.ok() || outcome.failed) {
        std::printf("FAILED '%s': %s\n", one.name, status.ok() ? "see above" : status.toString().c_str());
        ++failed;
      } else if (outcome.skipReason != nullptr) {
        std::printf("SKIPPED '%s': %s\n", one.name, outcome.skipReason);
        ++skipped;
      } else {
        ++passed;
      }
      std::fflush(stdout);
    }
  }
  std::printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace compatibility
