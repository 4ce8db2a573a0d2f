#include "source.hpp"

#include <fmt/core.h>

#include <sstream>

#include <ferry/backend/kernel_code.hpp>

#include "base/arithmetic.hpp"
#include "base/kernel_names.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

using detail::ParameterKind;

/// C++ knows `typedef struct Tag {...} Name;` by its tag, which in C needs the keyword.
std::string structName(std::string_view name, std::string_view source) {
  std::istringstream words{std::string(source)};
  for (std::string previous, word; words >> word; previous = word) {
    if (previous == "struct" && word.substr(0, word.find('{')) == name) {
      return "struct " + std::string(name);
    }
  }
  return std::string(name);
}

std::string typeName(const detail::ValueType& type, std::string_view source = {}) {
  if (type.scalar == nullptr) {
    return structName(detail::nameIn(type.decoratedName), source);
  }
  return type.lanes == 1 ? type.scalar : fmt::format("{}{}", type.scalar, type.lanes);
}

/// One of the kernel's parameters: what the entry point declares for it, and what it passes on.
struct Binding {
  std::string declared;
  std::string passed;
};

/// The pattern once for each buffer of a list, with {0} as its index.
std::string forEachBuffer(std::size_t buffers, const std::string& pattern, std::string_view separator = ", ") {
  std::string text;
  for (std::size_t index = 0; index < buffers; ++index) {
    text += fmt::format("{}{}", index > 0 ? separator : "", fmt::format(fmt::runtime(pattern), index));
  }
  return text;
}

/// A kernel can be given a buffer only as a parameter of its own, so a list is that many parameters.
std::string bufferListLanguage(std::size_t buffers) {
  return fmt::format(R"(#define FERRY_BUFFERS(name) {}
#define bufferAt(name, index) ferry_bufferAt(index, {})
FERRY_FUNCTION __global const uchar* ferry_bufferAt(int index, FERRY_BUFFERS(list)) {{
  switch (index) {{ default: {} }}
}})",
                     forEachBuffer(buffers, "__global const uchar* name##_{0}, ulong name##_{0}_offset"),
                     forEachBuffer(buffers, "name##_{0}, name##_{0}_offset"),
                     forEachBuffer(buffers, "case {0}: return list_{0} + list_{0}_offset;", " "));
}

Binding bindingOf(const detail::Parameter& parameter, std::string_view name, std::string_view source,
                  std::size_t buffers) {
  const char* const constness = parameter.written ? "" : "const ";
  const std::string buffer = fmt::format(", __global {0}uchar* {1}, ulong {1}_offset", constness, name);
  const std::string pointer = fmt::format("(__global {0}void*)({1} + {1}_offset)", constness, name);
  switch (parameter.kind) {
    case ParameterKind::Constant:
      return {"", std::to_string(parameter.constant)};
    case ParameterKind::GroupMemory:
      return {"", "(GroupMemory){ferry_shared}"};
    case ParameterKind::Value:
      return {fmt::format(", {} {}", typeName(parameter.type, source), name), std::string(name)};
    case ParameterKind::Frame:
      return {fmt::format(", FrameShape {}", name),
              fmt::format("(Frame{}){{{}", parameter.written ? "Out" : "In", name)};
    case ParameterKind::Pointer:
      return {buffer, pointer};
    case ParameterKind::BufferList:
      return {fmt::format(", FERRY_BUFFERS({})", name),
              forEachBuffer(buffers, fmt::format("{0}_{{0}}, {0}_{{0}}_offset", name))};
    case ParameterKind::Plane:
      return {fmt::format("{0}, long {1}_pitch, int {1}_width, int {1}_height", buffer, name),
              fmt::format("({0}Plane_{1}){{{2}, {3}_pitch, {3}_width, {3}_height}}", parameter.written ? "" : "Const",
                          typeName(parameter.type), pointer, name)};
    default:
      return {fmt::format(", {} {}", parameter.written ? "SurfaceOut" : "SurfaceIn", name), std::string(name)};
  }
}

/// What the entry point does before it calls the kernel, and the parameters that Ferry gives the kernel.
Binding openingOf(const detail::Kernel& kernel) {
  if (kernel.runsInPhases) {
    constexpr std::size_t kChunkBytes = 16;
    const std::size_t chunks = detail::divideRoundingUp(kernel.groupMemoryBytes, kChunkBytes);
    Binding opening{fmt::format("__local ulong ferry_scratch[{}];", kMaxGroupItems), "ferry_groupOf(ferry_scratch)"};
    if (chunks > 0) {
      opening.declared += fmt::format(" __local uint4 ferry_shared[{}];", chunks);
      opening.passed += ", (__local void*)ferry_shared";
    }
    return opening;
  }
  return {kernel.takesGroupChunks() ? fmt::format("__local uint4 ferry_shared[{}];", kernel.parameters.back().constant)
                                    : "if (ferry_x >= ferry_width || ferry_y >= ferry_height) return;",
          "(Item){(int)ferry_x, (int)ferry_y, (int)get_global_id(2)}"};
}

}  // namespace

std::string entryName(const detail::Kernel& kernel) {
  return fmt::format("ferry_entry_{}", detail::nameIn(kernel.decoratedName));
}

std::string programText(const detail::Kernel& kernel, std::size_t buffers) {
  Binding all;
  for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
    const Binding binding =
        bindingOf(kernel.parameters[index], fmt::format("ferry_{}", index), kernel.code->source, buffers);
    all.declared += binding.declared;
    all.passed += ", " + binding.passed;
    const bool endsFrame = index >= detail::kFramePointers &&
                           kernel.parameters[index - detail::kFramePointers].kind == ParameterKind::Frame;
    all.passed += endsFrame ? "}" : "";
  }
  const Binding opening = openingOf(kernel);
  return fmt::format(R"(#line 1 "language.cl"
{}
{}
#line 1 "images.cl"
{}
{}
#line 1 "entry point"
__kernel void {}(uint ferry_width, uint ferry_height{}) {{
  const uint ferry_x = (uint)get_global_id(0), ferry_y = (uint)get_global_id(1);
  {}
  {}({}{});
}}
)",
                     kLanguage, bufferListLanguage(buffers), kImages, kernel.code->source, entryName(kernel),
                     all.declared, opening.declared, detail::nameIn(kernel.decoratedName), opening.passed, all.passed);
}

}  // namespace ferry::inline FERRY_ABI::backend
