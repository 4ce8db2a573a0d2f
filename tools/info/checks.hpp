#pragma once

#include <functional>
#include <string>
#include <vector>

#include <ferry/ferry.hpp>

// The parts of the self-test. Each is small, since it also runs on simulated devices.
namespace tools {

/// Describes the first wrong value. Empty if there is none.
using Mismatch = ferry::PotentialValue<std::string>;

struct Check {
  std::string name;
  std::function<Mismatch(ferry::Stream)> run;
  bool needsSurfaces = false;
};

void addTransferChecks(std::vector<Check>& checks);
void addPictureChecks(std::vector<Check>& checks);

template <typename T>
ferry::PotentialValue<ferry::UniqueBuffer<T>> upload(const std::vector<T>& values, ferry::Stream stream) {
  FERRY_TRY_ASSIGN(auto buffer, ferry::uniqueBuffer<T>(values.size(), "self-test"));
  FERRY_TRY(ferry::memcpyBlocking(buffer, values, stream));
  return buffer;
}

template <typename T>
ferry::PotentialValue<std::vector<T>> download(const ferry::UniqueBuffer<T>& buffer, ferry::Stream stream) {
  std::vector<T> values(buffer->numElements());
  FERRY_TRY(ferry::memcpyBlocking(values, buffer, stream));
  return values;
}

}  // namespace tools
