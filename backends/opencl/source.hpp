#pragma once

#include <string>
#include <string_view>

#include <ferry/detail/kernel_call.hpp>

// The OpenCL C text of one kernel.
namespace ferry::inline FERRY_ABI::backend {

/// language.cl and images.cl.
extern const std::string_view kLanguage;
extern const std::string_view kImages;

std::string entryName(const detail::Kernel& kernel);

/// The language, the kernel's file, and an entry point whose parameters are the range's width and height and then:
/// for a pointer, or each of the `buffers` of a list, its buffer and offset; for a plane, those and its pitch, width
/// and height in elements; for a constant, nothing; and anything else as it is.
std::string programText(const detail::Kernel& kernel, std::size_t buffers);

}  // namespace ferry::inline FERRY_ABI::backend
