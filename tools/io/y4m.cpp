#include "io/y4m.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sstream>
#include <utility>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace tools {
namespace {

constexpr std::string_view kSignature = "YUV4MPEG2";
constexpr std::string_view kFrameMark = "FRAME";
constexpr std::string_view kOldFormatTag = "XYSCSS=";
constexpr std::size_t kMaxLineBytes = 65536;

/// Zero unless all of the text is a number.
std::size_t numberIn(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? number : 0;
}

std::optional<Y4mSampling> samplingOf(std::string_view colourSpace) {
  if (colourSpace == "420jpeg" || colourSpace == "420mpeg2" || colourSpace == "420paldv") {
    return Y4mSampling{};
  }
  using Family = std::pair<std::string_view, Y4mSampling>;
  for (auto [name, sampling] : std::array{Family{"420", {true, 2, 2}}, Family{"422", {true, 2, 1}},
                                          Family{"444", {true, 1, 1}}, Family{"mono", {false, 1, 1}}}) {
    if (colourSpace == name) {
      return sampling;
    }
    for (sampling.bits = 8; sampling.bits <= 16; ++sampling.bits) {
      if (colourSpace == fmt::format("{}{}{}", name, sampling.hasChroma ? "p" : "", sampling.bits)) {
        return sampling;
      }
    }
  }
  return std::nullopt;
}

ferry::PotentialValue<Y4mHeader> parseTags(const std::string& tags, std::string_view file) {
  Y4mHeader header;
  std::istringstream words(tags);
  for (std::string tag; words >> tag;) {
    const std::string value = tag.substr(1);
    if (tag[0] == 'W' || tag[0] == 'H') {
      const std::size_t side = numberIn(value);
      if (side == 0 || side > kMaxVideoSide) {
        return inputError(file, "the header's size {:.40} is not from 1 to {}", tag, kMaxVideoSide);
      }
      (tag[0] == 'W' ? header.width : header.height) = side;
    } else if (tag.starts_with(kOldFormatTag)) {
      // It repeats the C tag, or in old files stands for it.
      if (tags.find(" C") == std::string::npos) {
        header.colourSpace = inLowerCase(tag.substr(kOldFormatTag.size()));
      }
    } else if (tag[0] == 'C') {
      header.colourSpace = value;
    } else if (tag == "Im") {
      header.scanTags += " I?";  // it stands for tags on each frame, which are not passed on
    } else if (tag[0] == 'F') {
      header.frameRate = value;
    } else if (tag == "XCOLORRANGE=FULL" || tag == "XCOLORRANGE=LIMITED") {
      header.fullRange = tag.ends_with("FULL");
    } else {
      (tag[0] == 'I' || tag[0] == 'A' ? header.scanTags : header.extensionTags) += " " + tag;
    }
  }
  if (header.width == 0 || header.height == 0) {
    return inputError(file, "the header has no {}", header.width == 0 ? "width (W)" : "height (H)");
  }
  FERRY_TRY(checkVideoSize(file, header.width, header.height));
  const std::optional<Y4mSampling> sampling = samplingOf(header.colourSpace);
  if (!sampling) {
    return inputError(file, "the format C{:.40} is not 420, 422, 444 or mono", header.colourSpace);
  }
  header.sampling = *sampling;
  return header;
}

}  // namespace

PixelAspect Y4mHeader::aspect() const {
  std::istringstream fields(scanTags.substr(std::min(scanTags.find(" A"), scanTags.size())));
  char letter = 0;
  char colon = 0;
  int across = 0;
  int down = 0;
  const bool known = fields >> letter >> across >> colon >> down && colon == ':' && across > 0 && down > 0;
  return known ? PixelAspect{static_cast<double>(across), static_cast<double>(down)} : PixelAspect{};
}

void Y4mHeader::setAspect(PixelAspect shape) {
  const std::size_t tag = scanTags.find(" A");
  if (tag == std::string::npos || shape.across == 0 || shape.down == 0) {
    return;
  }
  // Euclid's algorithm. Readers take ints, so a ratio that does not come down to them is rounded.
  double divisor = shape.across;
  for (double rest = shape.down; rest != 0;) {
    divisor = std::exchange(rest, std::fmod(divisor, rest));
  }
  divisor = std::max(divisor, std::max(shape.across, shape.down) / 1e9);
  scanTags.replace(tag, scanTags.find(' ', tag + 1) - tag,
                   fmt::format(" A{:.0f}:{:.0f}", std::ceil(shape.across / divisor), std::ceil(shape.down / divisor)));
}

bool Y4mHeader::saysInterlaced() const {
  return scanTags.find(" It") != std::string::npos || scanTags.find(" Ib") != std::string::npos;
}

