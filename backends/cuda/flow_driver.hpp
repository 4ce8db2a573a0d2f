#pragma once

#include <vector>

#include "driver.hpp"
#include "flow_abi.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// A session of the driver's optical flow library with its buffers, however far its set-up got. The device must be
/// current for all but its destruction.
class FlowDriver {
 public:
  explicit FlowDriver(int device) : device_(device) {}
  FlowDriver(const FlowDriver&) = delete;
  FlowDriver& operator=(const FlowDriver&) = delete;
  ~FlowDriver();

  /// Loads the library on first use.
  Status open(CUcontext context);
  PotentialValue<std::vector<std::size_t>> capability(nvof::Capability which) const;
  Status initialise(const nvof::Settings& settings) const;

  struct Buffer {
    nvof::Buffer* handle = nullptr;
    Area area{};
  };
  /// An array must hold single bytes.
  PotentialValue<Buffer> createBuffer(const nvof::BufferShape& shape, std::size_t cellBytes, nvof::Storage storage);

  Status execute(cudaStream_t stream, const nvof::Inputs& inputs, nvof::Outputs outputs) const;

 private:
  Status check(nvof::Result result, std::string_view action) const;

  int device_;
  nvof::Functions functions_{};
  nvof::Session* session_ = nullptr;
  std::vector<nvof::Buffer*> buffers_;
  std::vector<Address> images_;
};

}  // namespace ferry::inline FERRY_ABI::backend
