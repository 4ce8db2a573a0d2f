#pragma once

#include <memory>
#include <optional>
#include <string>

#include "interop/opengl/gl_storage.hpp"
#include "runtime/seam/opengl.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// What a registered OpenGL object refers to. It is mapped in place if the backend has a resource for it. Otherwise a
/// mapping is a copy in pooled memory, which comes and goes through page-locked memory.
class GLRegistration {
 public:
  static PotentialValue<std::unique_ptr<GLRegistration>> create(GLKind kind, GLName object, const GLOptions& options);

  GLRegistration(const GLStorage& storage, std::string_view name, int device, backend::GLResource* resource)
      : storage_(storage), name_(name), device_(device), resource_(resource, backend::unregisterGL) {}
  GLRegistration(const GLRegistration&) = delete;
  GLRegistration& operator=(const GLRegistration&) = delete;
  ~GLRegistration();

  const std::string& name() const { return name_; }
  const GLStorage& storage() const { return storage_; }
  bool isMapped() const { return mapping_.has_value(); }
  bool isShared() const { return resource_ != nullptr; }

  /// An allocation, which the caller may release before `unmap` does.
  PotentialValue<Area> map(Stream stream, GLAccess access);
  Status unmap(Stream stream);

 private:
  struct Mapping {
    Stream stream;
    GLAccess access;
    /// The application's handle.
    Area lent{};
    /// What that lies over, unless it is shared.
    Area copy{};
  };

  /// The functions, if the object is still as it was registered.
  PotentialValue<const gl::Functions*> checkUnchanged() const;
  /// These two fill the mapping in.
  Status mapInPlace(Encoder& encoder, Mapping& mapping) const;
  Status mapCopy(const gl::Functions& functions, Mapping& mapping) const;
  Status writeBack(const Mapping& mapping) const;
  Area lend(Address address) const;
  void dropMapping();

  GLStorage storage_;
  std::string name_;
  int device_;
  std::unique_ptr<backend::GLResource, void (*)(backend::GLResource*)> resource_;
  std::optional<Mapping> mapping_;
};

}  // namespace ferry::inline FERRY_ABI::detail
