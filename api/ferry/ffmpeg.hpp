#pragma once

// FFmpeg's frames as Ferry's, and back; see docs/ffmpeg.md. It is all inline, so it fits whichever FFmpeg from 5.1 on
// the application links.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ferry/backend/ffmpeg.hpp>
#include <ferry/ffmpeg/tags.hpp>
#include <ferry/imported_frame.hpp>

namespace ferry::inline FERRY_ABI::ffmpeg {

/// For a decoder's `hw_device_ctx`: CUDA on that device, whether Ferry or FFmpeg started first. On other backends it is
/// an UnsupportedAction.
inline PotentialValue<UniqueAVBuffer> createHardwareDevice(Device device = {}) { return detail::createDevice(device); }

/// For an encoder's `hw_frames_ctx`, and for OutgoingFrame: a pool of CUDA frames of that format and size.
inline PotentialValue<UniqueAVBuffer> createHardwareFrames(const UniqueAVBuffer& device, const FrameSpec& spec) {
  FERRY_TRY_ASSIGN(const AVPixelFormat format, toAVPixelFormat(spec.format));
  if (!device) {
    return detail::refusal("createHardwareFrames: the device is null");
  }
  UniqueAVBuffer frames(av_hwframe_ctx_alloc(device.get()));
  FERRY_TRY(checkAllocated(frames.get(), "av_hwframe_ctx_alloc"));
  auto& pool = *reinterpret_cast<AVHWFramesContext*>(frames->data);
  pool.format = AV_PIX_FMT_CUDA;
  pool.sw_format = format;
  pool.width = static_cast<int>(spec.width);
  pool.height = static_cast<int>(spec.height);
  FERRY_TRY(check(av_hwframe_ctx_init(frames.get()), "CUDA frames of " + std::string(describe(spec.format).name)));
  return frames;
}

namespace detail {

/// Calls `order(Stream)` with FFmpeg's stream for a frame in CUDA memory.
template <typename Order>
Status orderWith(const AVFrame& frame, Stream stream, const Order& order) {
  if (frame.format != AV_PIX_FMT_CUDA || frame.hw_frames_ctx == nullptr) {
    return refusal("the AVFrame is in the memory of " +
                       std::string(av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format))) +
                       ", which Ferry cannot reach; call av_hwframe_transfer_data",
                   ErrType::UnsupportedAction);
  }
  FERRY_TRY_ASSIGN(const Device device, stream.device());
  return withStreamOf(*reinterpret_cast<AVHWFramesContext*>(frame.hw_frames_ctx->data)->device_ctx, device, order);
}

}  // namespace detail

/// An AVFrame as a frame. It converts to a ConstFrame.
class IncomingFrame : public ImportedFrame {
 public:
  IncomingFrame() = default;
  IncomingFrame(ImportedFrame frame, const FrameFacts& facts) : ImportedFrame(std::move(frame)), facts_(facts) {}

  const FrameFacts& facts() const { return facts_; }

 private:
  FrameFacts facts_;
};

