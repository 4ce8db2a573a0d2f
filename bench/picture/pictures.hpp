#pragma once

#include "../tests/support/picture.hpp"
#include "support/harness.hpp"

namespace ferry::bench {

/// Every sample has a value that its format allows.
test::Picture randomPicture(const FrameSpec& spec);

/// Fails the case unless every 431st row of the frame is what the tests' reference makes of the source.
void checkConverted(const ConstFrame& frame, const test::Picture& source, const ConvertOptions& options,
                    std::size_t rowStep);

}  // namespace ferry::bench
