#pragma once

#include <cstddef>

#include <ferry/opengl.hpp>

#include "interop/opengl/gl_abi.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// What OpenGL holds for an object now.
struct GLStorage {
  GLKind kind = GLKind::Buffer;
  GLName object = 0;
  /// A buffer is one row of bytes.
  std::size_t width = 0;
  std::size_t height = 1;
  TexelFormat format{};
  bool isSrgb = false;

  /// Checks that Ferry can use it.
  static PotentialValue<GLStorage> inspect(const gl::Functions& functions, GLKind kind, GLName object);

  backend::ImageShape shape() const { return {width, height, format, kind == GLKind::Cubemap}; }
  std::size_t bytes() const { return shape().rowBytes() * shape().rows(); }

  /// All of it, packed, after OpenGL's earlier commands. They are done with the host memory on return.
  void read(const gl::Functions& functions, std::byte* into) const;
  void write(const gl::Functions& functions, const std::byte* from) const;

  bool operator==(const GLStorage&) const = default;
};

}  // namespace ferry::inline FERRY_ABI::detail
