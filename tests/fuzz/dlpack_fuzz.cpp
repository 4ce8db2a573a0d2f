#include "fuzz/fuzz.hpp"
#include "interop/dlpack_abi.hpp"

namespace ferry::fuzz {
namespace {

namespace dlpack = detail::dlpack;

/// A descriptor may claim memory that nobody owns, so its views are made and measured, and never used.
void checkViews(const ImportedTensor& imported, const dlpack::Tensor& tensor) {
  __extension__ using Wide = __int128;
  const auto view = imported.view<const float>();
  if (view.ok() && std::ranges::find(imported.shape(), 0) == imported.shape().end()) {
    const detail::TensorRef& ref = detail::Access::ref(view.value());
    Wide first = ref.placement.offset;
    Wide last = first;
    for (std::size_t axis = 0; axis < ref.shape.size(); ++axis) {
      const Wide reach = Wide{ref.placement.strides[axis]} * (tensor.shape[axis] - 1);
      (reach < 0 ? first : last) += reach;
    }
    require(first == 0 && (last + 1) * 4 == ref.memory.bytes, "a view's memory is the span of its elements");
  }
  if (const auto rows = imported.buffer2D<const std::byte>(); rows.ok()) {
    require(rows.value().getHeight() == imported.shape()[0], "the rows are the first axis");
  }
  static_cast<void>(imported.buffer<float>());
}

}  // namespace

void tryInput(std::string_view input) {
  static const Buffer<float> kData = Buffer<float>::allocate(1024, "data").value();
  Numbers numbers(input);
  const std::uint8_t omitted = numbers.byte();
  const int rank = numbers.byte() % 10 - 1;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  for (int axis = 0; axis < rank; ++axis) {
    shape.push_back(numbers.stride());
    strides.push_back(numbers.stride());
  }
  int deletions = 0;
  dlpack::Versioned managed{.major = 1U ^ numbers.byte(),
                            .minor = 0,
                            .context = &deletions,
                            .deleter = [](dlpack::Versioned* self) { ++*static_cast<int*>(self->context); },
                            .flags = numbers.byte(),
                            .tensor = {.data = (omitted & 1U) != 0 ? nullptr : kData.devicePtr(),
                                       .device = {dlpack::Cpu ^ numbers.byte(), numbers.byte()},
                                       .rank = rank,
                                       .type = {static_cast<DataType::Code>(2U ^ numbers.byte()),
                                                static_cast<std::uint8_t>(32U ^ numbers.byte()),
                                                static_cast<std::uint16_t>(1U ^ numbers.size())},
                                       .shape = (omitted & 2U) != 0 ? nullptr : shape.data(),
                                       .strides = (omitted & 4U) != 0 ? nullptr : strides.data(),
                                       .byteOffset = numbers.size()}};
  if (const auto imported = ImportedTensor::fromDLPack(reinterpret_cast<DLManagedTensorVersioned*>(&managed), "tensor");
      imported.ok()) {
    checkViews(imported.value(), managed.tensor);
  }
  require(deletions == 1, "the deleter runs once, whatever the outcome");
}

}  // namespace ferry::fuzz
