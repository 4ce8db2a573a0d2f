#pragma once

#include <array>
#include <mutex>

#include "driver.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// Every argument costs time at a launch, so a kernel with a list of buffers is also built for a short list.
inline constexpr std::size_t kFewListedBuffers = 2;

/// One kernel, built for one device. It is never destroyed.
class Program {
 public:
  /// Builds it on first use. `buffers` is kFewListedBuffers or kMaxListedBuffers.
  static PotentialValue<Program*> of(const detail::Kernel& kernel, int device, std::size_t buffers);

  /// Setting a kernel object's arguments is not thread-safe, so each launch borrows one of its own.
  PotentialValue<Owned<cl_kernel>> borrow();
  void giveBack(Owned<cl_kernel> kernel);

  std::size_t maxGroupItems() const { return maxGroupItems_; }

 private:
  Status build(const detail::Kernel& kernel, int device, std::size_t buffers);

  std::once_flag built_;
  Status outcome_;
  Owned<cl_program> program_;
  std::string entry_;
  std::size_t maxGroupItems_ = 1;

  std::mutex mutex_;
  std::vector<Owned<cl_kernel>> spare_;
};

/// All builds of one kernel.
struct Programs {
  using ByList = std::array<Program, 2>;
  std::vector<ByList> byDevice = std::vector<ByList>(static_cast<std::size_t>(detail::deviceCount()));
};

}  // namespace ferry::inline FERRY_ABI::backend
