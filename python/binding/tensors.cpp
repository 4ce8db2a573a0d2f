// From pictures to a model's input, and back.

#include <cmath>

#include "module.hpp"
#include "options.hpp"
#include "results.hpp"

namespace ferry::python {
namespace {

using detail::TensorType;

DataType dataTypeOf(TensorType type) {
  switch (type) {
    case TensorType::Byte:
      return kUInt8;
    case TensorType::Half:
      return {DataType::Code::Float, 16};
    case TensorType::BFloat:
      return {DataType::Code::BFloat, 16};
    default:
      return kFloat32;
  }
}

TensorType tensorTypeOf(const Array& array, const char* name) {
  for (const Name<TensorType>& type : kNames<TensorType>) {
    if (dataTypeOf(type.value) == array.type) {
      return type.value;
    }
  }
  refuse("{} is {}, and must be of float32, float16, bfloat16 or uint8", name, array.inWords());
}

void readForEachChannel(const Argument& argument, std::size_t channels, std::array<float, 4>& target) {
  if (!argument.isGiven()) {
    return;
  }
  if (!nb::hasattr(argument.object, "__len__")) {
    target.fill(argument.as<float>());
  } else {
    const auto values = argument.as<std::vector<float>>();
    if (values.size() != channels) {
      refuse("{} has {} numbers, and the tensor has {} channels", argument.name, values.size(), channels);
    }
    std::ranges::copy(values, target.begin());
  }
}

/// All but its size.
TensorSpec tensorSpecIn(const Arguments& arguments, TensorType type) {
  TensorSpec spec{.layout = arguments["layout"].as<TensorLayout>(),
                  .channels = arguments["channels"].as<TensorChannels>(),
                  .resize = resizeOptionsIn(arguments),
                  .scale = arguments["scale"].valueOr(type == TensorType::Byte ? 1 : 1 / 255.0F)};
  readForEachChannel(arguments["mean"], spec.channelCount(), spec.mean);
  readForEachChannel(arguments["std"], spec.channelCount(), spec.deviation);
  arguments["transfer"].into(spec.transfer);
  arguments["primaries"].into(spec.primaries);
  return spec;
}

struct TensorBatch {
  Array array;
  Buffer<std::byte> bytes;
  TensorType type;
  TensorSpec spec;
};

TensorBatch batchIn(Call& call, const Arguments& arguments, std::size_t count, bool anyIsHdr) {
  const auto out = arguments["out"].valueOr(std::optional<Array>());
  const TensorType type =
      out && !arguments["dtype"].isGiven() ? tensorTypeOf(*out, "out") : arguments["dtype"].valueOr(TensorType::Float);
  TensorSpec spec = tensorSpecIn(arguments, type);
  spec.width = arguments["width"].as<std::size_t>();
  spec.height = arguments["height"].as<std::size_t>();
  checked({PixelFormat::RGB, spec.width, spec.height});
  // Models are trained on SDR.
  if (anyIsHdr && !arguments["transfer"].isGiven()) {
    spec.transfer = TransferFunction::BT709;
    spec.primaries = arguments["primaries"].valueOr(ColourPrimaries::BT709);
  }
  const Extents shape = spec.layout == TensorLayout::NCHW
                            ? Extents{count, spec.channelCount(), spec.height, spec.width}
                            : Extents{count, spec.height, spec.width, spec.channelCount()};
  const Array array =
      out ? checkedDestination(*out, "out", dataTypeOf(type), shape) : call.allocate(dataTypeOf(type), shape);
  return {array, call.packedOnDevice<std::byte>(array, Access::Write), type, spec};
}

/// Without the tags that would change a picture unasked: its alpha where the tensor has none, as with Pillow's
/// `convert("RGB")`, and the light of SDR that only shares its batch with HDR.
ConstFrame asTakenBy(const TensorSpec& spec, const Arguments& arguments, const ConstFrame& frame) {
  ColourTags tags = frame.spec().colour;
  if (spec.channelCount() < 4 && tags.alpha == AlphaMode::Straight) {
    tags.alpha = AlphaMode::Independent;
  }
  if (!isHdr(tags) && !arguments["transfer"].isGiven()) {
    tags.transfer = TransferFunction::Unspecified;
  }
  const bool matters = describe(frame.format()).hasAlpha() || tags.transfer != frame.spec().colour.transfer;
  return matters ? frame.tagged(tags) : frame;
}

TensorInput inputOf(Call& call, const Argument& argument) {
  if (!nb::isinstance<nb::tuple>(argument.object)) {
    return call.frameOf(argument.as<Picture>(), Access::Read);
  }
  const nb::tuple fields = argument.items();
  if (fields.size() != 4) {
    argument.mustBe("a picture or a ferry.Input");
  }
  TensorInput input(call.frameOf(argument.item(fields, 0).as<Picture>(), Access::Read));
  Argument{fields[1], "crop"}.into(input.box);
  Argument{fields[2], "orientation"}.into(input.orientation);
  Argument{fields[3], "affine"}.into(input.affine);
  return input;
}

std::vector<TensorInput> inputsIn(Call& call, const Argument& argument) {
  std::vector<TensorInput> inputs;
  // A ferry.Input is a subclass of tuple.
  if (nb::isinstance<nb::list>(argument.object) || PyTuple_CheckExact(argument.object.ptr())) {
    const nb::tuple all = argument.items();
    inputs.reserve(all.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
      inputs.push_back(inputOf(call, argument.item(all, index)));
    }
    return inputs;
  }
  const std::optional array = nb::isinstance<Picture>(argument.object) ? std::nullopt : importArray(argument);
  if (!array) {
    return {inputOf(call, argument)};
  }
  const bool isBatch = array->rank() == 4;
  if (isBatch && array->shape[0] > kMaxTensorBatch) {
    refuse("{} is {}, and a batch has at most {} pictures", argument.name, array->inWords(), kMaxTensorBatch);
  }
  for (std::size_t index = 0; index < (isBatch ? array->shape[0] : 1); ++index) {
    inputs.emplace_back(
        call.frameOf(pictureOfArray(isBatch ? array->at(0, index) : *array, argument.name), Access::Read));
  }
  return inputs;
}

/// Pillow scales 8-bit images across and then down, and rounds and clamps after each. This gives what is then left.
ConstFrame scaledLikePillow(Call& call, const TensorInput& input, const TensorSpec& spec) {
  ResizeOptions across = spec.resize;
  if (across.fit != Fit::Stretch || across.place || input.affine || spec.channelCount() != 3) {
    refuse("round_like_pillow is for RGB or BGR that is stretched, with no place and no matrix");
  }
  across.crop = input.box ? input.box : across.crop;
  across.orientation = input.orientation.value_or(across.orientation);
  const auto wholeHeight = static_cast<float>(orientedSpec(input.frame.spec(), across.orientation).height);
  const float rows = std::fmin(std::fmax(across.crop ? across.crop->height : wholeHeight, 1.0F), float{kMaxFrameSide});
  const auto newFrame = [&](std::size_t height) {
    const ColourTags tags{.transfer = spec.transfer, .primaries = spec.primaries};
    return call.frameOf(call.allocate({PixelFormat::RGB, spec.width, height, tags}), Access::Write);
  };
  const Frame narrow = newFrame(static_cast<std::size_t>(std::ceil(rows)));
  const Frame small = newFrame(spec.height);
  call.queue([&](Stream stream) {
    FERRY_TRY(resize(narrow, input.frame, stream, across));
    return resize(small, narrow, stream, {.filter = across.filter});
  });
  return small;
}

Array picturesToTensor(const Arguments& arguments) {
  Call call(arguments);
  std::vector<TensorInput> inputs = inputsIn(call, arguments["pictures"]);
  const bool anyIsHdr =
      std::ranges::any_of(inputs, [](const TensorInput& input) { return isHdr(input.frame.spec().colour); });
  const TensorBatch batch = batchIn(call, arguments, inputs.size(), anyIsHdr);
  const bool roundsLikePillow = arguments["round_like_pillow"].as<bool>();
  for (TensorInput& input : inputs) {
    input.frame = asTakenBy(batch.spec, arguments, input.frame);
    if (roundsLikePillow) {
      input = {scaledLikePillow(call, input, batch.spec), ResizeOptions{.filter = ResizeFilter::Nearest}};
    }
  }
  call.run([&](Stream stream) { return detail::toTensor(batch.bytes, batch.type, inputs, batch.spec, stream); });
  return batch.array;
}

Array boxesOfPictureToTensor(const Arguments& arguments) {
  Call call(arguments);
  const ConstFrame frame = call.frameOf(arguments["picture"].as<Picture>(), Access::Read);
  const DeviceBoxes boxes = deviceBoxesIn(call, arguments);
  const TensorBatch batch = batchIn(call, arguments, boxes.capacity, isHdr(frame.spec().colour));
  const ConstFrame taken = asTakenBy(batch.spec, arguments, frame);
  call.run(
      [&](Stream stream) { return detail::boxesToTensor(batch.bytes, batch.type, taken, boxes, batch.spec, stream); });
  return batch.array;
}

Picture tensorToPicture(const Arguments& arguments) {
  const auto given = arguments["tensor"].as<Array>();
  const Array tensor = given.rank() == 4 && given.shape[0] == 1 ? given.at(0, 0) : given;
  const TensorType type = tensorTypeOf(given, "tensor");
  TensorSpec spec = tensorSpecIn(arguments, type);
  const bool isPlanar = spec.layout == TensorLayout::NCHW;
  if (tensor.rank() != 3 || tensor.shape[isPlanar ? 0 : 2] != spec.channelCount()) {
    refuse("tensor is {}, and must be one picture of {} channels in the layout {}", given.inWords(),
           spec.channelCount(), nameOf(spec.layout));
  }
  spec.height = tensor.shape[isPlanar ? 1 : 0];
  spec.width = tensor.shape[isPlanar ? 2 : 1];
  Call call(arguments);
  const auto bytes = call.packedOnDevice<std::byte>(tensor, Access::Read);
  constexpr std::array kFormats{PixelFormat::Gray8, PixelFormat::Gray8, PixelFormat::RGB, PixelFormat::RGBA};
  const ColourTags tags{.alpha = AlphaMode::Straight, .transfer = spec.transfer, .primaries = spec.primaries};
  Picture result = destinationIn(call, arguments, {kFormats[spec.channelCount() - 1], spec.width, spec.height, tags});
  const Frame dst = call.frameOf(result, Access::Write);
  call.run([&](Stream stream) { return detail::fromTensor(dst, bytes, type, spec, stream); });
  return result;
}

}  // namespace

void defineTensors(nb::module_& module) {
  define(module, "to_tensor", picturesToTensor);
  define(module, "boxes_to_tensor", boxesOfPictureToTensor);
  define(module, "from_tensor", tensorToPicture);
}

}  // namespace ferry::python
