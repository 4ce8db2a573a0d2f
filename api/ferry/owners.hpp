#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include <ferry/buffer2d.hpp>
#include <ferry/detail/element_types.inst>
#include <ferry/host_buffer.hpp>
#include <ferry/stream.hpp>

// Owners release their handle when they go out of scope, which never waits. Copies, fills and launches take an owner
// wherever they take its handle.
namespace ferry::inline FERRY_ABI {

template <typename Handle>
class FERRY_API Unique;

namespace detail {

namespace bases {

/// Sole ownership of a handle.
template <typename Handle>
class FERRY_API Owner {
 public:
  Owner() = default;
  /// Adopts the handle.
  explicit Owner(Handle handle) : handle_(handle) {}
  Owner(Owner&& other) noexcept
      : handle_(other.releaseOwnership()), releaseStream_(std::exchange(other.releaseStream_, {})) {}
  Owner& operator=(Owner&& other) noexcept {
    Owner taken(std::move(other));
    std::swap(handle_, taken.handle_);
    std::swap(releaseStream_, taken.releaseStream_);
    return *this;
  }
  ~Owner() { reset(); }

  Handle borrow() const { return handle_; }
  const Handle* operator->() const { return &handle_; }
  explicit operator bool() const { return !(handle_ == Handle{}); }

  /// Hands the handle, and the duty to release it, to the caller.
  [[nodiscard]] Handle releaseOwnership() { return std::exchange(handle_, Handle{}); }

  /// Releases now. A handle that was already released behind the owner's back is simply dropped.
  void reset() {
    if (!*this) {
      return;
    }
    if constexpr (std::is_same_v<Handle, Stream>) {
      static_cast<void>(releaseOwnership().destroy());
    } else {
      const Handle handle = releaseOwnership();
      if constexpr (requires { handle.releaseAsync(releaseStream_); }) {
        if (releasedOn(std::exchange(releaseStream_, {}), [&](Stream stream) { return handle.releaseAsync(stream); })) {
          return;
        }
      }
      static_cast<void>(handle.release());
    }
  }

 private:
  template <typename>
  friend class ferry::Unique;

  Handle handle_;
  Stream releaseStream_;
};

}  // namespace bases

using bases::Owner;

}  // namespace detail

/// The sole owner of a Buffer, a HostBuffer, a Buffer2D, a Frame or a Field. `alloc` and `recreate` take what
/// `Handle::allocate` takes.
template <typename Handle>
class FERRY_API Unique : public detail::Owner<Handle> {
 public:
  using detail::Owner<Handle>::Owner;

  static PotentialValue<Unique> adopt(const PotentialValue<Handle>& allocated) {
    FERRY_TRY(allocated);
    return Unique(allocated.value());
  }

  /// With `releaseOn(stream)`.
  static PotentialValue<Unique> adoptAsync(const PotentialValue<Handle>& allocated, Stream stream) {
    FERRY_TRY_ASSIGN(Unique owner, adopt(allocated));
    owner.releaseOn(stream);
    return owner;
  }

  /// Makes the release of what it owns now a `releaseAsync` on that stream, or a plain one if the stream is gone by
  /// then. A hazard that the checker finds in it is reported by the stream's next `synchronize`.
  void releaseOn(Stream stream) { this->releaseStream_ = stream; }

  /// Fails if it already owns memory.
  template <typename... Arguments>
  Status alloc(const Arguments&... arguments) {
    if (*this) {
      return {Origin::GPU, ErrType::InvalidConfiguration, "alloc: the owner already holds memory; use recreate"};
    }
    return recreate(arguments...);
  }

  /// Releases what it owns and then allocates, so after a failure it is empty.
  template <typename... Arguments>
  Status recreate(const Arguments&... arguments) {
    this->reset();
    FERRY_TRY_ASSIGN(*this, adopt(Handle::allocate(arguments...)));
    return Status::OK();
  }

