#include "picture/tensor/box_kernels.hpp"

#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {

Status enqueueBoxPlacing(Encoder& encoder, const ResamplingLaunch& launch, const kernels::BoxPlacing& placing,
                         const CheckedBoxes& boxes) {
  const Range range = Range(launch.pictureTable.memory.bytes / sizeof(kernels::Picture)).grouped({32, 1});
  return enqueue<kernels::placeBoxes>(encoder, range, launch.pictureTable, launch.picture, launch.inputTable,
                                      launch.inputs.front(), placing, boxes.list, boxes.numbers, boxes.count);
}

}  // namespace ferry::inline FERRY_ABI::detail
