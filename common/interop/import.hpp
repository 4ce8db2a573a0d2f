#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "runtime/seam/external_memory.hpp"
#include "runtime/stream/deferred_leases.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// What an ExternalMemory refers to. Dropping it is safe anywhere.
class Import {
 public:
  static PotentialValue<ImportRef> open(const MemoryHandle& handle, std::string_view name, Device device);
  static PotentialValue<ImportRef> create(std::size_t bytes, std::string_view name, Device device);

  Import(const MemoryHandle& handle, Descriptor descriptor, std::string_view name, int device,
         backend::MemoryObject* object);
  Import(const Import&) = delete;
  Import& operator=(const Import&) = delete;
  ~Import();

  const MemoryHandle& handle() const { return handle_; }
  const std::string& name() const { return name_; }
  int device() const { return device_; }

  /// A view of all of it. It is mapped on first use, since memory that is dedicated to an image cannot be.
  PotentialValue<MemoryRef> linear();
  /// An allocation, for the caller to release.
  PotentialValue<Area> image(const backend::ImageShape& shape, const TiledPlace& place);
  Status changeAccess(Encoder& encoder, backend::AccessChange change);

 private:
  Descriptor descriptor_;
  MemoryHandle handle_;
  std::string name_;
  int device_;
  /// The backend's object; and that again, for as long as queued work may use the linear mapping.
  std::shared_ptr<backend::MemoryObject> object_;
  Lease lease_;

  std::mutex mutex_;
  std::optional<MemoryRef> linear_;
  std::vector<MemoryRef> images_;
};

}  // namespace ferry::inline FERRY_ABI::detail