  auto borrow_const() const { return this->borrow().as_const(); }
};

template <typename T>
using UniqueBuffer = Unique<Buffer<T>>;
template <typename T>
using UniqueHostBuffer = Unique<HostBuffer<T>>;
using UniqueBuffer2D = Unique<Buffer2D>;

template <typename T>
PotentialValue<UniqueBuffer<T>> uniqueBuffer(std::size_t numElements, std::string_view name, Device device = {}) {
  return UniqueBuffer<T>::adopt(Buffer<T>::allocate(numElements, name, device));
}

template <typename T>
PotentialValue<UniqueHostBuffer<T>> uniqueHostBuffer(std::size_t numElements, std::string_view name,
                                                     HostAlloc flags = HostAlloc::Default) {
  return UniqueHostBuffer<T>::adopt(HostBuffer<T>::allocate(numElements, name, flags));
}

inline PotentialValue<UniqueBuffer2D> uniqueBuffer2D(std::size_t widthBytes, std::size_t height, std::string_view name,
                                                     Device device = {}) {
  return UniqueBuffer2D::adopt(Buffer2D::allocate(widthBytes, height, name, device));
}

/// These allocate in the stream's order, and release on it.
template <typename T>
PotentialValue<UniqueBuffer<T>> uniqueBufferAsync(std::size_t numElements, std::string_view name, Stream stream) {
  return UniqueBuffer<T>::adoptAsync(Buffer<T>::allocateAsync(numElements, name, stream), stream);
}

inline PotentialValue<UniqueBuffer2D> uniqueBuffer2DAsync(std::size_t widthBytes, std::size_t height,
                                                          std::string_view name, Stream stream) {
  return UniqueBuffer2D::adoptAsync(Buffer2D::allocateAsync(widthBytes, height, name, stream), stream);
}

/// A reference-counted owner: the last copy releases the Buffer.
template <typename T>
class SharedBuffer {
 public:
  SharedBuffer() = default;
  SharedBuffer(UniqueBuffer<T> owner) : owner_(owner ? std::make_shared<UniqueBuffer<T>>(std::move(owner)) : nullptr) {}
  /// Adopts the buffer.
  explicit SharedBuffer(Buffer<T> buffer) : SharedBuffer(UniqueBuffer<T>(buffer)) {}

  Buffer<T> borrow() const { return owner_ ? owner_->borrow() : Buffer<T>{}; }
  Buffer<const T> borrow_const() const { return borrow(); }
  explicit operator bool() const { return owner_ != nullptr; }

 private:
  std::shared_ptr<const UniqueBuffer<T>> owner_;
};

/// The sole owner of a Stream.
class UniqueStream : public detail::Owner<Stream> {
 public:
  using Owner::Owner;

  static PotentialValue<UniqueStream> create(const StreamOptions& options = {}) {
    FERRY_TRY_ASSIGN(const Stream stream, Stream::create(options));
    return UniqueStream(stream);
  }

  operator Stream() const& { return borrow(); }
  operator Stream() const&& = delete;
};

// Not all of Buffer: compilers disagree on the symbols of members with constraints.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and keywords.
#define FERRY_HANDLES_OF(T, instantiation)                                                                 \
  instantiation class detail::bases::LinearHandle<Buffer, T>;                                              \
  instantiation class detail::bases::LinearHandle<HostBuffer, T>;                                          \
  instantiation PotentialValue<Buffer<T>> Buffer<T>::allocate(std::size_t, std::string_view, Device);      \
  instantiation PotentialValue<Buffer<T>> Buffer<T>::allocateAsync(std::size_t, std::string_view, Stream); \
  instantiation class HostBuffer<T>;                                                                       \
  instantiation class detail::bases::Owner<Buffer<T>>;                                                     \
  instantiation class detail::bases::Owner<HostBuffer<T>>;                                                 \
  instantiation class Unique<Buffer<T>>;                                                                   \
  instantiation class Unique<HostBuffer<T>>;
// NOLINTEND(bugprone-macro-parentheses)
#define FERRY_IMPORT_HANDLES_OF(T) FERRY_HANDLES_OF(T, extern template)
FERRY_FOR_EACH_ELEMENT_TYPE(FERRY_IMPORT_HANDLES_OF)

}  // namespace ferry::inline FERRY_ABI
