#include "io/video_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "io/png.hpp"

namespace tools {
namespace {

const Y4mFormat* y4mFormatOf(const ferry::FrameSpec& spec) {
  const Y4mFormat* best = nullptr;
  for (const Y4mFormat& known : kY4mFormats) {
    const bool better = best == nullptr || (known.siting == spec.colour.siting && best->siting != known.siting);
    best = known.format == spec.format && better ? &known : best;
  }
  return best;
}

ferry::Status checkHolds(const std::string& path, Container container, ferry::PixelFormat format) {
  if (container == Container::Unsupported) {
    return inputError(path, "its name promises a {} file, but {}", extensionOf(path), kUnsupportedContainer);
  }
  if (container == Container::Raw) {
    return checkRawName(path, format);
  }
  std::set<std::string_view> names;
  for (const ferry::PixelFormatInfo& info : ferry::pixelFormats()) {
    if (container == Container::Png ? std::ranges::count(kPngFormats, info.format) > 0
                                    : y4mFormatOf({info.format}) != nullptr) {
      names.insert(info.name);
    }
  }
  if (names.contains(ferry::describe(format).name)) {
    return ferry::Status::OK();
  }
  return inputError(path, "{} cannot hold {}, only {}", container == Container::Png ? "PNG" : "Y4M",
                    ferry::describe(format).name, fmt::join(names, ", "));
}

}  // namespace

ferry::PotentialValue<VideoWriter> VideoWriter::create(const std::string& path, const ferry::FrameSpec& spec,
                                                       Y4mHeader tags, std::span<const std::string> inputs) {
  const Y4mFormat* const y4m = y4mFormatOf(spec);
  const Container container = path == "-" && y4m == nullptr ? Container::Raw : containerOf(path);
  FERRY_TRY(checkHolds(path, container, spec.format));
  FERRY_TRY_ASSIGN(OutputFile file, OutputFile::create(path, inputs));
  if (container == Container::Y4m) {
    tags.width = spec.width;
    tags.height = spec.height;
    tags.colourSpace = y4m->tag;
    tags.fullRange =
        spec.colour.range == ferry::ColourRange::Full || ferry::describe(spec.format).model == ferry::ColourModel::Gray;
    FERRY_TRY(writeY4mHeader(file, tags));
  }
  return VideoWriter(std::move(file), container, spec);
}

ferry::Status VideoWriter::writeFrame(const ferry::ConstFrame& from) {
  FERRY_TRY_ASSIGN(const std::span<const std::byte> frame, from.hostBytes());
  ++framesWritten_;
  if (container_ == Container::Png) {
    return writePng(file_, spec_, frame);
  }
  return container_ == Container::Y4m ? writeY4mFrame(file_, frame) : file_.write(frame);
}

}  // namespace tools
