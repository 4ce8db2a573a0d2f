#pragma once

#include <array>
#include <mutex>

#include "driver.hpp"
#include "runtime/device/devices.hpp"
#include "source.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// One kernel, built for one device. It is never destroyed.
class Program {
 public:
  /// Builds it on first use. The device decides the last two fields of its form.
  static PotentialValue<Program*> of(const detail::Kernel& kernel, int device, ProgramForm form);

  /// Setting a kernel object's arguments is not thread-safe, so each launch borrows one of its own.
  PotentialValue<Owned<cl_kernel>> borrow();
  void giveBack(Owned<cl_kernel> kernel);

  const ProgramForm& form() const { return form_; }
  std::size_t maxGroupItems() const { return maxGroupItems_; }

 private:
  Status build(const detail::Kernel& kernel, int device, ProgramForm form);

  std::once_flag built_;
  ProgramForm form_;
  Status outcome_;
  Owned<cl_program> program_;
  std::string entry_;
  std::size_t maxGroupItems_ = 1;

  std::mutex mutex_;
  std::vector<Owned<cl_kernel>> spare_;
};

/// All builds of one kernel.
struct Programs {
  /// By whether its list is long, and then by whether it runs alone.
  using ByForm = std::array<std::array<Program, 2>, 2>;
  std::vector<ByForm> byDevice = std::vector<ByForm>(static_cast<std::size_t>(detail::deviceCount()));
};

}  // namespace ferry::inline FERRY_ABI::backend
