#include "support/canvas.hpp"

namespace ferry::test {

Canvas::Canvas(Storage storage, std::size_t width, std::size_t height, TexelFormat format, Random& random,
               std::optional<Stream> stream)
    : storage_(storage),
      texelBytes_(format.bytes()),
      layout_{width * texelBytes_, height},
      model_(random.bytes(layout_.widthBytes * height)) {
  switch (storage) {
    case Storage::Pageable:
      pageable_.resize(model_.size());
      break;
    case Storage::HostBuffer:
      REQUIRE_OK(hostBuffer_.alloc(model_.size(), "canvas"));
      break;
    case Storage::Buffer:
      REQUIRE_OK(buffer_.alloc(model_.size(), "canvas"));
      break;
    case Storage::Buffer2D:
      REQUIRE_OK(buffer2D_.alloc(layout_.widthBytes, height, "canvas"));
      break;
    case Storage::Surface:
      surface_ = take(Surface::allocate(width, height, format, "canvas"));
  }
  REQUIRE_OK(stream ? memcpyBlocking(whole(), model_, *stream) : memcpyBlocking(whole(), model_));
}

template <typename Operand>
Operand Canvas::wholeAs() {
  switch (storage_) {
    case Storage::Pageable:
      return pageable_;
    case Storage::HostBuffer:
      return hostBuffer_;
    case Storage::Buffer:
      return buffer_;
    case Storage::Buffer2D:
      return buffer2D_;
    default:
      return surface_;
  }
}

template <typename Operand>
Operand Canvas::viewAs(Rect rect) {
  const ByteRect bytes{rect.x * texelBytes_, rect.y, rect.width * texelBytes_, rect.height};
  switch (storage_) {
    case Storage::Pageable:
      return pitched(pageable_, layout_).view(bytes);
    case Storage::HostBuffer:
      return pitched(hostBuffer_.borrow(), layout_).view(bytes);
    case Storage::Buffer:
      return pitched(buffer_.borrow(), layout_).view(bytes);
    case Storage::Buffer2D:
      return buffer2D_->view(bytes);
    default:
      return surface_.view(rect);
  }
}

Destination Canvas::whole() { return wholeAs<Destination>(); }
LastingSource Canvas::wholeSource() { return wholeAs<LastingSource>(); }
Destination Canvas::view(Rect rect) { return viewAs<Destination>(rect); }
LastingSource Canvas::source(Rect rect) { return viewAs<LastingSource>(rect); }

void Canvas::modelCopy(Rect to, const Canvas& source, Rect from) {
  for (std::size_t y = 0; y < to.height; ++y) {
    for (std::size_t byte = 0; byte < to.width * texelBytes_; ++byte) {
      model_[offsetOf(to.x, to.y + y) + byte] = source.model_[source.offsetOf(from.x, from.y + y) + byte];
    }
  }
}

void Canvas::modelFill(Rect rect, const Bytes& element) {
  for (std::size_t y = 0; y < rect.height; ++y) {
    for (std::size_t byte = 0; byte < rect.width * texelBytes_; ++byte) {
      model_[offsetOf(rect.x, rect.y + y) + byte] = element[byte % element.size()];
    }
  }
}

Bytes Canvas::actual(std::optional<Stream> stream) {
  Bytes bytes(model_.size());
  REQUIRE_OK(stream ? memcpyBlocking(bytes, wholeSource(), *stream) : memcpyBlocking(bytes, wholeSource()));
  return bytes;
}

Rect placeRandomly(Random& random, std::size_t width, std::size_t height, std::size_t inWidth, std::size_t inHeight) {
  return {random.between(0, inWidth - width), random.between(0, inHeight - height), width, height};
}

}  // namespace ferry::test
