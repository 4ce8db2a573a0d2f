#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <ferry/buffer2d.hpp>
#include <ferry/host2d.hpp>
#include <ferry/surface.hpp>

namespace ferry::inline FERRY_ABI {

namespace detail {

/// How much one side of an operation says about its size.
enum class Sizing : std::uint8_t { Unknown, Bytes, Rows };

/// One side of an operation, with its type erased.
struct Operand {
  Area area{};
  Sizing sizing = Sizing::Bytes;
  /// Zero for untyped memory.
  std::size_t elementBytes = 0;
};

/// An Operand that still knows its element type, and so whether it may be written.
template <typename T>
struct TypedOperand : Operand {
  using Element = T;
};

template <typename T>
TypedOperand<T> linearOperand(const MemoryRef& memory, Sizing sizing = Sizing::Bytes) {
  if constexpr (std::is_void_v<T>) {
    return {{asRow(memory), sizing}};
  } else {
    return {{asRow(memory), sizing, sizeof(T)}};
  }
}

/// Rows have no element type.
template <typename Byte>
TypedOperand<ConstLike<Byte, void>> rowsOperand(const Area& area) {
  return {{area, Sizing::Rows}};
}

template <template <typename> class Handle, typename T>
auto toOperand(const LinearHandle<Handle, T>& handle) {
  return linearOperand<T>(Access::ref(handle));
}
template <template <typename> class Handle, typename Byte>
auto toOperand(const RowsHandle<Handle, Byte>& handle) {
  return rowsOperand<Byte>(Access::ref(handle));
}
template <typename Byte>
auto toOperand(const BasicSurfaceView<Byte>& view) {
  return rowsOperand<Byte>(Access::ref(view));
}
inline auto toOperand(Surface& surface) { return toOperand(surface.view()); }
inline auto toOperand(const Surface& surface) { return toOperand(surface.view()); }

template <HostPointer Pointer>
auto toOperand(const Pointer& pointer) {
  return linearOperand<std::remove_pointer_t<Pointer>>(hostMemory(pointer), Sizing::Unknown);
}
template <HostRange Range>
auto toOperand(Range& range) {
  const std::span elements(range);
  return linearOperand<typename decltype(elements)::element_type>(hostMemory(elements.data(), elements.size_bytes()));
}
/// A PotentialValue has `borrow` too, which aborts on a failure, so it must not be called unseen.
template <typename T>
concept IsOutcome = requires(const T& outcome) { outcome.status(); };

template <typename Owner>
  requires(!IsOutcome<Owner>) && requires(const Owner& owner) { toOperand(owner.borrow()); }
auto toOperand(const Owner& owner) {
  return toOperand(owner.borrow());
}

template <typename Memory>
concept Readable = requires(Memory& memory) { toOperand(memory); };

template <Readable Memory>
using ElementOf = typename decltype(toOperand(std::declval<Memory&>()))::Element;

template <typename Memory>
concept Writable = Readable<Memory> && !std::is_const_v<ElementOf<Memory>> && !TemporaryContainer<Memory>;

}  // namespace detail

/// Any memory that an operation can read. It converts implicitly from a host pointer, a span or contiguous container,
/// a HostBuffer, Host2D, Buffer, Buffer2D, Surface or SurfaceView, or an owner of one.
class Source {
 public:
  template <detail::Readable Memory>
  Source(Memory&& memory) : ref_(detail::toOperand(memory)) {}  // NOLINT(bugprone-forwarding-reference-overload)

 private:
  friend detail::Access;
  detail::Operand ref_;
};

/// A Source for work that reads it later, which rules out a temporary container.
class LastingSource : public Source {
 public:
  template <detail::Readable Memory>
    requires(!detail::TemporaryContainer<Memory>)
  LastingSource(Memory&& memory) : Source(memory) {}  // NOLINT(bugprone-forwarding-reference-overload)
};

/// Any memory that an operation can write: the same forms as a Source, but not const.
class Destination {
 public:
  template <detail::Writable Memory>
  Destination(Memory&& memory) : ref_(detail::toOperand(memory)) {}  // NOLINT(bugprone-forwarding-reference-overload)

 private:
  friend detail::Access;
  detail::Operand ref_;
};

}  // namespace ferry::inline FERRY_ABI
