#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "context.hpp"
#include "extensions.hpp"
#include "program.hpp"
#include "runtime/device/devices.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

using detail::ParameterKind;
using Triple = std::array<std::size_t, 3>;

/// As much of the list as the kernel is built for.
std::span<const Address> listIn(const detail::Argument& argument) {
  const std::span<const Address> list(*static_cast<const detail::BufferList*>(argument.value));
  const bool isShort = std::ranges::none_of(list.subspan(kFewListedBuffers),
                                            [](const Address& address) { return address.object != nullptr; });
  return isShort ? list.first(kFewListedBuffers) : list;
}

/// A kernel has at most one list.
std::size_t listedBuffersOf(const detail::KernelCall& call) {
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    if (call.kernel.parameters[index].kind == ParameterKind::BufferList) {
      return listIn(call.arguments[index]).size();
    }
  }
  return kFewListedBuffers;
}

/// Sets a kernel's arguments in the order that `programText` declares them, and remembers the first failure.
class ArgumentWriter {
 public:
  ArgumentWriter(cl_kernel kernel, const Context& context, bool packs)
      : kernel_(kernel), context_(context), packs_(packs) {}

  template <typename... Values>
  void write(const Values&... values) {
    (writeValue(&values, sizeof(Values)), ...);
  }

  void writeArgument(const detail::Parameter& parameter, const detail::Argument& argument) {
    const Area& area = argument.area;
    const std::size_t element = parameter.type.element.bytes;
    switch (parameter.kind) {
      case ParameterKind::Constant:
      case ParameterKind::GroupMemory:
        break;
      case ParameterKind::Value:
      case ParameterKind::Frame:
        writeValue(argument.value, element);
        break;
      case ParameterKind::Pointer:
        writeBuffer(area.memory.address);
        break;
      case ParameterKind::BufferList:
        for (const Address& address : listIn(argument)) {
          writeBuffer(address);
        }
        break;
      case ParameterKind::Plane:
        writeBuffer(area.memory.address);
        write(static_cast<cl_long>(area.layout.pitchBytes / element),
              static_cast<cl_int>(area.layout.widthBytes / element), static_cast<cl_int>(area.layout.height));
        break;
      default:
        writeObject(memoryOf(area) != nullptr
                        ? memoryOf(area)
                        : (parameter.written ? context_.unwrittenImage : context_.unreadImage).get());
    }
  }

  /// This object must then live until the kernel is queued.
  Status finish() {
    if (packs_) {
      FERRY_TRY_ASSIGN(values_, FERRY_CL_CREATE(clCreateBuffer, context_.native.get(),
                                                cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR}, packed_.size(),
                                                packed_.data()));
      writeObject(values_.get());
    }
    return check(result_, "clSetKernelArg");
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem goes by value.
  void writeObject(cl_mem object) { writeBytes(static_cast<const void*>(&object), sizeof object); }

  void writeBuffer(const Address& address) {
    writeObject(memoryOf(address));
    write(cl_ulong{address.offset});
  }

  void writeValue(const void* value, std::size_t bytes) {
    if (packs_) {
      packed_.append(static_cast<const char*>(value), bytes);
      packed_.resize(detail::roundUp(packed_.size(), kPackedAlignment));
    } else {
      writeBytes(value, bytes);
    }
  }

  void writeBytes(const void* value, std::size_t bytes) {
    result_ = result_ != CL_SUCCESS ? result_ : clSetKernelArg(kernel_, next_++, bytes, value);
  }

  cl_kernel kernel_;
  const Context& context_;
  bool packs_;
  std::string packed_;
  Owned<cl_mem> values_;
  cl_uint next_ = 0;
  cl_int result_ = CL_SUCCESS;
};

Triple asTriple(GroupShape group) { return {static_cast<std::size_t>(group.x), static_cast<std::size_t>(group.y), 1}; }

bool fitsDevice(const Triple& group, const Extensions& limits, std::size_t maxItems) {
  return group[0] * group[1] <= std::max<std::size_t>(maxItems, 1) && group[0] <= limits.maxGroupWidth &&
         group[1] <= limits.maxGroupHeight;
}

/// The build that runs alone, if the kernel needs its whole group and the usual one cannot have that.
PotentialValue<Program*> programFor(const detail::KernelCall& call, GroupShape group, int device) {
  const Extensions& limits = extensionsOf(device);
  const bool needsGroup = call.kernel.runsInWholeGroups();
  ProgramForm form{.buffers = listedBuffersOf(call)};
  std::size_t maxItems = limits.maxGroupItems;
  if (!needsGroup || fitsDevice(asTriple(group), limits, maxItems)) {
    FERRY_TRY_ASSIGN(Program* const usual, Program::of(call.kernel, device, form));
    maxItems = usual->maxGroupItems();
    if (!needsGroup || fitsDevice(asTriple(group), limits, maxItems)) {
      return usual;
    }
  }
  if (!canRunAlone(call.kernel)) {
    return detail::failure(ErrType::UnsupportedAction,
                           "the group is {}x{}, and the device runs at most {} items of it, {} across and {} down",
                           group.x, group.y, maxItems, limits.maxGroupWidth, limits.maxGroupHeight);
  }
  form.runsAlone = true;
  return Program::of(call.kernel, device, form);
}

Triple groupFor(const detail::Kernel& kernel, const Range& range, const Program& program, int device) {
  if (kernel.runsInWholeGroups()) {
    return asTriple(range.group);
  }
  // CPU drivers compile the kernel again for each shape, and vectorise along x only.
  Triple group = asTriple(detail::deviceInfo(device).capabilities.gpu ? range.group : GroupShape{64, 1});
  while (!fitsDevice(group, extensionsOf(device), program.maxGroupItems())) {
    group[group[1] > 1 ? 1 : 0] /= 2;
  }
  return group;
}

}  // namespace

Status launch(StreamObject* stream, const detail::KernelCall& call, const Range& range) {
  FERRY_TRY(checkNotLost());
  FERRY_TRY_ASSIGN(Program* const program, programFor(call, range.group, stream->device));
  FERRY_TRY_ASSIGN(Owned<cl_kernel> kernel, program->borrow());
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(stream->device));
  Triple group = groupFor(call.kernel, range, *program, stream->device);
  Triple items{detail::roundUp(static_cast<std::size_t>(range.x), group[0]),
               detail::roundUp(static_cast<std::size_t>(range.y), group[1]), static_cast<std::size_t>(range.z)};
  ArgumentWriter writer(kernel.get(), *context, program->form().packsValues);
  writer.write(static_cast<cl_uint>(range.x), static_cast<cl_uint>(range.y));
  if (program->form().runsAlone) {
    writer.write(static_cast<cl_uint>(group[0]), static_cast<cl_uint>(group[1]));
    items = {items[0] / group[0], items[1] / group[1], items[2]};
    group = {1, 1, 1};
  }
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    writer.writeArgument(call.kernel.parameters[index], call.arguments[index]);
  }
  FERRY_TRY(writer.finish());
  FERRY_TRY(FERRY_CL_QUEUE(clEnqueueNDRangeKernel, stream->native.get(), kernel.get(), 3, nullptr, items.data(),
                           group.data(), 0, nullptr, nullptr));
  program->giveBack(std::move(kernel));
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::backend
