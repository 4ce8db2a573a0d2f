#pragma once

// The names of the stitchEm engine's status and GPU layers, on top of Ferry; see docs/porting.md. Include this in place
// of those headers of the engine.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ferry/copy.hpp>
#include <ferry/device.hpp>
#include <ferry/fill.hpp>
#include <ferry/frame_spec.hpp>
#include <ferry/owners.hpp>
#include <ferry/pool.hpp>

namespace VideoStitch {

using ferry::ErrType;
using ferry::getBufferPoolCurrentSize;
using ferry::getBufferPoolCurrentSizeByDevices;
using ferry::PotentialValue;
using ferry::Status;

/// Ferry's origins and the engine's own. Each constant is a ferry::Origin, and a variable converts from and to one.
class Origin {
 public:
  static constexpr auto Unspecified = ferry::Origin::Unspecified;
  static constexpr auto GPU = ferry::Origin::GPU;
  static constexpr auto Surface = ferry::Origin::Surface;
  static constexpr auto Input = ferry::Origin::Input;
  static constexpr auto Output = ferry::Origin::Output;
  static constexpr auto ExternalModule = ferry::Origin::ExternalModule;

  // Ferry's own stay below 128.
  static constexpr ferry::Origin AudioPipeline{128};
  static constexpr ferry::Origin AudioPipelineConfiguration{129};
  static constexpr ferry::Origin AudioPreProcessor{130};
  static constexpr ferry::Origin BlendingMaskAlgorithm{131};
  static constexpr ferry::Origin CalibrationAlgorithm{132};
  static constexpr ferry::Origin CropAlgorithm{133};
  static constexpr ferry::Origin EpipolarCurvesAlgorithm{134};
  static constexpr ferry::Origin ExposureAlgorithm{135};
  static constexpr ferry::Origin GeometryProcessingUtils{136};
  static constexpr ferry::Origin ImageFlow{137};
  static constexpr ferry::Origin ImageWarper{138};
  static constexpr ferry::Origin MaskInterpolationAlgorithm{139};
  static constexpr ferry::Origin MotionEstimationAlgorithm{140};
  static constexpr ferry::Origin PanoramaConfiguration{141};
  static constexpr ferry::Origin PhotometricCalibrationAlgorithm{142};
  static constexpr ferry::Origin PostProcessor{143};
  static constexpr ferry::Origin PreProcessor{144};
  static constexpr ferry::Origin ScoringAlgorithm{145};
  static constexpr ferry::Origin StabilizationAlgorithm{146};
  static constexpr ferry::Origin Stitcher{147};
  static constexpr ferry::Origin SynchronizationAlgorithm{148};

  constexpr Origin(ferry::Origin origin = Unspecified) : origin_(origin) {}
  constexpr operator ferry::Origin() const { return origin_; }

 private:
  ferry::Origin origin_;
};

/// Success, a failure with its Status, or another outcome that is neither. `Code` is an enum that has `Ok` and
/// `ErrorWithStatus`.
template <typename Code>
class Result {
 public:
  using StatusCode = Code;

  Result(Status status = {}) : code_(status.ok() ? Code::Ok : Code::ErrorWithStatus), status_(std::move(status)) {}
  static Result OK() { return {}; }
  static Result fromError(Status failure) { return failure; }
  template <Code Outcome>
    requires(Outcome != Code::Ok && Outcome != Code::ErrorWithStatus)
  static Result fromCode() {
    Result result;
    result.code_ = Outcome;
    return result;
  }

  bool ok() const { return code_ == Code::Ok; }
  Code getCode() const { return code_; }
  /// Success for every code but `ErrorWithStatus`.
  Status getStatus() const { return status_; }

 private:
  Code code_;
  Status status_;
};

template <typename T>
using DefaultDeleter = std::default_delete<T>;

/// The sole owner of an object, or the outcome that says why there is none. Unlike a PotentialValue it may be a success
/// without an object, and no access is checked.
template <typename T, typename Deleter = DefaultDeleter<T>, typename Outcome = Status>
class Potential {
 public:
  Potential(T* object, Deleter deleter = {}) : object_(object, std::move(deleter)) {}
  Potential(Outcome outcome) : outcome_(std::move(outcome)) {}
  Potential(ferry::Origin origin, ErrType type, std::string message, Status cause = {})
      : outcome_(Status(origin, type, std::move(message), std::move(cause))) {}

  bool ok() const { return outcome_.ok(); }
  const Outcome& status() const { return outcome_; }

  T* object() const { return object_.get(); }
  T* operator->() const { return object(); }
  /// Hands the object to the caller.
  T* release() { return object_.release(); }

 private:
  std::unique_ptr<T, Deleter> object_;
  Outcome outcome_;
};

/// Flags that combine with `|`, and convert to a HostAlloc. Every HostBuffer is pinned.
struct HostAllocFlags {
  bool writeOnly = false;

