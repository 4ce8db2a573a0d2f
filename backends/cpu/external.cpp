#include <sys/mman.h>
#include <sys/stat.h>

#include <ferry/backend/image.hpp>

#include "base/descriptor.hpp"
#include "interop/dlpack_abi.hpp"
#include "runtime/seam/dlpack.hpp"
#include "runtime/seam/external_memory.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct MemoryObject {
  unsigned char* start;
  std::size_t bytes;
};

PotentialValue<MemoryObject*> importMemory(int /*device*/, const MemoryHandle& handle) {
  // A mapping past the end would succeed, and raise SIGBUS when it is used.
  struct stat file{};
  if (fstat(handle.fd, &file) != 0 || !S_ISREG(file.st_mode)) {
    return detail::invalid("descriptor {} is not shared memory or a file", handle.fd);
  }
  if (static_cast<std::size_t>(file.st_size) < handle.bytes) {
    return detail::invalid("descriptor {} has {} bytes, not {}", handle.fd, file.st_size, handle.bytes);
  }
  void* const start = mmap(nullptr, handle.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, handle.fd, 0);
  if (start == MAP_FAILED) {
    return detail::systemFailure(errno == ENOMEM ? ErrType::OutOfResources : ErrType::InvalidConfiguration,
                                 "map it for reading and writing");
  }
  return new MemoryObject{static_cast<unsigned char*>(start), handle.bytes};
}

void destroyMemory(MemoryObject* memory) {
  munmap(memory->start, memory->bytes);
  delete memory;
}

PotentialValue<Address> mapLinear(MemoryObject* memory) { return Address::of(memory->start); }

PotentialValue<Address> mapImage(MemoryObject* memory, const ImageShape& shape, const TiledPlace& place) {
  return Address{new Image{memory->start + place.offsetBytes, static_cast<int>(shape.width),
                           static_cast<int>(shape.height), shape.format, false}};
}

Status changeAccess(StreamObject* /*stream*/, std::span<const Address> /*mapped*/, AccessChange /*change*/) {
  return Status::OK();
}

PotentialValue<MemoryHandle> createExportable(int /*device*/, std::size_t bytes) {
  // The seal keeps another process from pulling the memory away.
  detail::Descriptor memory(memfd_create("ferry", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!memory || ftruncate(memory.get(), static_cast<off_t>(bytes)) != 0 ||
      fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
    return detail::systemFailure(ErrType::OutOfResources, "make shared memory");
  }
  return MemoryHandle{.type = MemoryHandleType::SharedMemoryFd, .fd = memory.release(), .bytes = bytes};
}

std::int32_t dlpackDeviceType() { return detail::dlpack::Cpu; }

}  // namespace ferry::inline FERRY_ABI::backend
