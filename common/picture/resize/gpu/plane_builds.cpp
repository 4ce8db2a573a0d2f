#include "picture/resize/gpu/plane_builds.hpp"

#include <algorithm>

#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <PlaneForm Form, int ItemCells>
Status runPlaneBlending(Encoder& encoder, const Range& range, const PlaneFrames& frames,
                        const kernels::PlaneBlending& job) {
  return enqueue<kernels::blendPlanes>(encoder, range, RegisterLimit<(Form.step == 3 ? 72 : 56)>{}, constant<Form.type>,
                                       constant<Form.step>, constant<Form.chromaStep>, constant<ItemCells>, frames.dst,
                                       frames.src, job);
}

template <PlaneForm Form>
Status runPlaneHalving(Encoder& encoder, const Range& range, const PlaneFrames& frames,
                       const kernels::PlaneBlending& job) {
  return enqueue<kernels::halvePlanes>(encoder, range, constant<Form.type>, constant<Form.step>,
                                       constant<Form.chromaStep>, frames.dst, frames.src, job);
}

template <PlaneForm Form>
Status runPlaneFiltering(Encoder& encoder, const Range& range, const PlaneFrames& frames, const KeptFiltering& job) {
  constexpr int kType = Form.type == kernels::CellQuad ? int{kernels::CellByte} : Form.type;
  return enqueue<kernels::filterPlanes>(encoder, range, RegisterLimit<72>{}, constant<kType>,
                                        constant<(1 << Form.step) - 1>, constant<Form.step>, constant<Form.chromaStep>,
                                        job.stored, frames.dst, job.output, job.input, frames.src, job.main, job.chroma,
                                        groupMemoryFor<kernels::KeptTile>());
}

template <PlaneForm Form, int ItemCells>
constexpr PlaneBuild kPlaneBuild{Form, ItemCells, runPlaneBlending<Form, ItemCells>, runPlaneHalving<Form>,
                                 runPlaneFiltering<Form>};

}  // namespace

const PlaneBuild* planeBuildFor(PlaneForm form) {
  using namespace kernels;
  static constexpr std::array kBuilds{
      kPlaneBuild<PlaneForm{CellByte, 1, 1}, 4>, kPlaneBuild<PlaneForm{CellByte, 1, 2}, 4>,
      kPlaneBuild<PlaneForm{CellWord, 1, 1}, 4>, kPlaneBuild<PlaneForm{CellWord, 1, 2}, 4>,
      kPlaneBuild<PlaneForm{CellByte, 3, 0}, 8>, kPlaneBuild<PlaneForm{CellQuad, 4, 0}, 8>};
  // A build for planar chroma also takes a frame that has none.
  form.chromaStep = form.step == 1 ? std::max(form.chromaStep, 1) : form.chromaStep;
  const auto* const found = std::ranges::find(kBuilds, form, &PlaneBuild::form);
  return found != kBuilds.end() ? found : nullptr;
}

}  // namespace ferry::inline FERRY_ABI::detail
