extern "C" {
#include <libavutil/log.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include "backends/plane_pointers.hpp"
#include "peers.hpp"

namespace ferry::bench {
namespace {

AVPixelFormat ffmpegFormatOf(const Frame& frame) {
  return av_get_pix_fmt(std::string(describe(frame.format()).name).c_str());
}

}  // namespace

/// With its fastest flags: the nearest chroma, and no accurate rounding.
void addSwscaleConversion(Workload& workload, const Frame& dst, const Frame& src) {
  const AVPixelFormat from = ffmpegFormatOf(src);
  const AVPixelFormat to = ffmpegFormatOf(dst);
  if (sws_isSupportedInput(from) == 0 || sws_isSupportedOutput(to) == 0) {
    return;
  }
  av_log_set_level(AV_LOG_ERROR);
  const auto width = static_cast<int>(dst.width());
  const auto height = static_cast<int>(dst.height());
  // One workload is timed at a time, and its calls share this.
  static SwsContext* context = nullptr;
  if (workload.peer.calls.empty()) {
    sws_freeContext(context);
    context = sws_getContext(width, height, from, width, height, to, SWS_POINT, nullptr, nullptr, nullptr);
  }
  if (context != nullptr) {
    workload.peer.name = "swscale";
    workload.peer.calls.emplace_back([=, in = PlanePointers(src), out = PlanePointers(dst)] {
      sws_scale(context, in.starts.data(), in.pitches.data(), 0, height, out.starts.data(), out.pitches.data());
    });
  }
}

}  // namespace ferry::bench
