#include <nppi.h>

#include <chrono>

#include "backends/plane_pointers.hpp"
#include "npp_context.hpp"

namespace ferry::bench {
namespace {

struct NppCandidate {
  const char* name;
  std::function<NppStatus(NppStreamContext)> call;
};

/// One that NPP refuses takes for ever.
std::chrono::nanoseconds timeOfCandidate(Workload& workload, const NppCandidate& candidate) {
  constexpr int kCalls = 20;
  const NppStreamContext context = nppContextOf(workload);
  if (candidate.call(context) < NPP_SUCCESS) {
    return std::chrono::nanoseconds::max();
  }
  require(workload.stream->synchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < kCalls; ++call) {
    candidate.call(context);
  }
  require(workload.stream->synchronize());
  return std::chrono::steady_clock::now() - start;
}

}  // namespace

void addPeerHistogram(Workload& workload, std::span<const Frame> frames) {
  constexpr int kLevels = 257;
  const NppiSize size{static_cast<int>(frames.front().width()), static_cast<int>(frames.front().height())};
  std::size_t scratchBytes = 0;
  nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(size, kLevels, &scratchBytes, nppContextOf(workload));
  Npp8u* const scratch = workload.keep(take(uniqueBuffer<Npp8u>(scratchBytes, "NPP's scratch")))->devicePtr();
  Npp32s* const counts = workload.keep(take(uniqueBuffer<Npp32s>(kLevels, "NPP's counts")))->devicePtr();
  for (const Frame& frame : frames) {
    addNppPeer(workload, "nppiHistogramEven", [=, from = PlanePointers(frame)](NppStreamContext context) {
      return nppiHistogramEven_8u_C1R_Ctx(from.starts[0], from.pitches[0], size, counts, kLevels, 0, kLevels - 1,
                                          scratch, context);
    });
  }
}

void addPeerGaussian(Workload& workload, const Frame& dst, const Frame& src, const std::vector<float>& weights) {
  const Buffer<float> table = workload.keep(take(uniqueBuffer<float>(weights.size(), "NPP's weights"))).borrow();
  require(memcpyBlocking(table, weights));
  const PlanePointers to(dst);
  const PlanePointers from(src);
  const PlanePointers between(workload.keep(take(uniqueFrame(dst.spec(), "between NPP's passes"))).borrow());
  const NppiSize size{static_cast<int>(dst.width()), static_cast<int>(dst.height())};
  const auto taps = static_cast<int>(weights.size());
  const std::vector<NppCandidate> candidates{
      {"nppiFilterGaussBorder",
       [=](NppStreamContext context) {
         return nppiFilterGaussBorder_8u_C4R_Ctx(from.starts[0], from.pitches[0], size, {}, to.starts[0], to.pitches[0],
                                                 size, NPP_MASK_SIZE_13_X_13, NPP_BORDER_REPLICATE, context);
       }},
      {"nppiFilterGaussAdvancedBorder",
       [=](NppStreamContext context) {
         return nppiFilterGaussAdvancedBorder_8u_C4R_Ctx(from.starts[0], from.pitches[0], size, {}, to.starts[0],
                                                         to.pitches[0], size, taps, table.devicePtr(),
                                                         NPP_BORDER_REPLICATE, context);
       }},
      {"nppiFilterRowBorder32f, then Column", [=](NppStreamContext context) {
         const NppStatus rows = nppiFilterRowBorder32f_8u_C4R_Ctx(
             from.starts[0], from.pitches[0], size, {}, between.starts[0], between.pitches[0], size, table.devicePtr(),
             taps, taps / 2, NPP_BORDER_REPLICATE, context);
         return std::min(rows, nppiFilterColumnBorder32f_8u_C4R_Ctx(
                                   between.starts[0], between.pitches[0], size, {}, to.starts[0], to.pitches[0], size,
                                   table.devicePtr(), taps, taps / 2, NPP_BORDER_REPLICATE, context));
       }}};
  // The first set of data decides for all.
  const auto fastest =
      workload.peer.calls.empty()
          ? std::ranges::min_element(candidates, {},
                                     [&](const NppCandidate& one) { return timeOfCandidate(workload, one); })
          : std::ranges::find(candidates, workload.peer.name, &NppCandidate::name);
  addNppPeer(workload, fastest->name, fastest->call);
}

}  // namespace ferry::bench
