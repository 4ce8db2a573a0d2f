// Ferry's side of dlpack_peers_test.py, for Python's ctypes. A function that fails gives null, and `lastFailure` says
// why.

#include <string>
#include <thread>

#include <ferry/ferry.hpp>

namespace {

using ferry::PotentialValue;

struct PeerState {
  ferry::UniqueBuffer<float> result;
  ferry::Extents shape;
  std::string failure;
};

PeerState& peerState() {
  static PeerState state;
  return state;
}

bool succeeds(const ferry::Status& status) {
  peerState().failure = status.toString();
  return status.ok();
}

/// Late, so that a missing wait on either side shows.
ferry::Status mirrorChannelsFirst(const PotentialValue<ferry::ImportedTensor>& picture, int delayMicroseconds) {
  FERRY_TRY(picture);
  FERRY_TRY_ASSIGN(const auto pixels, picture.value().view<const float>());
  const auto planes = pixels.flipped(1).permuted({2, 0, 1});
  const ferry::Stream stream = ferry::Stream::getDefault();
  PeerState& state = peerState();
  state.shape = planes.shape();
  FERRY_TRY(state.result.recreate(state.shape[0] * state.shape[1] * state.shape[2], "result"));
  if (delayMicroseconds > 0) {
    FERRY_TRY(stream.addCallback([=] { std::this_thread::sleep_for(std::chrono::microseconds(delayMicroseconds)); }));
  }
  return ferry::copyTensor(ferry::tensorView(state.result, state.shape), planes).run(stream);
}

}  // namespace

extern "C" {

const char* lastFailure() { return peerState().failure.c_str(); }

/// Zero without a device.
int deviceType() {
  const PotentialValue<ferry::DLPackDevice> device = ferry::dlpackDevice();
  return succeeds(device.status()) ? device.value().type : 0;
}

/// Zero for None.
std::int64_t streamNumber() { return ferry::dlpackStream(ferry::Stream::getDefault()).value().value_or(0); }

/// Takes a float picture of {height, width, channels}.
bool takePicture(void* tensor, bool versioned, int delayMicroseconds) {
  return succeeds(mirrorChannelsFirst(
      versioned ? ferry::ImportedTensor::fromDLPack(static_cast<DLManagedTensorVersioned*>(tensor), "picture")
                : ferry::ImportedTensor::fromDLPack(static_cast<DLManagedTensor*>(tensor), "picture"),
      delayMicroseconds));
}

/// Gives the result away. A stream of zero is None.
void* giveResult(bool versioned, std::int64_t consumer) {
  const ferry::UniqueBuffer<float> result = std::move(peerState().result);
  const auto planes = ferry::tensorView(result, peerState().shape);
  const ferry::Stream stream = ferry::Stream::getDefault();
  const ferry::DLPackStream waiting = consumer != 0 ? ferry::DLPackStream(consumer) : std::nullopt;
  const auto orNull = [](const auto& tensor) -> void* { return succeeds(tensor.status()) ? tensor.value() : nullptr; };
  return versioned ? orNull(ferry::toDLPack(planes, stream, waiting))
                   : orNull(ferry::toLegacyDLPack(planes, stream, waiting));
}

/// After all work, and all deleters that are due.
std::size_t liveBytes() {
  const ferry::MemoryPool pool = ferry::MemoryPool::ofDevice();
  return succeeds(pool.trim()) ? pool.statistics().value().liveBytes : SIZE_MAX;
}
}
