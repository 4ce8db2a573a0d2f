// For programs that are built without FFmpeg.

#include "io/container.hpp"
#include "io/encoder.hpp"
#include "io/errors.hpp"

// NOLINTBEGIN(readability-convert-member-functions-to-static): they are the members of io/ffmpeg.
namespace tools {
namespace {

ferry::Status withoutFfmpeg(std::string_view path = "FFmpeg") { return inputError(path, "{}", unsupportedContainer()); }

}  // namespace

bool hasFfmpeg() { return false; }

ferry::PotentialValue<Decoder> Decoder::open(const std::string& path) { return withoutFfmpeg(path); }

ferry::PotentialValue<std::optional<DecodedFrame>> Decoder::next(ferry::Stream /*stream*/) { return withoutFfmpeg(); }

ferry::PotentialValue<Encoding> Encoder::plan(const std::string& path, const EncoderChoice& /*choice*/,
                                              ferry::PixelFormat /*source*/,
                                              std::optional<ferry::PixelFormat> /*wanted*/) {
  return withoutFfmpeg(path);
}

ferry::PotentialValue<Encoder> Encoder::create(std::FILE* /*file*/, const std::string& path,
                                               const Encoding& /*encoding*/, const ferry::FrameSpec& /*spec*/,
                                               const Y4mHeader& /*tags*/, Decoder* /*source*/) {
  return withoutFfmpeg(path);
}

ferry::Status Encoder::writeFrame(const ferry::ConstFrame& /*frame*/, std::optional<Showing> /*time*/) {
  return withoutFfmpeg();
}

ferry::Status Encoder::finish() { return withoutFfmpeg(); }

}  // namespace tools
// NOLINTEND(readability-convert-member-functions-to-static)
