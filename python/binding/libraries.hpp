#pragma once

#include <cstdint>

#include "dlpack_exchange.hpp"

// The libraries that have a current stream. Ferry imports neither, and sees them once the program has.
namespace ferry::python {

enum class Library : std::uint8_t { Other, PyTorch, CuPy };

Library libraryOf(nb::handle array);

/// Whether the program has imported it.
bool isInUse(Library library);

/// Null unless PyTorch is imported, and is 2.10 or later.
const ExchangeTable* pytorchExchangeTable();

/// A cudaStream_t. Zero is the default stream.
enum class StreamNumber : std::uintptr_t {};

struct ForeignStream {
  StreamNumber number{};
  /// The stream lasts as long as this. It may be null.
  nb::object keeper{};
};

/// That of Other is PyTorch's unless that is the default stream, and then CuPy's.
ForeignStream currentStreamOf(Library library, int device);

}  // namespace ferry::python
