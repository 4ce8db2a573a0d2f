#pragma once

#include <cstddef>
#include <type_traits>

#include <ferry/backend/intrinsics.hpp>
#include <ferry/range.hpp>

// What a launcher must know of kernels that run in groups. <ferry/group_kernel.hpp> gives kernels the names.
namespace ferry::inline FERRY_ABI::detail {

/// Room for one number from each item of a group.
struct alignas(16) GroupScratch {
  unsigned long numbers[kMaxGroupItems];
};

struct Group {
  /// Which group this is, and how many there are across and down.
  int x, y, z;
  int countX, countY;
  /// In items.
  int width, height;
  void* ferry_scratch;
};

/// The parameter that FERRY_GROUP_MEMORY declares.
template <typename Memory>
struct GroupPointer {
  Memory* memory;

  FERRY_DEVICE FERRY_INLINE operator Memory*() const { return memory; }
  FERRY_DEVICE FERRY_INLINE Memory* operator->() const { return memory; }
};

template <typename T>
inline constexpr bool kIsGroupPointer = false;
template <typename Memory>
inline constexpr bool kIsGroupPointer<GroupPointer<Memory>> = true;

struct NoGroupMemory {};

template <typename... Types>
struct TypeList {};

/// A kernel's parameters: those that Ferry gives it, and the `Declared` ones that take the launch's arguments.
template <typename Signature>
struct KernelForm {
  static_assert(sizeof(Signature) == 0, "a kernel returns void, and its first parameter is an Item or a Group");
};

template <typename... Parameters>
struct KernelForm<void (*)(Group, Parameters...)> {
  static constexpr bool kRunsInPhases = true;
  using Memory = NoGroupMemory;
  using Declared = TypeList<Parameters...>;
};

template <typename Shared, typename... Parameters>
struct KernelForm<void (*)(Group, GroupPointer<Shared>, Parameters...)> : KernelForm<void (*)(Group, Parameters...)> {
  static_assert(sizeof(Shared) <= kMaxGroupMemoryBytes, "a group's memory is at most 30 KiB on every device");
  static_assert(std::is_trivial_v<Shared> && alignof(Shared) <= 16, "a group's memory is a plain struct");
  using Memory = Shared;
};

}  // namespace ferry::inline FERRY_ABI::detail
