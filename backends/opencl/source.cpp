#include "source.hpp"

#include <fmt/core.h>

#include <ferry/backend/kernel_code.hpp>

#include "launch/kernel_names.hpp"

namespace ferry::backend {
namespace {

using detail::ParameterKind;

std::string typeName(const detail::ValueType& type) {
  if (type.scalar == nullptr) {
    return std::string(detail::nameIn(type.decoratedName));
  }
  return type.lanes == 1 ? type.scalar : fmt::format("{}{}", type.scalar, type.lanes);
}

/// One of the kernel's parameters: what the entry point declares for it, and what it passes on.
struct Binding {
  std::string declared;
  std::string passed;
};

Binding bindingOf(const detail::Parameter& parameter, std::string_view name) {
  const char* const constness = parameter.written ? "" : "const ";
  const std::string buffer = fmt::format(", __global {0}uchar* {1}, ulong {1}_offset", constness, name);
  const std::string pointer = fmt::format("(__global {0}void*)({1} + {1}_offset)", constness, name);
  switch (parameter.kind) {
    case ParameterKind::Constant:
      return {"", std::to_string(parameter.constant)};
    case ParameterKind::Value:
      return {fmt::format(", {} {}", typeName(parameter.type), name), std::string(name)};
    case ParameterKind::Pointer:
      return {buffer, pointer};
    case ParameterKind::Plane:
      return {fmt::format("{0}, long {1}_pitch, int {1}_width, int {1}_height", buffer, name),
              fmt::format("({0}Plane_{1}){{{2}, {3}_pitch, {3}_width, {3}_height}}", parameter.written ? "" : "Const",
                          typeName(parameter.type), pointer, name)};
    default:
      return {fmt::format(", {} {}", parameter.written ? "SurfaceOut" : "SurfaceIn", name), std::string(name)};
  }
}

}  // namespace

std::string entryName(const detail::Kernel& kernel) {
  return fmt::format("ferry_entry_{}", detail::nameIn(kernel.decoratedName));
}

std::string programText(const detail::Kernel& kernel) {
  Binding all;
  for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
    const Binding binding = bindingOf(kernel.parameters[index], fmt::format("ferry_{}", index));
    all.declared += binding.declared;
    all.passed += ", " + binding.passed;
  }
  return fmt::format(R"(#line 1 "language.cl"
{}
#line 1 "images.cl"
{}
{}
#line 1 "entry point"
__kernel void {}(uint ferry_width, uint ferry_height{}) {{
  const uint ferry_x = (uint)get_global_id(0), ferry_y = (uint)get_global_id(1);
  if (ferry_x < ferry_width && ferry_y < ferry_height) {{
    {}((Item){{(int)ferry_x, (int)ferry_y, (int)get_global_id(2)}}{});
  }}
}}
)",
                     kLanguage, kImages, kernel.code->source, entryName(kernel), all.declared,
                     detail::nameIn(kernel.decoratedName), all.passed);
}

}  // namespace ferry::backend
