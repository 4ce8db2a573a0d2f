#pragma once

#include <string>
#include <string_view>

#include <ferry/detail/kernel_call.hpp>

// The OpenCL C text of one kernel.
namespace ferry::inline FERRY_ABI::backend {

/// language.cl, images.cl and no_images.cl.
extern const std::string_view kLanguage;
extern const std::string_view kImages;
extern const std::string_view kNoImages;

/// Every argument costs time at a launch, so a kernel with a list of buffers is also built for a short list.
inline constexpr std::size_t kFewListedBuffers = 2;
/// Of each value that is packed into a buffer.
inline constexpr std::size_t kPackedAlignment = 16;

/// How a kernel is built for one device and one kind of launch.
struct ProgramForm {
  /// kFewListedBuffers or kMaxListedBuffers.
  std::size_t buffers = kFewListedBuffers;
  /// See turns.kernel.h.
  bool runsAlone = false;
  bool hasImages = true;
  /// For a device that takes too few bytes of arguments: all but the memory objects lie in one more buffer.
  bool packsValues = false;
};

/// Whether the kernel includes turns.kernel.h.
bool canRunAlone(const detail::Kernel& kernel);

/// What its arguments take unless they are packed, or a little more.
std::size_t argumentBytesOf(const detail::Kernel& kernel, std::size_t buffers);

std::string entryName(const detail::Kernel& kernel);

/// The language, the kernel's file, and an entry point whose parameters are the range's width and height, the group's
/// if it runs alone, and then: for a pointer, or each buffer of a list, its buffer and offset; for a plane, those and
/// its pitch, width and height in elements; for a constant, nothing; and anything else as it is.
std::string programText(const detail::Kernel& kernel, const ProgramForm& form);

}  // namespace ferry::inline FERRY_ABI::backend
