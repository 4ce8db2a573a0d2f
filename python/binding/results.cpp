#include "results.hpp"

#include "picture/frame/frames.hpp"

namespace ferry::python {
namespace {

/// Those that a picture keeps when it changes its format or its size.
ColourTags inheritedTags(const FrameSpec& source, const FrameSpec& result) {
  ColourTags tags = source.colour;
  if (result.height != source.height) {
    tags.scan = Scan::Progressive;
  }
  if (isHdr(tags) && describe(result.format).bits <= 8 && describe(source.format).bits > 8) {
    tags.transfer = TransferFunction::BT709;
    tags.matrix = ColourMatrix::BT709;
    tags.primaries = tags.primaries == ColourPrimaries::Unspecified ? tags.primaries : ColourPrimaries::BT709;
  }
  return tags;
}

}  // namespace

bool isHdr(const ColourTags& tags) {
  return tags.transfer == TransferFunction::PQ || tags.transfer == TransferFunction::HLG;
}

Picture destinationIn(Call& call, const Arguments& arguments, const FrameSpec& natural, Access access) {
  const auto name = arguments["format"].valueOr(std::optional<FormatName>());
  std::optional<GivenPicture> out;
  if (const Argument given = arguments["out"]; given.isGiven()) {
    out = importPicture(given, access, name ? name->format : natural.format);
  }
  FrameSpec spec = out ? out->picture.spec : natural;
  spec.format = name ? name->format : spec.format;
  arguments["width"].into(spec.width);
  arguments["height"].into(spec.height);
  if (out && spec != out->picture.spec) {
    refuse("out is {}, and the call asks for {}", detail::sizeAndFormat(out->picture.spec),
           detail::sizeAndFormat(spec));
  }
  if (!out || out->isBareArray) {
    spec.colour = inheritedTags(natural, spec);
  }
  spec.colour.range = name && name->range ? *name->range : spec.colour.range;
  arguments["tags"].into(spec.colour);
  if (out) {
    return {spec, out->picture.planes};
  }
  if (access == Access::Update) {
    refuse("this call keeps some of what the destination holds, and so needs an out");
  }
  return call.allocate(spec);
}

void checkSizeIsGiven(const Arguments& arguments) {
  if (!arguments["out"].isGiven() && !(arguments["width"].isGiven() && arguments["height"].isGiven())) {
    refuse("give a width and a height, or an out");
  }
}

Array arrayDestinationIn(Call& call, const Argument& argument, DataType type, const Extents& shape) {
  return argument.isGiven() ? checkedDestination(argument.as<Array>(), argument.name, type, shape)
                            : call.allocate(type, shape);
}

Array checkedDestination(const Array& given, const char* name, DataType type, const Extents& shape) {
  Array out = given.rank() + 1 == shape.size() ? given.withAxisAt(0) : given;
  if (out.type != type || out.shape != shape) {
    refuse("{} is {}, and must be {}", name, given.inWords(), Array{}.reinterpreted(type, shape).inWords());
  }
  return out;
}

}  // namespace ferry::python
