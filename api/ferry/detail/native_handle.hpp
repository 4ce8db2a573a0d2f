#pragma once

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

namespace bases {

/// What `get()` gives for an object that is one handle of the driver's.
template <typename Handle>
class NativeHandle {
 public:
  explicit NativeHandle(Handle handle) : handle_(handle) {}
  Handle raw() const { return handle_; }
  operator Handle() const { return handle_; }

 private:
  Handle handle_;
};

}  // namespace bases

using bases::NativeHandle;

}  // namespace ferry::inline FERRY_ABI::detail
