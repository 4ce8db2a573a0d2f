// Tensor views, rasters of every kind, and DLPack.

#include <array>
#include <numeric>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <ferry/channel_layout.hpp>
#include <ferry/dlpack.hpp>
#include <ferry/per_axis.hpp>
#include <ferry/raster.hpp>
#include <ferry/rearrange.hpp>
#include <ferry/region.hpp>
#include <ferry/tensor_view.hpp>

#include "check.hpp"

using namespace ferry;

namespace compatibility {
struct BrainFloat {
  std::uint16_t bits;
};
}  // namespace compatibility

template <>
inline constexpr std::optional<DataType> ferry::kDataTypeOf<compatibility::BrainFloat>{{DataType::Code::BFloat, 16}};

namespace compatibility {
namespace {

/// What the destination holds after the raster has run.
Ints after(const Raster<int>& work, const UniqueBuffer<int>& destination) {
  CHECK(work.run(Stream::getDefault()).ok());
  return onHost(destination);
}

Status valuesPerAxis() {
  static_assert(kMaxAxes >= 6 && std::is_same_v<Extents, PerAxis<std::size_t>>);
  Extents shape;
  CHECK(shape.empty());
  shape.push_back(2);
  shape.push_back(0);
  shape[1] = 3;
  CHECK(shape == Extents{2, 3} && shape == Extents(std::array{2, 3}) && shape.size() == 2);
  for (std::size_t& side : shape) {
    side *= 2;
  }
  CHECK(shape == Extents{4, 6});

  const Strides strides{6, -1};
  CHECK(strides[1] == -1 && std::accumulate(strides.begin(), strides.end(), std::int64_t{0}) == 5);
  const PerAxis<AxisIndex> tooLong(countTo(kMaxAxes + 1));
  CHECK(tooLong.size() == kMaxAxes && tooLong.sizeGiven() == kMaxAxes + 1);
  return {};
}

Status tensorViews() {
  static_assert(std::is_same_v<TensorView<const int>::Element, const int>);
  const auto buffer = onDevice(countTo(6));
  const TensorView<int> view = tensorView(buffer, {2, 3});
  CHECK(view.rank() == 2 && view.shape() == Extents{2, 3} && view.strides() == Strides{3, 1} && view.offset() == 0);
  CHECK(view.wasAllocated() && view.buffer() == buffer.borrow() && !TensorView<int>().wasAllocated());
  CHECK(view.permuted({1, 0}) == view.transposed() && view.transposed({0, 1}).shape() == Extents{3, 2});
  CHECK(view.flipped(-1) == tensorView(buffer, {2, 3}, Placement{2, {3, -1}}));
  CHECK(view.rotated(Rotation::Half) == view.flipped(0).flipped(1) && view.rotated(Rotation::None, {0, 1}) == view);
  CHECK(view.sliced({.axis = 1, .first = 1, .count = 2, .step = 1}).offset() == 1);
  CHECK(view.broadcast({4, 2, 3}).strides() == Strides{0, 3, 1});
  CHECK(Placement{.offset = 1, .strides = {2}} == Placement{1, {2}});

  const TensorView<const int> readOnly = view;
  CHECK(readOnly == view.as_const() && !tensorView(buffer, {7}).wasAllocated());
  CHECK(tensorView<int>(pitched(buffer.borrow(), {8, 2, 12})).strides() == Strides{3, 1});
  return {};
}

Status rearrangedTensors() {
  const auto input = onDevice(countTo(6));
  const auto output = onDevice(Ints(6));
  const auto src = tensorView(input.borrow_const(), {2, 3});
  const auto wide = tensorView(output, {2, 3});
  const auto tall = tensorView(output, {3, 2});
  const PictureAxes axes{.rows = 0, .columns = 1};

  CHECK(after(copyTensor(wide, src), output) == Ints{1, 2, 3, 4, 5, 6});
  CHECK(after(permute(tall, src, {1, 0}), output) == Ints{1, 4, 2, 5, 3, 6});
  CHECK(after(flip(wide, src, 0), output) == Ints{4, 5, 6, 1, 2, 3});
  CHECK(after(transpose(tall, src), output) == Ints{1, 4, 2, 5, 3, 6});
  CHECK(after(rotate(tall, src, Rotation::Clockwise90), output) == Ints{4, 1, 5, 2, 6, 3});
  CHECK(after(transpose(tall, src, axes), output) == Ints{1, 4, 2, 5, 3, 6});
  CHECK(after(rotate(tall, src, Rotation::Counterclockwise90, axes), output) == Ints{3, 6, 2, 5, 1, 4});
  CHECK(after(slice(wide, src, {1, 2, 3, -1}), output) == Ints{3, 2, 1, 6, 5, 4});
  CHECK(after(broadcast(wide, tensorView(input, {2, 1})), output) == Ints{1, 1, 1, 2, 2, 2});
  CHECK(after(tile(tensorView(output, {6}), tensorView(input, {2})), output) == Ints{1, 2, 1, 2, 1, 2});
  CHECK(after(concatenate(wide, {src.sliced({1, 2, 1}), src.sliced(Slice{1, 0, 2})}, -1), output) ==
        Ints{3, 1, 2, 6, 4, 5});
  CHECK(isRefused(copyTensor(tall, src).run(Stream::getDefault())));
  return {};
}

Status rearrangedImages() {
  const auto input = onDevice(countTo(6));
  const auto output = onDevice(Ints(6));
  const ConstBuffer2D src = pitched(input.borrow(), {12, 2});
  const Buffer2D wide = pitched(output.borrow(), {12, 2});
  const Buffer2D tall = pitched(output.borrow(), {8, 3});

  CHECK(after(flip<int>(wide, src, Direction::Horizontal), output) == Ints{3, 2, 1, 6, 5, 4});
  CHECK(after(flip<int>(wide, src, Direction::Vertical), output) == Ints{4, 5, 6, 1, 2, 3});
  CHECK(after(rotate<int>(wide, src, Rotation::Half), output) == Ints{6, 5, 4, 3, 2, 1});
  CHECK(after(transpose<int>(tall, src), output) == Ints{1, 4, 2, 5, 3, 6});
  CHECK(after(slice<int>(tall.view<int>({0, 0, 2, 2}), src, {1, 0, 2, 2}), output) == Ints{2, 3, 5, 6, 3, 6});

  const std::vector<Source> parts{src.view<int>({2, 0, 1, 2}), src.view<int>({0, 0, 2, 2})};
  CHECK(after(concatenate<int>(wide, parts, Direction::Horizontal), output) == Ints{3, 1, 2, 6, 4, 5});
  const std::vector<RectCopy> pieces{{{0, 0, 1, 2}, 0, 0}, {.from = {0, 1, 2, 1}, .toX = 1, .toY = 0, .source = 1}};
  CHECK(after(copyRectangles<int>(wide, parts, pieces).withFill(-1), output) == Ints{3, 4, 5, 6, -1, -1});
  return {};
}

Status channelLayouts() {
  const BatchShape shape{.n = 1, .c = 3, .h = 1, .w = 2};
  CHECK(shape == BatchShape{1, 3, 1, 2});
  CHECK(ChannelLayout::NCHW.elementsFor(shape) == 6 && ChannelLayout::NHWC8.elementsFor(shape) == 16);
  CHECK(ChannelLayout::NHWC == ChannelLayout{TensorLayout::NHWC, 1});
  CHECK(ChannelLayout::NC4HW4 == ChannelLayout{.order = TensorLayout::NCHW, .pack = 4});

  const auto input = onDevice(countTo(6));
  const auto packed = onDevice(Ints(8, -1));
  const BatchView<const int> planar = batchView(input, shape, ChannelLayout::NCHW);
  BatchView<int> lanes;
  lanes = batchView(packed, shape, ChannelLayout::NC4HW4);
  CHECK(lanes.shape() == shape && lanes.layout() == ChannelLayout::NC4HW4);
  CHECK(after(changeLayout(lanes, planar), packed) == Ints{1, 3, 5, 0, 2, 4, 6, 0});

  const auto output = onDevice(Ints(12));
  const auto joined = [&](const BatchShape& whole, BatchAxis axis) {
    return after(concatenate(batchView(output, whole, ChannelLayout::NCHW), {planar, lanes}, axis), output);
  };
  CHECK(joined({2, 3, 1, 2}, BatchAxis::N) == Ints{1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6});
  CHECK(joined({1, 3, 2, 2}, BatchAxis::H) == Ints{1, 2, 1, 2, 3, 4, 3, 4, 5, 6, 5, 6});
  CHECK(joined({1, 6, 1, 2}, BatchAxis::C) == Ints{1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6});
  CHECK(joined({1, 3, 1, 4}, BatchAxis::W) == Ints{1, 2, 1, 2, 3, 4, 3, 4, 5, 6, 5, 6});
  return {};
}

Status regionsAndPlans() {
  static_assert(kMaxRegions >= std::size_t{1} << 20U);
  const Stream stream = Stream::getDefault();
  const auto low = onDevice(Ints{1, 2, 3});
  const auto high = onDevice(Ints{7, 8, 9});
  const auto output = onDevice(Ints(5));
  const Region backwards{{2}, {0, {1}}, {2, {-1}}, 0};
  const Region repeated{.size = {2}, .dst = {3, {1}}, .src = {.offset = 0, .strides = {0}}, .source = 1};
  const Raster<int> work = raster(output, {low, high}, {backwards, repeated});
  CHECK(after(work, output) == Ints{3, 2, 0, 7, 7});
  CHECK(isRefused(raster(output, {low}, {backwards, backwards}).run(stream)));

  RasterPlan plan;
  FERRY_TRY_ASSIGN(plan, work.withFill(-1).plan());
  CHECK(plan.launchCount() > 0 && !plan.describe().empty());
  FERRY_TRY(plan.run(stream));
  CHECK(onHost(output) == Ints{3, 2, -1, 7, 7});

  const auto other = onDevice(Ints(5));
  FERRY_TRY(plan.run(other, {high, low}, stream));
  CHECK(onHost(other) == Ints{9, 8, -1, 1, 1});
  const std::vector<Source> sources{low, low};
  FERRY_TRY(plan.run(other, std::span(sources), stream));
  CHECK(onHost(other) == Ints{3, 2, -1, 1, 1});
  return {};
}

Status dataTypes() {
  using Code = DataType::Code;
  static_assert(kDataTypeOf<std::int16_t> == DataType{Code::Int, 16, 1} && kDataTypeOf<std::uint8_t> == DataType{});
  static_assert(kDataTypeOf<unsigned> == DataType{.code = Code::UInt, .bits = 32, .lanes = 1});
  static_assert(kDataTypeOf<Half> == DataType{Code::Float, 16} && kDataTypeOf<float> == DataType{Code::Float, 32});
  static_assert(kDataTypeOf<double> == DataType{Code::Float, 64} && kDataTypeOf<bool> == DataType{Code::Bool, 8});
  static_assert(static_cast<int>(Code::BFloat) == 4 && static_cast<int>(Code::Complex) == 5);

  const auto mine = onDevice(std::vector<BrainFloat>(2));
  FERRY_TRY_ASSIGN(DLManagedTensorVersioned* const managed, toDLPack(mine, Stream::getDefault()));
  FERRY_TRY_ASSIGN(const ImportedTensor tensor, ImportedTensor::fromDLPack(managed, "mine"));
  CHECK(tensor.dataType() == DataType{Code::BFloat, 16} && tensor.shape() == Extents{2});

  FERRY_TRY_ASSIGN(const DLPackDevice device, dlpackDevice());
  CHECK(device.type > 0 && device.id >= 0 && dlpackDevice({}).value() == DLPackDevice{device.type, device.id});
  return {};
}

Status exchangedTensors() {
  FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
  FERRY_TRY_ASSIGN(const DLPackStream consumer, dlpackStream(stream));
  const auto buffer = onDevice(countTo(6));
  const ExportedMemory matrix = tensorView(buffer, {2, 3});
  FERRY_TRY_ASSIGN(DLManagedTensorVersioned* const managed, toDLPack(matrix, Stream::getDefault(), consumer));

  ImportedTensor tensor;
  FERRY_TRY_ASSIGN(tensor, ImportedTensor::fromDLPack(managed, "matrix", {}));
  CHECK(tensor.shape() == Extents{2, 3} && tensor.dataType() == kDataTypeOf<int> && !tensor.isReadOnly());
  FERRY_TRY_ASSIGN(const TensorView<int> view, tensor.view<int>());
  FERRY_TRY_ASSIGN(const Buffer<const int> elements, tensor.buffer<const int>());
  FERRY_TRY_ASSIGN(const Buffer2D rows, tensor.buffer2D());
  CHECK(view.strides() == Strides{3, 1} && !tensor.view<float>().ok());
  CHECK(onHost<int>(elements, 6) == countTo(6) && onHost<int>(rows.view<int>({0, 1, 3, 1}), 3) == Ints{4, 5, 6});
  tensor = {};
  CHECK(!view.wasAllocated());

  FERRY_TRY_ASSIGN(DLManagedTensor* const legacy, toLegacyDLPack(buffer.borrow(), stream, -1));
  FERRY_TRY_ASSIGN(tensor, ImportedTensor::fromDLPack(legacy, "legacy", {}));
  CHECK(onHost<int>(tensor.buffer<int>().value(), 6) == countTo(6));
  CHECK(!toLegacyDLPack(buffer.borrow_const(), stream).ok());
  return {};
}

Status exchangedPlanes() {
  const Stream stream = Stream::getDefault();
  FERRY_TRY_ASSIGN(const UniqueFrame frame, uniqueFrame({PixelFormat::NV12, 4, 2}, "frame"));
  FERRY_TRY(fillAsync(frame, {1, 1, 1}, stream));

  FERRY_TRY_ASSIGN(const auto luma, ImportedTensor::fromDLPack(toLegacyDLPack({frame, 0}, stream).value(), "luma"));
  CHECK(luma.shape() == Extents{2, 4, 1});
  FERRY_TRY_ASSIGN(const auto chroma,
                   ImportedTensor::fromDLPack(toDLPack({frame.borrow_const(), 1}, stream).value(), "chroma"));
  CHECK(chroma.shape() == Extents{1, 2, 2} && chroma.isReadOnly() && !chroma.buffer2D().ok());
  FERRY_TRY_ASSIGN(const ConstBuffer2D rows, chroma.buffer2D<const std::byte>());
  CHECK(onHost<std::uint8_t>(rows, 4) == Bytes(4, 128));
  return {};
}

}  // namespace

Cases tensorCases() {
  return {CASE(valuesPerAxis),    CASE(tensorViews),      CASE(rearrangedTensors),
          CASE(rearrangedImages), CASE(channelLayouts),   CASE(regionsAndPlans),
          CASE(dataTypes),        CASE(exchangedTensors), CASE(exchangedPlanes)};
}

}  // namespace compatibility
