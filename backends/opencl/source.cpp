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

/// An entry point's parameters, in order. Those that are packed become constants at its start.
class EntryParameters {
 public:
  explicit EntryParameters(bool packs) : packs_(packs) {}

  void addObject(std::string_view type, std::string_view name) { declared_ += fmt::format(", {} {}", type, name); }

  void addValue(std::string_view type, std::string_view name, std::size_t bytes) {
    if (!packs_) {
      addObject(type, name);
      return;
    }
    unpacking_ += fmt::format("const {0} {1} = *(__global const {0}*)(ferry_values + {2}); ", type, name, packedBytes_);
    packedBytes_ += detail::roundUp(bytes, kPackedAlignment);
  }

  /// Gives the address.
  std::string addBuffer(std::string_view name, bool written) {
    const char* const constness = written ? "" : "const ";
    addObject(fmt::format("__global {}uchar*", constness), name);
    addValue("ulong", fmt::format("{}_offset", name), sizeof(std::uint64_t));
    return fmt::format("(__global {0}void*)({1} + {1}_offset)", constness, name);
  }

  std::string declared() const {
    return (declared_ + (packs_ ? ", __global const uchar* ferry_values" : "")).substr(2);
  }
  const std::string& unpacking() const { return unpacking_; }

 private:
  bool packs_;
  std::string declared_;
  std::string unpacking_;
  std::size_t packedBytes_ = 0;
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

/// Gives what the entry point passes on for one of the kernel's parameters.
std::string passedFor(EntryParameters& entry, const detail::Parameter& parameter, const std::string& name,
                      std::string_view source, std::size_t buffers) {
  switch (parameter.kind) {
    case ParameterKind::Constant:
      return std::to_string(parameter.constant);
    case ParameterKind::GroupMemory:
      return "(GroupMemory){ferry_shared}";
    case ParameterKind::Value:
      entry.addValue(typeName(parameter.type, source), name, parameter.type.element.bytes);
      return name;
    case ParameterKind::Frame:
      entry.addValue("FrameShape", name, parameter.type.element.bytes);
      return fmt::format("(Frame{}){{{}", parameter.written ? "Out" : "In", name);
    case ParameterKind::Pointer:
      return entry.addBuffer(name, parameter.written);
    case ParameterKind::BufferList:
      for (std::size_t index = 0; index < buffers; ++index) {
        entry.addBuffer(fmt::format("{}_{}", name, index), false);
      }
      return forEachBuffer(buffers, fmt::format("{0}_{{0}}, {0}_{{0}}_offset", name));
    case ParameterKind::Plane: {
      const std::string pointer = entry.addBuffer(name, parameter.written);
      entry.addValue("long", name + "_pitch", sizeof(std::int64_t));
      entry.addValue("int", name + "_width", sizeof(int));
      entry.addValue("int", name + "_height", sizeof(int));
      return fmt::format("({0}Plane_{1}){{{2}, {3}_pitch, {3}_width, {3}_height}}", parameter.written ? "" : "Const",
                         typeName(parameter.type), pointer, name);
    }
    default:
      entry.addObject(parameter.written ? "SurfaceOut" : "SurfaceIn", name);
      return name;
  }
}

/// What the entry point does before it calls the kernel, and the parameters that Ferry gives the kernel.
struct Opening {
  std::string statements;
  std::string passed;
};

Opening openingOf(const detail::Kernel& kernel, bool runsAlone) {
  if (kernel.runsInPhases) {
    constexpr std::size_t kChunkBytes = 16;
    const std::size_t chunks = detail::divideRoundingUp(kernel.groupMemoryBytes, kChunkBytes);
    Opening opening{
        fmt::format("__local ulong ferry_scratch[{}];", kMaxGroupItems),
        fmt::format("ferry_groupOf({}, ferry_scratch)",
                    runsAlone ? "ferry_groupWidth, ferry_groupHeight" : "get_local_size(0), get_local_size(1)")};
    if (chunks > 0) {
      opening.statements += fmt::format(" __local uint4 ferry_shared[{}];", chunks);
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

bool canRunAlone(const detail::Kernel& kernel) {
  return std::string_view(kernel.code->source).find("turnsOfGroup") != std::string_view::npos;
}

std::size_t argumentBytesOf(const detail::Kernel& kernel, std::size_t buffers) {
  // A buffer with its offset, and the most that any argument may be padded to.
  constexpr std::size_t kSlot = 16;
  std::size_t bytes = kSlot;
  for (const detail::Parameter& parameter : kernel.parameters) {
    if (parameter.kind == ParameterKind::Value || parameter.kind == ParameterKind::Frame) {
      bytes += detail::roundUp(parameter.type.element.bytes, kSlot);
    } else if (parameter.kind == ParameterKind::BufferList) {
      bytes += buffers * kSlot;
    } else if (parameter.kind != ParameterKind::Constant) {
      bytes += parameter.kind == ParameterKind::Plane ? 2 * kSlot : kSlot;
    }
  }
  return bytes;
}

std::string programText(const detail::Kernel& kernel, const ProgramForm& form) {
  EntryParameters entry(form.packsValues);
  entry.addValue("uint", "ferry_width", sizeof(unsigned));
  entry.addValue("uint", "ferry_height", sizeof(unsigned));
  if (form.runsAlone) {
    entry.addValue("uint", "ferry_groupWidth", sizeof(unsigned));
    entry.addValue("uint", "ferry_groupHeight", sizeof(unsigned));
  }
  Opening opening = openingOf(kernel, form.runsAlone);
  for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
    opening.passed += ", " + passedFor(entry, kernel.parameters[index], fmt::format("ferry_{}", index),
                                       kernel.code->source, form.buffers);
    const bool endsFrame = index >= detail::kFramePointers &&
                           kernel.parameters[index - detail::kFramePointers].kind == ParameterKind::Frame;
    opening.passed += endsFrame ? "}" : "";
  }
  return fmt::format(R"(#define ferry_runsAlone {:d}
#line 1 "language.cl"
{}
{}
#line 1 "images.cl"
{}
{}
#line 1 "entry point"
__kernel void {}({}) {{
  const uint ferry_x = (uint)get_global_id(0), ferry_y = (uint)get_global_id(1);
  {}{}
  {}({});
}}
)",
                     form.runsAlone, kLanguage, bufferListLanguage(form.buffers), form.hasImages ? kImages : kNoImages,
                     kernel.code->source, entryName(kernel), entry.declared(), entry.unpacking(), opening.statements,
                     detail::nameIn(kernel.decoratedName), opening.passed);
}

}  // namespace ferry::inline FERRY_ABI::backend
