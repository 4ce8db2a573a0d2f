// The scenarios that need the kernel compiler.

#include <ferry/launch.hpp>

#include "fault/sweep.hpp"
#include "runtime/record/recording.kernel.h"

namespace ferry::test {
namespace {

TEST_CASE("an application's kernel, recorded, and replayed on two streams") {
  sweepFaults({12, 0, 0, 0}, [](Bytes& output) {
    FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
    FERRY_TRY_ASSIGN(const auto value, uniqueBuffer<int>(1, "value"));
    FERRY_TRY_ASSIGN(const auto one, uniqueBuffer<int>(1, "one"));
    FERRY_TRY(memsetToZeroAsync(value, stream));
    FERRY_TRY_ASSIGN(const Recording recording, Recording::record([&] {
                       FERRY_TRY(fillAsync(one, 1, stream));
                       FERRY_TRY(stream->addCallback([] {}));
                       return launch<kernels::scaleAndAdd>(1, stream, value, kernels::int2{2, 4}, one);
                     }));
    FERRY_TRY(recording.replay(stream));
    FERRY_TRY(recording.replay(Stream::getDefault()));
    return memcpyBlocking(output, value);
  });
}

TEST_CASE("tuning") {
  sweepFaults(Bytes(4), [](Bytes& output) {
    FERRY_TRY_ASSIGN(const auto value, uniqueBuffer<int>(1, "value"));
    FERRY_TRY(memsetToZeroBlocking(value));
    FERRY_TRY(tune<kernels::scaleAndAdd>(1, Stream::getDefault(), value, kernels::int2{1, 1}, value));
    return memcpyBlocking(output, value);
  });
  TuningCache::clear();
}

}  // namespace
}  // namespace ferry::test
