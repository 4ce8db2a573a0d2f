// A program of its own, because a context can be adopted only before its device is used.

#include <array>
#include <cstdlib>
#include <iostream>

#include <ferry/native.hpp>

namespace {

ferry::PotentialValue<bool> fillsInTheApplicationsContext() {
  FERRY_TRY_ASSIGN(cl_device_id id, ferry::nativeDevice());
  cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  cl_context another = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, id, 0, nullptr);
  std::array<int, 3> values{};
  cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data(), nullptr);
  const bool refusedBefore = !ferry::adoptBuffer<int>(memory).ok();

  FERRY_TRY(ferry::adoptContext(context));
  FERRY_TRY_ASSIGN(cl_context used, ferry::nativeContext());
  FERRY_TRY_ASSIGN(const ferry::Stream stream, ferry::adoptStream(queue));
  FERRY_TRY_ASSIGN(const ferry::Buffer<int> tail, ferry::adoptBuffer<int>(memory, sizeof(int)));
  FERRY_TRY(ferry::fillAsync(tail, 5, stream));
  clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof values, values.data(), 0, nullptr, nullptr);
  return refusedBefore && used == context && values == std::array{0, 5, 5} && !ferry::adoptContext(another).ok();
}

}  // namespace

int main() {
  constexpr int kSkipped = 77;
  const ferry::PotentialValue<bool> right = fillsInTheApplicationsContext();
  if (right.status().getType() == ferry::ErrType::SetupFailure) {
    std::cout << "SKIPPED: " << right.status().toString() << '\n';
    return kSkipped;
  }
  std::cout << right.status().toString() << '\n';
  return right.ok() && right.value() ? EXIT_SUCCESS : EXIT_FAILURE;
}
