#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <ferry/dlpack.hpp>

#include "streams.hpp"

namespace ferry::python {

/// Bytes that arrays lie in. It may be dropped on any thread, without the GIL.
struct Memory {
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// It has one of these two, or on the CPU backend both.
  std::optional<Buffer<std::byte>> onDevice;
  std::byte* onHost = nullptr;
  std::size_t bytes = 0;
  /// Only with `onDevice`.
  int device = 0;
  bool isWritable = true;
  /// Whether other code can reach it, at any time between Ferry's calls.
  bool isShared = false;
  Library library = Library::Other;
  /// Its work comes after all earlier work on this memory.
  SharedStream lastUser;
  /// It is kept alive by one of these two.
  UniqueBuffer<std::byte> pooled;
  Owner owner;
};

using SharedMemory = std::shared_ptr<Memory>;

/// Whether the device is the host's processor, so that all memory is of both kinds.
bool deviceIsHost();

inline constexpr DataType kUInt8{};
inline constexpr DataType kFloat32{DataType::Code::Float, 32};

/// As NumPy has it, such as "uint8".
std::string nameOf(DataType type);

/// The base of ferry.Array.
struct Array {
  SharedMemory memory;
  /// Of the element whose indices are all 0.
  std::int64_t offsetBytes = 0;
  DataType type{};
  Extents shape{};
  Strides strideBytes{};

  std::size_t rank() const { return shape.size(); }
  std::size_t elementBytes() const { return type.bits / 8U; }
  std::size_t packedBytes() const;
  /// Whether the axes from that one on are packed.
  bool isPacked(std::size_t firstAxis = 0) const;
  /// Such as "an array of (480, 640, 3) uint8".
  std::string inWords() const;

  /// Some positions of an axis.
  Array sliced(std::size_t axis, std::size_t first, std::size_t count) const;
  /// One position of an axis, without that axis.
  Array at(std::size_t axis, std::size_t index) const;
  /// With a new axis of one position.
  Array withAxisAt(std::size_t axis) const;
  /// Its bytes from the first element on, as a packed array of another type and shape.
  Array reinterpreted(DataType newType, const Extents& newShape, std::size_t skippedBytes = 0) const;

  /// From the first element to the end of the memory.
  Buffer<std::byte> deviceBytes() const;
  std::byte* hostBytes() const { return memory->onHost + offsetBytes; }
};

/// Nothing if the object is no array. It takes what speaks DLPack or the buffer protocol, with no copy.
std::optional<Array> importArray(const Argument& argument);
void read(const Argument& argument, Array& target);

/// Between two arrays of one shape and element size in host memory. It needs no GIL.
void copyOnHost(const Array& dst, const Array& src);
/// The same into as many bytes as the source has when it is packed.
void packOnHost(std::span<std::byte> dst, const Array& src);

}  // namespace ferry::python
