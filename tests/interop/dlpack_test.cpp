// With tensors that are built by hand. dlpack_peers_test.py checks the layout of the structs against other libraries.

#include <numeric>

#include <ferry/native.hpp>

#include "interop/dlpack_abi.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

namespace dlpack = detail::dlpack;
using Int32s = std::vector<std::int32_t>;

constexpr DataType kInt32{DataType::Code::Int, 32};

/// Another library's int32 0 to 15, and a tensor of the last eight.
struct ForeignTensor {
  ForeignTensor() {
    Int32s values(16);
    std::iota(values.begin(), values.end(), 0);
    memory = upload(values, "theirs");
    managed = {1,    3,
               this, [](dlpack::Versioned* self) { ++static_cast<ForeignTensor*>(self->context)->deletions; },
               0,    {memory->get().raw(), take(dlpackDevice()), 1, kInt32, shape.data(), strides.data(), 32}};
  }

  PotentialValue<ImportedTensor> import() {
    return ImportedTensor::fromDLPack(reinterpret_cast<DLManagedTensorVersioned*>(&managed), "tensor");
  }

  UniqueBuffer<std::int32_t> memory;
  std::array<std::int64_t, 7> shape{8, 1, 1, 1, 1, 1, 1};
  std::array<std::int64_t, 7> strides{1, 1, 1, 1, 1, 1, 1};
  dlpack::Versioned managed{};
  std::atomic<int> deletions = 0;
};

Int32s elementsOf(const PotentialValue<ImportedTensor>& tensor) {
  REQUIRE_OK(tensor);
  const TensorView<const std::int32_t> view = take(tensor.value().view<const std::int32_t>());
  const auto packed = take(uniqueBuffer<std::int32_t>(
      std::reduce(view.shape().begin(), view.shape().end(), std::size_t{1}, std::multiplies{}), "packed"));
  REQUIRE_OK(copyTensor(tensorView(packed, view.shape()), view).run(Stream::getDefault()));
  return download(packed);
}

const dlpack::Versioned& managedOf(DLManagedTensorVersioned* tensor) {
  return *reinterpret_cast<dlpack::Versioned*>(tensor);
}

void deleteExport(DLManagedTensorVersioned* tensor) {
  managedOf(tensor).deleter(reinterpret_cast<dlpack::Versioned*>(tensor));
}

TEST_CASE("tensors that are dropped in callbacks are given back while the stream stays busy") {
  ForeignTensor foreign;
  const UniqueStream stream = take(UniqueStream::create());
  Gate start(stream);
  for (int count = 0; count < 5; ++count) {
    REQUIRE_OK(stream->addCallback([tensor = std::make_shared<ImportedTensor>(take(foreign.import()))] {}));
  }
  const Event dropped = take(stream->recordEvent());
  Gate first(stream);
  start.open();
  REQUIRE_OK(dropped.synchronize());
  REQUIRE_OK(uniqueBuffer<int>(1, "collects"));
  const Event fenced = take(stream->recordEvent());
  Gate second(stream);
  first.open();
  REQUIRE_OK(fenced.synchronize());
  REQUIRE_OK(uniqueBuffer<int>(1, "collects"));
  CHECK(foreign.deletions == 5);
  second.open();
  REQUIRE_OK(stream->synchronize());
}

TEST_CASE("a DLPack tensor is read at its byte offset: packed, without strides, backwards, as a scalar and empty") {
  ForeignTensor foreign;
  dlpack::Tensor& tensor = foreign.managed.tensor;
  const Int32s lastEight{8, 9, 10, 11, 12, 13, 14, 15};
  CHECK(elementsOf(foreign.import()) == lastEight);
  foreign.strides[0] = -1;
  CHECK(elementsOf(foreign.import()) == Int32s{8, 7, 6, 5, 4, 3, 2, 1});
  CHECK_REFUSED(take(foreign.import()).buffer<std::int32_t>(), "not packed");
  tensor.strides = nullptr;
  foreign.managed.deleter = nullptr;
  const ImportedTensor packed = take(foreign.import());
  CHECK(download<std::int32_t>(take(packed.buffer<std::int32_t>()), 8) == lastEight);

  dlpack::Legacy legacy{tensor, nullptr, nullptr};
  CHECK(elementsOf(ImportedTensor::fromDLPack(reinterpret_cast<DLManagedTensor*>(&legacy), "legacy")) == lastEight);
  tensor.rank = 0;
  CHECK(elementsOf(foreign.import()) == Int32s{8});
  tensor = {nullptr, tensor.device, 2, kInt32, foreign.shape.data(), nullptr, 0};
  foreign.shape[1] = 0;
  CHECK(elementsOf(foreign.import()).empty());
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  CHECK(foreign.deletions == 3);
}

TEST_CASE("a picture with padded rows is a Buffer2D") {
  ForeignTensor foreign;
  foreign.managed.tensor.rank = 3;
  foreign.managed.tensor.byteOffset = 4;
  foreign.shape = {2, 3, 2};
  foreign.strides = {8, 2, 1};
  {
    const ImportedTensor tensor = take(foreign.import());
    CHECK(download<std::int32_t>(take(tensor.buffer2D()), 12) == Int32s{1, 2, 3, 4, 5, 6, 9, 10, 11, 12, 13, 14});
    foreign.strides = {8, 1, 3};
    CHECK_REFUSED(take(foreign.import()).buffer2D(), "{2, 3, 2}", "packed rows");
  }
  REQUIRE_OK(MemoryPool::ofDevice().trim());
}

