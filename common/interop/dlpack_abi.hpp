#pragma once

#include <cstddef>
#include <cstdint>

#include <ferry/dlpack.hpp>

// The layout of DLPack's structs, from its specification.
namespace ferry::inline FERRY_ABI::detail::dlpack {

inline constexpr std::uint32_t kMajorVersion = 1;
inline constexpr std::uint32_t kMinorVersion = 0;
inline constexpr std::uint64_t kReadOnly = 1;

enum DeviceType : std::int32_t { Cpu = 1, Cuda = 2, CudaHost = 3, OpenCl = 4, CudaManaged = 13 };

struct Tensor {
  void* data;
  DLPackDevice device;
  std::int32_t rank;
  DataType type;
  std::int64_t* shape;
  /// In elements. Null means packed.
  std::int64_t* strides;
  std::uint64_t byteOffset;
};

/// DLManagedTensor.
struct Legacy {
  Tensor tensor;
  void* context;
  void (*deleter)(Legacy*);
};

/// DLManagedTensorVersioned. Under another major version, only the fields up to the deleter may be read.
struct Versioned {
  std::uint32_t major;
  std::uint32_t minor;
  void* context;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  Tensor tensor;
};

static_assert(sizeof(Tensor) == 48 && offsetof(Tensor, type) == 20 && offsetof(Tensor, shape) == 24);
static_assert(sizeof(Legacy) == 64 && sizeof(Versioned) == 80 && offsetof(Versioned, tensor) == 32);

}  // namespace ferry::inline FERRY_ABI::detail::dlpack
