#include "io/video_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include <ferry/convert.hpp>

#include "io/png.hpp"

namespace tools {
namespace {

ferry::Status checkHolds(const std::string& path, Container container, ferry::PixelFormat format) {
  if (container == Container::Unsupported) {
    return inputError(path, "its name promises a {} file, but {}", extensionOf(path), unsupportedContainer());
  }
  if (container == Container::Raw || container == Container::Encoded) {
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

ferry::PotentialValue<OutputPlan> OutputPlan::of(const std::string& path, ferry::PixelFormat source,
                                                 std::optional<ferry::PixelFormat> wanted,
                                                 const EncoderChoice& choice) {
  OutputPlan plan{path, containerOf(path)};
  if (plan.container == Container::Encoded) {
    FERRY_TRY_ASSIGN(plan.encoding, Encoder::plan(path, choice, source, wanted));
  } else if (!choice.codec.empty() || !choice.options.empty()) {
    return inputError(choice.codec.empty() ? "--codec-option" : "--codec",
                      "it is for a file that FFmpeg writes, such as an .mp4, and not for {}", path);
  }
  return plan;
}

void OutputPlan::fitLight(ferry::FrameSpec& spec) const {
  const bool holdsHdr = ferry::describe(spec.format).bits > 8 && !isStill();
  if (holdsHdr || spec.colour.transfer < ferry::TransferFunction::PQ) {
    return;
  }
  fmt::print(stderr, "{}: {} cannot hold HDR, so it is tone-mapped to SDR\n", path,
             isStill() ? "a picture file" : ferry::describe(spec.format).name);
  spec.colour.transfer = isStill() ? ferry::TransferFunction::SRGB : ferry::TransferFunction::BT709;
  spec.colour.primaries = ferry::ColourPrimaries::BT709;
  spec.colour.matrix = ferry::ColourMatrix::BT709;
}

void OutputPlan::fitSignal(ferry::FrameSpec& spec) const {
  if (encoding && encoding->isJpeg) {
    spec.colour.matrix = ferry::ColourMatrix::BT601;
    spec.colour.range = ferry::ColourRange::Full;
    spec.colour.siting = ferry::ChromaSiting::Centre;
  }
}

ferry::FrameSpec OutputPlan::fitted(ferry::FrameSpec spec) const {
  spec.format = encoding ? encoding->format : spec.format;
  fitLight(spec);
  fitSignal(spec);
  return spec;
}

ferry::PotentialValue<VideoWriter> VideoWriter::create(const OutputPlan& plan, const ferry::FrameSpec& spec,
                                                       const Y4mHeader& tags, std::span<const std::string> inputs,
                                                       Decoder* source) {
  const Container container = plan.path == "-" && y4mFormatOf(spec) == nullptr ? Container::Raw : plan.container;
  FERRY_TRY(checkHolds(plan.path, container, spec.format));
  FERRY_TRY_ASSIGN(OutputFile file, OutputFile::create(plan.path, inputs));
  if (container == Container::Y4m) {
    FERRY_TRY(writeY4mHeader(file, y4mHeaderOf(spec, tags)));
  }
  VideoWriter writer(std::move(file), container, spec, plan.isStill());
  if (plan.encoding) {
    FERRY_TRY_ASSIGN(writer.encoder_,
                     Encoder::create(writer.file_.stream(), plan.path, *plan.encoding, spec, tags, source));
  }
  return writer;
}

ferry::PotentialValue<ferry::ConstFrame> VideoWriter::inOwnSpec(const ferry::ConstFrame& frame) {
  if (frame.spec() == spec_) {
    return frame;
  }
  const ferry::Stream stream = ferry::Stream::getDefault();
  FERRY_TRY(converted_ ? ferry::Status::OK() : converted_.alloc(spec_, "output", ferry::FrameStorage::Pinned));
  FERRY_TRY(ferry::convert(converted_, frame, stream, ferry::ConvertOptions{}));
  FERRY_TRY(stream.synchronize());
  return converted_->as_const();
}

ferry::Status VideoWriter::writeFrame(const ferry::ConstFrame& from, std::optional<Showing> time) {
  FERRY_TRY_ASSIGN(const ferry::ConstFrame frame, inOwnSpec(from));
  ++framesWritten_;
  if (encoder_) {
    return encoder_->writeFrame(frame, time);
  }
  FERRY_TRY_ASSIGN(const std::span<const std::byte> bytes, frame.hostBytes());
  if (container_ == Container::Png) {
    return writePng(file_, spec_, bytes);
  }
  return container_ == Container::Y4m ? writeY4mFrame(file_, bytes) : file_.write(bytes);
}

ferry::Status VideoWriter::commit() {
  FERRY_TRY(encoder_ ? encoder_->finish() : ferry::Status::OK());
  return file_.commit();
}

}  // namespace tools
