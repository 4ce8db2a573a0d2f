#pragma once

#include <cstdint>

#include <ferry/stream.hpp>

// What the binding needs of a backend.
namespace ferry::python {

/// Whether other libraries have streams that Ferry can work on.
bool hasForeignStreams();

PotentialValue<Stream> adoptForeignStream(std::uintptr_t native, Device device);

}  // namespace ferry::python
