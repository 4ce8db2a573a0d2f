#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <ferry/range.hpp>
#include <ferry/stream.hpp>
#include <ferry/tuning.hpp>

namespace ferry::inline FERRY_ABI::backend {
/// What a backend needs to run one kernel. Its launcher makes it.
struct KernelCode;
}  // namespace ferry::inline FERRY_ABI::backend

// A launch with its types erased.
namespace ferry::inline FERRY_ABI::detail {

enum class ParameterKind : std::uint8_t {
  Value,
  Constant,
  Pointer,
  Plane,
  Surface,
  Cubemap,
  BufferList,
  GroupMemory,
  /// A value, and then kFramePointers parameters that are pointers. The kernel gets them all as one struct.
  Frame,
};

inline constexpr std::size_t kFramePointers = 4;

/// The type of a value, or of what a pointer or plane holds.
struct ValueType {
  ElementType element{};
  /// The kernel language's name for the scalar or for a vector's lanes; null for a struct.
  const char* scalar = nullptr;
  int lanes = 1;
  /// Compiler text that contains the type's name; see `nameIn`.
  const char* decoratedName = nullptr;
};

struct Parameter {
  ParameterKind kind = ParameterKind::Value;
  bool written = false;
  ValueType type{};
  /// A compile-time constant's value, or the chunks of group memory.
  int constant = 0;
  /// Whether the constant is a RegisterLimit.
  bool limitsRegisters = false;

  /// How many of a Kernel's parameters one of the function's becomes.
  constexpr std::size_t slots() const { return kind == ParameterKind::Frame ? 1 + kFramePointers : 1; }
};

/// One kernel with one choice of compile-time constants. It has static storage.
struct Kernel {
  /// Compiler text that contains the function's name; see `nameIn`.
  const char* decoratedName;
  /// Without the Item.
  std::span<const Parameter> parameters;
  const backend::KernelCode* code;
  /// Whether it takes a Group in place of the Item, and the size of the group's memory if it takes that too.
  bool runsInPhases = false;
  std::size_t groupMemoryBytes = 0;

  bool takesGroupChunks() const { return !parameters.empty() && parameters.back().kind == ParameterKind::GroupMemory; }
  /// Its groups have exactly the shape that its range asks for.
  bool runsInWholeGroups() const { return runsInPhases || takesGroupChunks(); }
};

/// What fits, with their offsets, in the 1 KiB of arguments that every OpenCL device takes.
inline constexpr std::size_t kMaxListedBuffers = 48;

/// The argument for FERRY_BUFFERS.
using BufferList = std::array<Address, kMaxListedBuffers>;

struct Argument {
  Area area{};
  const void* value = nullptr;
};

struct KernelCall {
  const Kernel& kernel;
  std::span<const Argument> arguments;
};

FERRY_API Status launch(const KernelCall& call, const Range& range, Stream stream);
FERRY_API PotentialValue<TuningResult> tune(const KernelCall& call, const Range& range, Stream stream);

/// Zero if none of the parameters is a RegisterLimit.
constexpr int registerLimitOf(std::span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters) {
    if (parameter.limitsRegisters) {
      return parameter.constant;
    }
  }
  return 0;
}

}  // namespace ferry::inline FERRY_ABI::detail
