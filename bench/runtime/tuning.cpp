#include <ferry/launch.hpp>

#include "runtime/tuning.kernel.h"
#include "support/harness.hpp"

namespace ferry::bench {
namespace {

constexpr std::size_t kSide = 4096;
constexpr std::size_t kTunedBytes = kSide * kSide * sizeof(std::uint32_t);

/// The peer is the same launch without tuning. `pixelAt(source, x, y)` gives the expected output.
template <auto Kernel, typename Reference>
void compareWithUntuned(Workload& workload, const Reference& pixelAt) {
  const Stream stream = workload.stream;
  const Range range(kSide, kSide);
  workload.peer.name = "untuned";
  for (std::size_t set = 0; set < setsFor(2 * kTunedBytes); ++set) {
    const Buffer2D dst = pitched(workload.randomBuffer(kTunedBytes), {kTunedBytes / kSide, kSide});
    const Buffer2D src = pitched(workload.randomBuffer(kTunedBytes), {kTunedBytes / kSide, kSide});
    workload.ferry.calls.emplace_back([=] { require(launch<Kernel>(range, stream, constant<0>, dst, src)); });
    workload.peer.calls.emplace_back([=] { require(launch<Kernel>(range, stream, constant<1>, dst, src)); });
    if (set == 0) {
      take(tune<Kernel>(range, stream, constant<0>, dst, src));
      workload.ferry.calls.front()();
      std::vector<std::uint32_t> expected(kSide * kSide);
      for (std::size_t index = 0; index < expected.size(); ++index) {
        expected[index] = pixelAt(reinterpret_cast<const std::uint32_t*>(randomBytes(kTunedBytes).data()),
                                  index % kSide, index / kSide);
      }
      checkOutput(dst, std::as_bytes(std::span(expected)));
    }
  }
}

}  // namespace

void addTuningCases() {
  addCase("tuned_invert", [](Workload& workload) {
    compareWithUntuned<kernels::invert>(
        workload, [](const std::uint32_t* src, std::size_t x, std::size_t y) { return ~src[y * kSide + x]; });
  });
  addCase("tuned_quarter_turn", [](Workload& workload) {
    compareWithUntuned<kernels::turnLeft>(workload, [](const std::uint32_t* src, std::size_t x, std::size_t y) {
      return src[x * kSide + kSide - 1 - y];
    });
  });
}

}  // namespace ferry::bench
