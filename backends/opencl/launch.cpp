#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "context.hpp"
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
  ArgumentWriter(cl_kernel kernel, const Context& context) : kernel_(kernel), context_(context) {}

  template <typename... Values>
  void write(const Values&... values) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem goes by value.
    (writeBytes(static_cast<const void*>(&values), sizeof(Values)), ...);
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
        writeBytes(argument.value, element);
        break;
      case ParameterKind::Pointer:
        write(memoryOf(area), cl_ulong{area.memory.address.offset});
        break;
      case ParameterKind::BufferList:
        for (const Address& address : listIn(argument)) {
          write(memoryOf(address), cl_ulong{address.offset});
        }
        break;
      case ParameterKind::Plane:
        write(memoryOf(area), cl_ulong{area.memory.address.offset},
              static_cast<cl_long>(area.layout.pitchBytes / element),
              static_cast<cl_int>(area.layout.widthBytes / element), static_cast<cl_int>(area.layout.height));
        break;
      default:
        write(memoryOf(area) != nullptr ? memoryOf(area)
                                        : (parameter.written ? context_.unwrittenImage : context_.unreadImage).get());
    }
  }

  Status status() const { return check(result_, "clSetKernelArg"); }

 private:
  void writeBytes(const void* value, std::size_t bytes) {
    result_ = result_ != CL_SUCCESS ? result_ : clSetKernelArg(kernel_, next_++, bytes, value);
  }

  cl_kernel kernel_;
  const Context& context_;
  cl_uint next_ = 0;
  cl_int result_ = CL_SUCCESS;
};

PotentialValue<Triple> groupFor(const detail::Kernel& kernel, const Range& range, const Program& program, int device) {
  if (kernel.runsInWholeGroups()) {
    const Triple group{static_cast<std::size_t>(range.group.x), static_cast<std::size_t>(range.group.y), 1};
    if (group[0] * group[1] > program.maxGroupItems()) {
      return detail::failure(ErrType::UnsupportedAction,
                             "the group is {}x{}, and the device runs at most {} items of it", group[0], group[1],
                             program.maxGroupItems());
    }
    return group;
  }
  // CPU drivers compile the kernel again for each shape, and vectorise along x only.
  const GroupShape shape = detail::deviceInfo(device).capabilities.gpu ? range.group : GroupShape{64, 1};
  Triple group{static_cast<std::size_t>(shape.x), static_cast<std::size_t>(shape.y), 1};
  while (group[0] * group[1] > std::max<std::size_t>(program.maxGroupItems(), 1)) {
    group[group[1] > 1 ? 1 : 0] /= 2;
  }
  return group;
}

}  // namespace

Status launch(StreamObject* stream, const detail::KernelCall& call, const Range& range) {
  FERRY_TRY(checkNotLost());
  FERRY_TRY_ASSIGN(Program* const program, Program::of(call.kernel, stream->device, listedBuffersOf(call)));
  FERRY_TRY_ASSIGN(Owned<cl_kernel> kernel, program->borrow());
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(stream->device));
  ArgumentWriter writer(kernel.get(), *context);
  writer.write(static_cast<cl_uint>(range.x), static_cast<cl_uint>(range.y));
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    writer.writeArgument(call.kernel.parameters[index], call.arguments[index]);
  }
  FERRY_TRY(writer.status());

  FERRY_TRY_ASSIGN(const Triple group, groupFor(call.kernel, range, *program, stream->device));
  const Triple items{detail::roundUp(static_cast<std::size_t>(range.x), group[0]),
                     detail::roundUp(static_cast<std::size_t>(range.y), group[1]), static_cast<std::size_t>(range.z)};
  FERRY_TRY(FERRY_CL_QUEUE(clEnqueueNDRangeKernel, stream->native.get(), kernel.get(), 3, nullptr, items.data(),
                           group.data(), 0, nullptr, nullptr));
  program->giveBack(std::move(kernel));
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::backend
