#pragma once

#include "driver.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// What Ferry keeps for a device that is in use. It is never destroyed.
struct Context {
  Owned<cl_context> native;
  /// For the commands of allocation, which must not wait behind a stream's work.
  Owned<cl_command_queue> housekeeping;
  std::vector<cl_image_format> imageFormats;
  /// For the image arguments that Ferry's own kernels leave out, since OpenCL takes no null there.
  Owned<cl_mem> unreadImage;
  Owned<cl_mem> unwrittenImage;
};

/// Made on first use, unless one was adopted before.
PotentialValue<const Context*> contextOf(int device);

/// Makes the application's context the device's. Fails if the device already has another.
Status useContext(int device, cl_context context);

/// A device whose context this is: the preferred one if that is among them.
PotentialValue<int> deviceInContext(cl_context context, Device preferred);

}  // namespace ferry::inline FERRY_ABI::backend
