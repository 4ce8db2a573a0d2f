#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <ferry/frame.hpp>
#include <ferry/handle_types.hpp>

namespace ferry::inline FERRY_ABI {

struct MemoryHandle {
  MemoryHandleType type = MemoryHandleType::OpaqueFd;
  /// For the types that are descriptors. It stays the caller's, and may be closed as soon as the import returns.
  int fd = -1;
  /// For NvSciBuf. It must outlive the import and the work on that.
  const void* object = nullptr;
  /// The size of the whole allocation.
  std::size_t bytes = 0;
  /// Whether Vulkan made it with VkMemoryDedicatedAllocateInfo.
  bool dedicated = false;
};

/// Where an image in the device's tiled layout lies.
struct TiledPlace {
  std::size_t offsetBytes = 0;
  /// Whether its owner made it a colour attachment, which changes the layout.
  bool renderTarget = false;
};

namespace detail {

class Import;
using ImportRef = std::shared_ptr<Import>;

FERRY_API PotentialValue<MemoryRef> importedElements(const ImportRef& import, std::size_t offsetBytes,
                                                     std::optional<std::size_t> count, ElementType element);

}  // namespace detail

/// Memory that another API or process can reach too. Copies share it. When the last is dropped, its buffer, row and
/// pitched frame views go stale, and it is unmapped after the work that is queued by then.
class FERRY_API ExternalMemory {
 public:
  /// The name appears in errors.
  static PotentialValue<ExternalMemory> import(const MemoryHandle& handle, std::string_view name, Device device = {});
  /// New memory that `handle()` exports. It does not come from a pool, and its contents are unspecified.
  static PotentialValue<ExternalMemory> allocate(std::size_t bytes, std::string_view name, Device device = {});

  /// For another process or API to import. The descriptor belongs to this object.
  MemoryHandle handle() const;
  std::size_t byteSize() const { return handle().bytes; }

  /// By default, all the elements that fit after the offset.
  template <typename T>
  PotentialValue<Buffer<T>> buffer(std::size_t offsetBytes = 0, std::optional<std::size_t> numElements = {}) const {
    return detail::Access::make<Buffer<T>>(
        detail::importedElements(ref_, offsetBytes, numElements, detail::kElementType<T>));
  }
  PotentialValue<Buffer2D> buffer2D(const Layout2D& layout, std::size_t offsetBytes = 0) const;
  /// Of pitched planes: packed, or else at the given places.
  PotentialValue<Frame> frame(const FrameSpec& spec, const std::vector<PlanePlace>& places = {}) const;

  // Tiled images are owners, and keep the mapping alive themselves.

  PotentialValue<Surface> surface(std::size_t width, std::size_t height, TexelFormat format,
                                  const TiledPlace& place = {}) const;
  /// Each plane is an image with the texel format that the pixel format gives it: for NV12, R8 and then RG8.
  PotentialValue<UniqueFrame> tiledFrame(const FrameSpec& spec, const std::vector<TiledPlace>& places) const;

  /// Bracket each use of it, inside the semaphores. OpenCL needs them; elsewhere they queue nothing.
  Status beginAccess(Stream stream) const;
  Status endAccess(Stream stream) const;

 private:
  friend detail::Access;
  detail::ImportRef ref_;
};

}  // namespace ferry::inline FERRY_ABI
