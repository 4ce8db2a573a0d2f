#include "context.hpp"

#include <array>
#include <atomic>
#include <mutex>

#include "base/errors.hpp"
#include "base/host/threads.hpp"
#include "device.hpp"
#include "extensions.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

class ContextSlot {
 public:
  explicit ContextSlot(int device) : device_(device) {}

  const Context* peek() const { return context_; }

  /// The first call decides: it takes `wanted`, or if that is null makes a context.
  PotentialValue<const Context*> open(cl_context wanted) {
    const std::lock_guard lock(mutex_);
    if (peek() == nullptr) {
      const detail::ThreadStartScope driverStartsThreads;
      auto context = std::make_unique<Context>();
      FERRY_TRY_ASSIGN(context->native, wanted != nullptr ? retain(wanted) : make());
      FERRY_TRY_ASSIGN(context->housekeeping,
                       FERRY_CL_CREATE(clCreateCommandQueue, context->native.get(), idOf(device_), 0U));
      if (detail::deviceInfo(device_).limits.maxSurfaceWidth > 0) {
        context->imageFormats = imageFormatsIn(context->native.get());
        context->unreadImage = placeholderIn(context->native.get());
        context->unwrittenImage = placeholderIn(context->native.get());
      }
      if (extensionsOf(device_).endsAtExit) {
        expectDriverToEndAtExit();
      }
      context_ = context.release();
    }
    return peek();
  }

 private:
  static PotentialValue<Owned<cl_context>> retain(cl_context context) {
    FERRY_TRY(FERRY_CL(clRetainContext, context));
    return Owned<cl_context>(context);
  }

  PotentialValue<Owned<cl_context>> make() const {
    cl_device_id id = idOf(device_);
    auto* const platform = queryDevice<cl_platform_id>(id, CL_DEVICE_PLATFORM);
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(platform), 0};
    return FERRY_CL_CREATE(clCreateContext, properties.data(), 1U, &id, nullptr, nullptr);
  }

  static Owned<cl_mem> placeholderIn(cl_context context) {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc description = describeImage(1, 1);
    return Owned<cl_mem>(clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr));
  }

  std::vector<cl_image_format> imageFormatsIn(cl_context context) const {
    auto formats = queryList<cl_image_format>(clGetSupportedImageFormats, context, cl_mem_flags{CL_MEM_READ_WRITE},
                                              cl_mem_object_type{CL_MEM_OBJECT_IMAGE2D});
    // PoCL lists single halves, but its kernels read and write them wrongly (seen in versions 3 and 5).
    if (extensionsOf(device_).isPocl) {
      std::erase_if(formats, [](cl_image_format format) {
        return format.image_channel_order == CL_R && format.image_channel_data_type == CL_HALF_FLOAT;
      });
    }
    return formats;
  }

  int device_;
  std::mutex mutex_;
  std::atomic<const Context*> context_ = nullptr;
};

ContextSlot& slotOf(int device) { return detail::perDevice<ContextSlot>(device); }

}  // namespace

PotentialValue<const Context*> contextOf(int device) {
  const Context* context = slotOf(device).peek();
  return context != nullptr ? context : slotOf(device).open(nullptr);
}

Status useContext(int device, cl_context context) {
  FERRY_TRY_ASSIGN(const Context* const opened, slotOf(device).open(context));
  if (opened->native.get() != context) {
    return detail::invalid("device {} already has a context; adopt yours before anything else uses the device", device);
  }
  return Status::OK();
}

PotentialValue<int> deviceInContext(cl_context context, Device preferred) {
  FERRY_TRY_ASSIGN(const int first, preferred.index());
  for (int step = 0; step < detail::deviceCount(); ++step) {
    const int device = (first + step) % detail::deviceCount();
    if (const Context* known = slotOf(device).peek(); known != nullptr && known->native.get() == context) {
      return device;
    }
  }
  return detail::invalid("it belongs to a context that Ferry does not use; see adoptContext and nativeContext");
}

}  // namespace ferry::inline FERRY_ABI::backend
