#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <ferry/device.hpp>
#include <ferry/geometry.hpp>
#include <ferry/texel_format.hpp>

// The untyped core under every memory handle.
namespace ferry::inline FERRY_ABI::detail {

/// An entry of a handle table. The generation changes on release, which is how a handle knows that it is stale.
struct Id {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;

  bool operator==(const Id&) const = default;
};

enum class MemoryKind : std::uint8_t { Pageable, Pinned, Device, Image };

/// How a handle relates to its memory.
enum class Claim : std::uint8_t {
  None,        ///< Default-constructed.
  Allocation,  ///< All of an allocation: may be released.
  View,        ///< Part of an allocation.
  Foreign,     ///< The application's own memory; there is no Id.
  Invalid,     ///< A view that could not be made; the Id finds the reason.
};

/// A byte of a backend's memory object. Memory in the process's address space has no object, and the offset is its
/// address. An image counts its bytes as packed rows, face after face. So one set of rules gives views, alignment and
/// overlap for all memory.
struct Address {
  void* object = nullptr;
  std::uintptr_t offset = 0;

  static Address of(const void* pointer) { return {nullptr, reinterpret_cast<std::uintptr_t>(pointer)}; }
  template <typename T = std::byte>
  T* pointer() const {
    return reinterpret_cast<T*>(offset);  // NOLINT(performance-no-int-to-ptr)
  }
  bool operator==(const Address&) const = default;
};

struct MemoryRef {
  Address address{};
  std::size_t bytes = 0;
  Id id{};
  MemoryKind kind = MemoryKind::Device;
  Claim claim = Claim::None;
  /// Meaningful for Device and Image memory.
  int device = 0;

  bool operator==(const MemoryRef& other) const {
    return address == other.address && bytes == other.bytes && id == other.id;
  }
};

/// Rows of memory. `memory` starts at the first row and covers the last.
struct Area {
  MemoryRef memory{};
  Layout2D layout{};
  /// Meaningful for Image memory.
  TexelFormat format{};

  bool operator==(const Area&) const = default;
};

struct ElementType {
  std::size_t bytes = 1;
  std::size_t alignment = 1;
};

template <typename T>
inline constexpr ElementType kElementType{sizeof(T), alignof(T)};

/// Whether the handle can be used: it was made successfully and has not been released.
FERRY_API bool isLive(const MemoryRef& memory);
FERRY_API Status release(const MemoryRef& memory);

// Views. None fails: a bad one is a handle that every operation rejects with the reason.
FERRY_API MemoryRef wrapDevicePointer(const void* pointer, std::size_t count, ElementType element);
FERRY_API MemoryRef subRange(const MemoryRef& memory, std::size_t first, std::size_t count, ElementType element);
FERRY_API MemoryRef reinterpret(const MemoryRef& memory, ElementType element);
FERRY_API Area rowsOf(const MemoryRef& memory, Layout2D layout);
FERRY_API Area subRect(const Area& area, Rect rect, std::size_t elementBytes);

/// The elements from `first` to the end.
inline MemoryRef subRange(const MemoryRef& memory, std::size_t first, ElementType element) {
  const std::size_t total = memory.bytes / element.bytes;
  return subRange(memory, first, first < total ? total - first : 0, element);
}

/// Linear memory as a single row.
inline Area asRow(const MemoryRef& memory) { return {memory, {memory.bytes, 1}}; }

/// The only way into a handle, for Ferry's own code.
struct Access {
  template <typename Handle>
  static const auto& ref(const Handle& handle) {
    return handle.ref_;
  }
  /// Leaves an owner empty, without releasing.
  template <typename Handle>
  static auto take(Handle& handle) {
    return std::exchange(handle.ref_, {});
  }

  template <typename Handle, typename Ref>
  static Handle make(Ref ref) {
    Handle handle;
    handle.ref_ = std::move(ref);
    return handle;
  }
  template <typename Handle, typename Ref>
  static PotentialValue<Handle> make(PotentialValue<Ref> ref) {
    FERRY_TRY(ref);
    return make<Handle>(ref.releaseValue());
  }
};

}  // namespace ferry::inline FERRY_ABI::detail
