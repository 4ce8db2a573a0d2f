#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include <ferry/detail/allocation_site.hpp>

namespace ferry::inline FERRY_ABI::detail {

template <typename U, typename T>
concept MutableFormOf = !std::is_const_v<U> && std::same_as<const U, T>;

/// kHasDevicePointers, in a form that a template's constraints can depend on.
template <typename>
inline constexpr bool kAddressable = kHasDevicePointers;

/// `To`, made const if `From` is.
template <typename From, typename To>
using ConstLike = std::conditional_t<std::is_const_v<From>, const To, To>;

namespace bases {

/// What Buffer and HostBuffer have in common.
template <template <typename> class Handle, typename T>
class FERRY_API LinearHandle {
  static_assert(std::is_trivially_copyable_v<T>, "Ferry moves bytes, so elements must be trivially copyable");

 public:
  using Element = T;

  /// Gives the memory back to its pool, without waiting. It is reused only after all work queued so far is done.
  Status release() const { return detail::release(ref_); }
  /// The same in the stream's order: it is reused after that stream's work alone, so the stream must already wait for
  /// any use on another.
  Status releaseAsync(Stream stream) const { return detail::releaseAsync(ref_, stream); }

  /// False for a default handle, a bad view, and after release.
  bool wasAllocated() const { return isLive(ref_); }
  std::size_t byteSize() const { return ref_.bytes; }
  std::size_t numElements() const { return ref_.bytes / sizeof(T); }

  /// A view of some elements. One that does not fit is a handle that every operation rejects.
  Handle<T> createSubBuffer(std::size_t elementOffset, std::size_t numElements) const {
    return Access::make<Handle<T>>(subRange(ref_, elementOffset, numElements, kElementType<T>));
  }
  Handle<T> createSubBuffer(std::size_t elementOffset) const {
    return Access::make<Handle<T>>(subRange(ref_, elementOffset, kElementType<T>));
  }

  /// The same bytes as elements of S, still const if they were. They must be a whole number of aligned S.
  template <typename S>
  Handle<ConstLike<T, S>> as() const {
    return Access::make<Handle<ConstLike<T, S>>>(reinterpret(ref_, kElementType<S>));
  }
  Handle<const T> as_const() const { return Access::make<Handle<const T>>(ref_); }

  /// Whether both are the same bytes of the same allocation.
  friend bool operator==(const Handle<T>& a, const Handle<T>& b) { return Access::ref(a) == Access::ref(b); }

 private:
  friend Access;
  friend Handle<T>;
  explicit LinearHandle(const MemoryRef& ref) : ref_(ref) {}

  MemoryRef ref_;
};

}  // namespace bases

using bases::LinearHandle;

}  // namespace ferry::inline FERRY_ABI::detail