/// With no copy, from host or CUDA memory. It takes a reference of its own, which lasts until the result is dropped and
/// the work queued by then is done, so the caller may unref at once. Later work on the stream waits for the decoder's.
/// It is writable if the AVFrame was.
inline PotentialValue<IncomingFrame> fromAVFrame(const AVFrame* frame, Stream stream,
                                                 std::string_view name = "AVFrame") {
  if (frame == nullptr || frame->format == AV_PIX_FMT_NONE) {
    return detail::refusal("fromAVFrame: the AVFrame is null, or holds no picture");
  }
  const AVPixFmtDescriptor* const format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  const bool isHardware = format != nullptr && (format->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0;
  if (isHardware) {
    FERRY_TRY(detail::orderWith(*frame, stream, [&](Stream decoder) { return stream.synchronizeOnStream(decoder); }));
  }
  FERRY_TRY_ASSIGN(const Description description, describeFrame(*frame));
  FERRY_TRY_ASSIGN(const Device device, stream.device());
  if (frame->data[0] == nullptr) {
    return detail::refusal("fromAVFrame: the AVFrame has no memory");
  }
  const bool writable = av_frame_is_writable(const_cast<AVFrame*>(frame)) != 0;
  UniqueAVFrame reference(av_frame_clone(frame));
  FERRY_TRY(checkAllocated(reference.get(), "av_frame_clone"));
  ForeignFrame foreign{.spec = description.spec,
                       .residence = isHardware ? Residence::Device : Residence::Host,
                       .writable = writable,
                       .cropLeft = frame->crop_left,
                       .cropTop = frame->crop_top,
                       // Before FFmpeg 6 a frame holds one of NVDEC's few surfaces, and decoding fails without one.
                       .maxHeld = isHardware && LIBAVCODEC_VERSION_MAJOR < 60 ? 2 : kMaxHeldFrames};
  for (std::size_t plane = 0; plane < kMaxPlanes; ++plane) {
    foreign.planes[plane] = {reference->data[plane], reference->linesize[plane]};
  }
  foreign.owner = std::move(reference);
  FERRY_TRY_ASSIGN(ImportedFrame imported, ImportedFrame::create(std::move(foreign), name, device));
  return IncomingFrame(std::move(imported), description.facts);
}

/// An AVFrame for an encoder, which Ferry's operations write in place.
class OutgoingFrame {
 public:
  /// In page-locked host memory from Ferry's pool or, with `hardwareFrames`, in CUDA memory from that pool. Its
  /// contents are unspecified.
  static PotentialValue<OutgoingFrame> allocate(const FrameSpec& spec, Stream stream,
                                                AVBufferRef* hardwareFrames = nullptr) {
    FERRY_TRY_ASSIGN(const AVPixelFormat format, toAVPixelFormat(spec.format));
    if (spec.width == 0 || spec.height == 0 || spec.width > kMaxFrameSide || spec.height > kMaxFrameSide) {
      return detail::refusal("an AVFrame cannot be " + std::to_string(spec.width) + "x" + std::to_string(spec.height));
    }
    OutgoingFrame result;
    result.theirs_.reset(av_frame_alloc());
    FERRY_TRY(checkAllocated(result.theirs_.get(), "av_frame_alloc"));
    result.theirs_->format = format;
    FERRY_TRY(hardwareFrames != nullptr ? result.allocateIn(*hardwareFrames, spec, stream)
                                        : result.allocatePinned(spec));
    setSizeAndTags(*result.theirs_, spec);
    return result;
  }

  const Frame& view() const { return view_; }
  operator Frame() const { return view_; }

  /// Gives the AVFrame, after the stream's work so far: for host memory the caller waits, and for CUDA memory FFmpeg's
  /// stream does. The memory goes back to its pool when the last reference is dropped. After a failure the call may be
  /// made again.
  PotentialValue<UniqueAVFrame> finish(Stream stream) {
    if (!theirs_) {
      return detail::refusal("OutgoingFrame::finish: it was never allocated, or is finished already");
    }
    const auto beforeEncoder = [&](Stream encoder) { return encoder.synchronizeOnStream(stream); };
    FERRY_TRY(theirs_->hw_frames_ctx != nullptr ? detail::orderWith(*theirs_, stream, beforeEncoder)
                                                : stream.synchronize());
    view_ = {};
    onDevice_ = {};
    return std::move(theirs_);
  }

 private:
  Status allocatePinned(const FrameSpec& spec) {
    // FFmpeg's vector code needs aligned rows, and reads a little past the last.
    constexpr std::size_t kAlignment = 64;
    std::vector<PlanePlace> places;
    std::size_t bytes = 0;
    for (std::size_t plane = 0; plane < describe(spec.format).planeCount(); ++plane) {
      const Layout2D rows = spec.planeLayout(plane);
      places.push_back({bytes, (rows.widthBytes + kAlignment - 1) / kAlignment * kAlignment});
      bytes += places.back().pitchBytes * rows.height + kAlignment;
    }
    using Memory = UniqueHostBuffer<std::uint8_t>;
    auto memory = std::make_unique<Memory>();
    FERRY_TRY(memory->alloc(bytes, "AVFrame"));
    FERRY_TRY_ASSIGN(view_, Frame::wrap(spec, *memory, places));
    std::uint8_t* const start = memory->borrow().hostPtr();
    const auto release = [](void* owner, std::uint8_t* /*start*/) { delete static_cast<Memory*>(owner); };
    theirs_->buf[0] = av_buffer_create(start, bytes, release, memory.get(), 0);
    FERRY_TRY(checkAllocated(theirs_->buf[0], "av_buffer_create"));
    static_cast<void>(memory.release());  // NOLINT(bugprone-unused-return-value): FFmpeg has it now.
    for (std::size_t plane = 0; plane < places.size(); ++plane) {
      theirs_->data[plane] = start + places[plane].offsetBytes;
      theirs_->linesize[plane] = static_cast<int>(places[plane].pitchBytes);
    }
    return Status::OK();
  }

  Status allocateIn(AVBufferRef& hardwareFrames, const FrameSpec& spec, Stream stream) {
    FERRY_TRY(check(av_hwframe_get_buffer(&hardwareFrames, theirs_.get(), 0), "av_hwframe_get_buffer"));
    FERRY_TRY_ASSIGN(onDevice_, fromAVFrame(theirs_.get(), stream));
    const FrameSpec& pooled = onDevice_.spec();
    if (pooled.format != spec.format || pooled.width != spec.width || pooled.height != spec.height) {
      return detail::refusal("the hardware frames are " + std::to_string(pooled.width) + "x" +
                             std::to_string(pooled.height) + " " + std::string(describe(pooled.format).name) +
                             ", and the spec is not");
    }
    FERRY_TRY_ASSIGN(const Frame writable, onDevice_.writableView());
    view_ = writable.tagged(spec.colour);
    return Status::OK();
  }

  UniqueAVFrame theirs_;
  IncomingFrame onDevice_;
  Frame view_;
};

/// A copy of any frame as an AVFrame; see OutgoingFrame, which spares the copy.
inline PotentialValue<UniqueAVFrame> toAVFrame(const ConstFrame& src, Stream stream,
                                               AVBufferRef* hardwareFrames = nullptr) {
  FERRY_TRY_ASSIGN(OutgoingFrame frame, OutgoingFrame::allocate(src.spec(), stream, hardwareFrames));
  FERRY_TRY(memcpyAsync(frame.view(), src, stream));
  return frame.finish(stream);
}

}  // namespace ferry::inline FERRY_ABI::ffmpeg