  constexpr HostAllocFlags operator|(HostAllocFlags other) const { return {writeOnly || other.writeOnly}; }
  constexpr operator ferry::HostAlloc() const {
    return writeOnly ? ferry::HostAlloc::WriteCombined : ferry::HostAlloc::Default;
  }
};

inline constexpr HostAllocFlags GPUHostAllocDefault{};
inline constexpr HostAllocFlags GPUHostAllocPinned{};
inline constexpr HostAllocFlags GPUHostAllocHostWriteOnly{.writeOnly = true};

/// A frame as the engine means it: its YV12 has U first, and its YUV is BT.601 of limited range. `Format` is the
/// engine's own PixelFormat, which this header leaves where it is.
template <typename Format>
PotentialValue<ferry::FrameSpec> frameSpecOf(Format format, std::size_t width, std::size_t height) {
  using To = ferry::PixelFormat;
  const std::pair<Format, To> equals[] = {
      {Format::RGBA, To::RGBA},
      {Format::RGB, To::RGB},
      {Format::BGR, To::BGR},
      {Format::BGRU, To::BGR0},
      {Format::UYVY, To::UYVY},
      {Format::YUY2, To::YUY2},
      {Format::YUV422P10, To::I422P10},
      {Format::YV12, To::I420},
      {Format::NV12, To::NV12},
      {Format::Grayscale, To::Gray8},
      {Format::Grayscale16, To::Gray16},
      {Format::F32_C1, To::GrayF32},
      {Format::Bayer_RGGB, To::BayerRGGB},
      {Format::Bayer_BGGR, To::BayerBGGR},
      {Format::Bayer_GRBG, To::BayerGRBG},
      {Format::Bayer_GBRG, To::BayerGBRG},
  };
  for (const auto& [theirs, ours] : equals) {
    if (theirs == format) {
      return ferry::FrameSpec{ours, width, height, {.matrix = ferry::ColourMatrix::BT601}};
    }
  }
  return Status(Origin::GPU, ErrType::UnsupportedAction,
                "frameSpecOf: Ferry has no equal of pixel format " + std::to_string(static_cast<int>(format)));
}

namespace GPU {

using ferry::Buffer;
using ferry::Buffer2D;
using ferry::CubemapSurface;
using ferry::Event;
using ferry::HostBuffer;
using ferry::Stream;
using ferry::Surface;
using ferry::UniqueBuffer;
using ferry::UniqueStream;

using ferry::memcpy2DAsync;
using ferry::memcpyAsync;
using ferry::memcpyBlocking;
using ferry::memcpyCubemapAsync;
using ferry::memsetToZeroAsync;
using ferry::memsetToZeroBlocking;
using ferry::setDefaultBackendDevice;
using ferry::useDefaultBackendDevice;

template <typename T>
class PotentialUniqueBuffer : public PotentialValue<UniqueBuffer<T>> {
  using Base = PotentialValue<UniqueBuffer<T>>;

 public:
  using Base::Base;
  PotentialUniqueBuffer(Base&& outcome) : Base(std::move(outcome)) {}

  /// Hands the buffer, and the duty to release it, to the caller. For a failure it aborts, as `value` does.
  [[nodiscard]] Buffer<T> releaseOwnership() { return this->ref().releaseOwnership(); }
};

template <typename T>
PotentialUniqueBuffer<T> uniqueBuffer(std::size_t numElements, std::string_view name) {
  return ferry::uniqueBuffer<T>(numElements, name);
}

/// Unlike ferry::SharedBuffer it starts empty and is allocated later, which all its copies then see.
template <typename T>
class SharedBuffer {
 public:
  SharedBuffer() = default;
  // It has no move, so that `owner_` is never null.
  SharedBuffer(const SharedBuffer&) = default;
  SharedBuffer& operator=(const SharedBuffer&) = default;

  /// Fails if it already holds memory. No other thread may be using a copy.
  Status alloc(std::size_t numElements, std::string_view name) { return owner_->alloc(numElements, name); }

  Buffer<T> borrow() const { return owner_->borrow(); }
  Buffer<const T> borrow_const() const { return borrow(); }
  explicit operator bool() const { return borrow().byteSize() > 0; }

 private:
  std::shared_ptr<UniqueBuffer<T>> owner_ = std::make_shared<UniqueBuffer<T>>();
};

/// It succeeds before `setDefaultBackendDevice` too, since Ferry always has a default.
inline Status getDefaultBackendDevice(int* device) {
  if (device == nullptr) {
    return {Origin::GPU, ErrType::InvalidConfiguration, "getDefaultBackendDevice: the pointer is null"};
  }
  FERRY_TRY_ASSIGN(*device, ferry::Device{}.index());
  return Status::OK();
}

/// The live bytes of Ferry's allocations: on all devices together, and on each.
inline PotentialValue<std::size_t> getMemoryUsage() { return getBufferPoolCurrentSize(); }
inline PotentialValue<std::vector<std::size_t>> getMemoryUsageByDevices() {
  return getBufferPoolCurrentSizeByDevices();
}

}  // namespace GPU
}  // namespace VideoStitch

// Each returns from the calling function on a failure. They are blocks, as the engine's are, so the semicolon after one
// may be left out. A message is evaluated only on a failure.
#define FERRY_DETAIL_FAIL(call, ...)                                                                \
  {                                                                                                 \
    if (const ::ferry::Status ferryFailure = ::ferry::detail::statusOf(call); !ferryFailure.ok()) { \
      return ::ferry::Status(__VA_ARGS__);                                                          \
    }                                                                                               \
  }
#define FAIL_RETURN(...) FERRY_DETAIL_FAIL((__VA_ARGS__), ferryFailure)
/// With the call's failure as the cause.
#define FAIL_CAUSE(call, origin, type, message) FERRY_DETAIL_FAIL(call, origin, type, message, ferryFailure)
/// The same with the cause's origin and type.
#define FAIL_MSG(call, message) FAIL_CAUSE(call, ferryFailure.getOrigin(), ferryFailure.getType(), message)
/// It fails if the condition is false.
#define FAIL_CONDITION(condition, origin, type, message) \
  {                                                      \
    if (!(condition)) {                                  \
      return ::ferry::Status(origin, type, message);     \
    }                                                    \
  }

#define PROPAGATE_FAILURE_STATUS FAIL_RETURN
#define PROPAGATE_FAILURE_CAUSE FAIL_CAUSE
#define PROPAGATE_FAILURE_MSG FAIL_MSG
#define PROPAGATE_FAILURE_CONDITION FAIL_CONDITION
