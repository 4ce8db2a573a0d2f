#pragma once

#include "reference/picture.hpp"
#include "support/harness.hpp"

namespace ferry::bench {

/// Every sample has a value that its format allows.
test::Picture randomPicture(const FrameSpec& spec);

bool onGpu();

/// Fails the case with the text, unless it is empty.
void requireNoMismatch(const std::string& mismatch);

/// Frames that all hold the picture.
std::vector<Frame> copiesOf(Workload& workload, const test::Picture& picture, std::size_t count);

test::Picture pictureIn(const ConstFrame& frame);

/// Fails the case unless every 431st row of the frame is what the tests' reference makes of the source.
void checkConverted(const ConstFrame& frame, const test::Picture& source, const ConvertOptions& options,
                    std::size_t rowStep);

}  // namespace ferry::bench