void Y4mHeader::sayProgressive() {
  if (saysInterlaced()) {
    scanTags[scanTags.find(" I") + 2] = 'p';
  }
}

void Y4mHeader::turn(ferry::Orientation orientation) {
  if (orientation > ferry::Orientation::FlipHorizontal) {
    sayProgressive();
  }
  if (orientation >= ferry::Orientation::Transpose) {
    setAspect({aspect().down, aspect().across});
  }
}

std::vector<ferry::Layout2D> Y4mHeader::planes() const {
  const ferry::Layout2D luma{width * sampling.sampleBytes(), height};
  const ferry::Layout2D chroma{(width + sampling.chromaStepX - 1) / sampling.chromaStepX * sampling.sampleBytes(),
                               (height + sampling.chromaStepY - 1) / sampling.chromaStepY};
  return sampling.hasChroma ? std::vector{luma, chroma, chroma} : std::vector{luma};
}

std::size_t Y4mHeader::frameBytes() const {
  std::size_t bytes = 0;
  for (const ferry::Layout2D& plane : planes()) {
    bytes += plane.widthBytes * plane.height;
  }
  return bytes;
}

std::vector<ferry::Buffer2D> Y4mHeader::planesIn(ferry::Buffer<std::byte> frame) const {
  std::vector<ferry::Buffer2D> views;
  for (const ferry::Layout2D& layout : planes()) {
    views.push_back(ferry::pitched(frame, layout));
    frame = frame.createSubBuffer(layout.widthBytes * layout.height);
  }
  return views;
}

ferry::PotentialValue<Y4mReader> Y4mReader::open(const std::string& path) {
  FERRY_TRY_ASSIGN(InputFile file, InputFile::open(path));
  FERRY_TRY_ASSIGN(const std::string line, file.readLine(kMaxLineBytes));
  if (!line.starts_with(kSignature)) {
    return inputError(file.name(), "not a Y4M video: it {}",
                      line.empty() ? "is empty" : "does not start with YUV4MPEG2");
  }
  if (!line.ends_with('\n')) {
    return inputError(file.name(), "the header is {}", line.size() < kMaxLineBytes ? "truncated" : "over 64 KiB long");
  }
  FERRY_TRY_ASSIGN(Y4mHeader header, parseTags(line.substr(kSignature.size()), file.name()));
  // Checked now, so that a header cannot make the program allocate more than the file could fill.
  if (const std::optional<std::size_t> left = file.bytesLeft(); left && *left < header.frameBytes()) {
    return *left == 0 ? inputError(file.name(), "it has no frames")
                      : inputError(file.name(), "frame 1 is truncated: {}x{} needs {} bytes, and {} are left",
                                   header.width, header.height, header.frameBytes(), *left);
  }
  return Y4mReader(std::move(file), std::move(header));
}

std::optional<std::size_t> Y4mReader::framesLeft() const {
  const std::optional<std::size_t> bytes = file_.bytesLeft();
  return bytes ? std::optional(*bytes / (header_.frameBytes() + kFrameMark.size() + 1)) : std::nullopt;
}

ferry::PotentialValue<bool> Y4mReader::readFrame(std::span<std::byte> frame) {
  FERRY_TRY_ASSIGN(const std::string line, file_.readLine(kMaxLineBytes));
  if (line.empty()) {
    return framesRead_ > 0 ? ferry::PotentialValue(false) : inputError(name(), "it has no frames");
  }
  ++framesRead_;
  if (!kFrameMark.starts_with(line.substr(0, kFrameMark.size()))) {
    return inputError(name(), "frame {} does not start with FRAME: the file is damaged, or its header is wrong",
                      framesRead_);
  }
  FERRY_TRY_ASSIGN(const std::size_t count, line.ends_with('\n') ? file_.read(frame) : 0);
  if (count < frame.size()) {
    return inputError(name(), "frame {} is truncated: it has {} of {} bytes", framesRead_, count, frame.size());
  }
  return true;
}

ferry::Status writeY4mHeader(OutputFile& file, const Y4mHeader& header) {
  std::string line = fmt::format("{} W{} H{} F{}{} C{}{}", kSignature, header.width, header.height, header.frameRate,
                                 header.scanTags, header.colourSpace, header.extensionTags);
  if (header.fullRange) {
    line += *header.fullRange ? " XCOLORRANGE=FULL" : " XCOLORRANGE=LIMITED";
  }
  line += '\n';
  return file.write(std::as_bytes(std::span(line)));
}

ferry::Status writeY4mFrame(OutputFile& file, std::span<const std::byte> frame) {
  FERRY_TRY(file.write(std::as_bytes(std::span(std::string_view("FRAME\n")))));
  return file.write(frame);
}

}  // namespace tools
