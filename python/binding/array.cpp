#include "array.hpp"

#include <fmt/ranges.h>

#include <cstring>

#include "call.hpp"
#include "held_owners.hpp"

namespace ferry::python {
namespace {

template <typename T>
PerAxis<T> without(const PerAxis<T>& values, std::size_t axis) {
  PerAxis<T> rest;
  for (std::size_t other = 0; other < values.size(); ++other) {
    if (other != axis) {
      rest.push_back(values[other]);
    }
  }
  return rest;
}

struct HostCopy {
  const Array* dst;
  const Array* src;
  /// The axes from this one on are packed in both.
  std::size_t runAxis;
  std::size_t runBytes;

  void run(std::byte* to, const std::byte* from, std::size_t axis) const {
    if (axis == runAxis) {
      std::memcpy(to, from, runBytes);
      return;
    }
    for (std::int64_t index = 0; index < static_cast<std::int64_t>(dst->shape[axis]); ++index) {
      run(to + index * dst->strideBytes[axis], from + index * src->strideBytes[axis], axis + 1);
    }
  }
};

}  // namespace

Memory::~Memory() {
  // A release on a stream would become part of a recording.
  if (lastUser && !isRecording()) {
    pooled.releaseOn(lastUser->handle);
  }
  pooled.reset();
  holdOwner(std::move(owner), std::move(lastUser), bytes);
}

bool deviceIsHost() {
  static std::optional<bool> answer;
  if (!answer) {
    answer = take(dlpackDevice()).type == dlpack::Cpu;
  }
  return *answer;
}

std::string nameOf(DataType type) {
  constexpr std::array<std::string_view, 6> kKinds{"int", "uint", "float", "handle", "bfloat", "complex"};
  const auto code = static_cast<std::size_t>(type.code);
  if (type.code == DataType::Code::Bool) {
    return "bool";
  }
  return fmt::format("{}{}", code < kKinds.size() ? kKinds[code] : "opaque", type.bits);
}

std::size_t Array::packedBytes() const {
  std::size_t bytes = elementBytes();
  for (const std::size_t size : shape) {
    bytes *= size;
  }
  return bytes;
}

bool Array::isPacked(std::size_t firstAxis) const {
  std::size_t packed = elementBytes();
  for (std::size_t axis = rank(); axis-- > firstAxis;) {
    if (shape[axis] > 1 && strideBytes[axis] != static_cast<std::int64_t>(packed)) {
      return packedBytes() == 0;
    }
    packed *= shape[axis];
  }
  return true;
}

std::string Array::inWords() const { return fmt::format("an array of ({}) {}", fmt::join(shape, ", "), nameOf(type)); }

Array Array::sliced(std::size_t axis, std::size_t first, std::size_t count) const {
  Array part = *this;
  part.offsetBytes += count > 0 ? static_cast<std::int64_t>(first) * strideBytes[axis] : 0;
  part.shape[axis] = count;
  return part;
}

Array Array::at(std::size_t axis, std::size_t index) const {
  return {memory, offsetBytes + static_cast<std::int64_t>(index) * strideBytes[axis], type, without(shape, axis),
          without(strideBytes, axis)};
}

Array Array::withAxisAt(std::size_t axis) const {
  Array view = *this;
  view.shape.push_back(1);
  view.strideBytes.push_back(static_cast<std::int64_t>(elementBytes()));
  std::rotate(view.shape.begin() + axis, view.shape.end() - 1, view.shape.end());
  std::rotate(view.strideBytes.begin() + axis, view.strideBytes.end() - 1, view.strideBytes.end());
  return view;
}

Array Array::reinterpreted(DataType newType, const Extents& newShape, std::size_t skippedBytes) const {
  Array view{memory, offsetBytes + static_cast<std::int64_t>(skippedBytes), newType, newShape, newShape};
  std::size_t stride = view.elementBytes();
  for (std::size_t axis = view.rank(); axis-- > 0;) {
    view.strideBytes[axis] = static_cast<std::int64_t>(stride);
    stride *= newShape[axis];
  }
  return view;
}

Buffer<std::byte> Array::deviceBytes() const {
  return memory->onDevice.value_or(Buffer<std::byte>()).createSubBuffer(static_cast<std::size_t>(offsetBytes));
}

void copyOnHost(const Array& dst, const Array& src) {
  HostCopy copy{&dst, &src, dst.rank(), dst.elementBytes()};
  while (copy.runAxis > 0 && dst.isPacked(copy.runAxis - 1) && src.isPacked(copy.runAxis - 1)) {
    copy.runBytes *= dst.shape[--copy.runAxis];
  }
  copy.run(dst.hostBytes(), src.hostBytes(), 0);
}

void packOnHost(std::span<std::byte> dst, const Array& src) {
  if (!dst.empty()) {
    const auto memory = std::make_shared<Memory>();
    memory->onHost = dst.data();
    copyOnHost(Array{memory}.reinterpreted(src.type, src.shape), src);
  }
}

}  // namespace ferry::python