TEST_CASE("a deleter runs once, after the last use") {
  ForeignTensor foreign;
  const UniqueStream stream = take(UniqueStream::create());
  const auto result = upload(Int32s(8));
  ImportedTensor tensor = take(foreign.import());
  const Buffer<std::int32_t> elements = take(tensor.buffer<std::int32_t>());
  REQUIRE_OK(memcpyBlocking(result, elements));
  Gate gate(stream);
  REQUIRE_OK(memcpyAsync(result, elements, stream));
  tensor = {};
  REQUIRE_OK(Stream::getDefault().synchronize());
  CHECK(foreign.deletions == 0);
  CHECK(gate.isHolding());
  CHECK_REFUSED(memcpyAsync(result, elements, stream), "'tensor' was already released");
  gate.open();
  REQUIRE_OK(Device{}.synchronize());
  CHECK(foreign.deletions == 1);
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  CHECK(foreign.deletions == 1);
}

TEST_CASE("a bad tensor is refused, and deleted") {
  const auto refusal = [](const auto& spoil) {
    ForeignTensor foreign;
    spoil(foreign);
    Status status = foreign.import().status();
    CHECK(foreign.deletions == 1);
    return status;
  };
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.managed.tensor.device.id = 5; }), "fromDLPack 'tensor'",
                ":5, and must be on");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.managed.tensor.device.type = 8; }), "device of type 8");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.managed.tensor.rank = 7; }), "7 axes");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.managed.tensor.rank = -1; }), "-1 axes");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.managed.tensor.shape = nullptr; }), "shape is null");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.managed.tensor.data = nullptr; }), "data is null");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.shape[0] = -8; }), "axis 0 is -8");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.strides[0] = INT64_MIN; }), "larger than any memory");
  CHECK_REFUSED(refusal([](ForeignTensor& bad) { bad.managed.tensor.byteOffset = UINT64_MAX; }),
                "larger than any memory");
  CHECK_FAILS(refusal([](ForeignTensor& bad) { bad.managed.tensor.type.bits = 4; }), UnsupportedAction, "int4");
  CHECK_FAILS(refusal([](ForeignTensor& bad) { bad.managed.major = 2; }), UnsupportedAction, "version is 2.3");
  CHECK_REFUSED(ImportedTensor::fromDLPack(static_cast<DLManagedTensor*>(nullptr), "none"), "null");

  ForeignTensor foreign;
  foreign.managed.flags = dlpack::kReadOnly;
  foreign.managed.deleter = nullptr;
  const ImportedTensor tensor = take(foreign.import());
  CHECK_REFUSED(tensor.view<std::int32_t>(), "read-only");
  CHECK_REFUSED(tensor.view<const float>(), "holds int32, not float32");
  CHECK_REFUSED((tensor.view<const std::array<char, 2>>()), "elements of 2 bytes");
  REQUIRE_OK(tensor.view<const std::array<char, 4>>());
}

TEST_CASE("an export describes a buffer, a view and a plane, and keeps their memory past its release") {
  const Stream stream = Stream::getDefault();
  auto buffer = upload(Int32s{0, 1, 2, 3, 4, 5}, "ours");
  const TensorView<const std::int32_t> columns = tensorView(buffer, {2, 3}).sliced({1, 1, 2}).transposed();
  DLManagedTensorVersioned* const exported = take(toDLPack(columns, stream));
  const dlpack::Tensor& tensor = managedOf(exported).tensor;
  CHECK(managedOf(exported).flags == dlpack::kReadOnly);
  CHECK(tensor.type == kInt32);
  CHECK(std::vector(tensor.strides, tensor.strides + tensor.rank) == std::vector<std::int64_t>{1, 3});
  CHECK_REFUSED(toLegacyDLPack(columns, stream), "const");
  CHECK_REFUSED(toDLPack(buffer, stream, 0), "stream is 0");
  DLManagedTensor* const whole = take(toLegacyDLPack(buffer, stream, -1));

  buffer.reset();
  CHECK_REFUSED(toDLPack(columns, stream), "'ours' was already released");
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  const auto next = upload(Int32s(6, -1));
  CHECK(elementsOf(ImportedTensor::fromDLPack(exported, "back")) == Int32s{1, 4, 2, 5});
  CHECK(elementsOf(ImportedTensor::fromDLPack(whole, "back")) == Int32s{0, 1, 2, 3, 4, 5});
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  CHECK(take(MemoryPool::ofDevice().statistics()).liveBytes == next->byteSize());

  const UniqueFrame frame = take(uniqueFrame({PixelFormat::P010, 10, 6}, "frame"));
  DLManagedTensorVersioned* const chroma = take(toDLPack({frame.borrow(), 1}, stream));
  const dlpack::Tensor& plane = managedOf(chroma).tensor;
  const auto pitch = static_cast<std::int64_t>(frame->pitchedPlane(1).getPitch());
  CHECK(plane.type == DataType{DataType::Code::UInt, 16});
  CHECK(std::vector(plane.shape, plane.shape + plane.rank) == std::vector<std::int64_t>{3, 5, 2});
  CHECK(std::vector(plane.strides, plane.strides + plane.rank) == std::vector<std::int64_t>{pitch / 2, 2, 1});
  deleteExport(chroma);
  CHECK_REFUSED(toDLPack({frame.borrow(), 2}, stream), "no plane 2");
  REQUIRE_OK(MemoryPool::ofDevice().trim());
}

}  // namespace
}  // namespace ferry::test
