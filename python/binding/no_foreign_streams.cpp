#include "foreign_streams.hpp"

namespace ferry::python {

bool hasForeignStreams() { return false; }

PotentialValue<Stream> adoptForeignStream(std::uintptr_t /*native*/, Device /*device*/) {
  return Status(Origin::GPU, ErrType::UnsupportedAction,
                "the stream is CUDA's, and this installation of Ferry has another backend; use a ferry.Stream");
}

}  // namespace ferry::python
