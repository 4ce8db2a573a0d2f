#include "../../binding/foreign_streams.hpp"

#include <bit>

#include <ferry/native.hpp>

namespace ferry::python {

bool hasForeignStreams() { return true; }

PotentialValue<Stream> adoptForeignStream(std::uintptr_t native, Device device) {
  return adoptStream(std::bit_cast<cudaStream_t>(native), device);
}

}  // namespace ferry::python
