#pragma once

#include "call.hpp"

// Where a call's result goes: into its `out`, or into new memory.
namespace ferry::python {

bool isHdr(const ColourTags& tags);

/// The destination of a picture that would be `natural` if the arguments `format`, `width`, `height`, `tags` and `out`
/// said nothing. An operation that takes none of them has no such locals.
Picture destinationIn(Call& call, const Arguments& arguments, const FrameSpec& natural, Access access = Access::Write);

/// For an operation whose result has no natural size.
void checkSizeIsGiven(const Arguments& arguments);

/// The argument, which must be just so but may lack a first axis of 1. For None, a new array.
Array arrayDestinationIn(Call& call, const Argument& argument, DataType type, const Extents& shape);
Array checkedDestination(const Array& given, const char* name, DataType type, const Extents& shape);

/// Runs `Status operation(Frame, ConstFrame, Stream)` from a source into the destination, and gives that.
template <typename Operation>
Picture transform(Call& call, const Arguments& arguments, const Picture& source, const FrameSpec& natural,
                  const Operation& operation, Format format = Format::AnyAlike, Access access = Access::Write) {
  const ConstFrame src = call.frameOf(source, Access::Read, format);
  Picture result = destinationIn(call, arguments, natural, access);
  const Frame dst = call.frameOf(result, access, format);
  call.run([&](Stream stream) { return operation(dst, src, stream); });
  return result;
}

}  // namespace ferry::python
