// Errors, devices, streams, events, recordings and rings.

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include <ferry/event.hpp>
#include <ferry/ferry.hpp>
#include <ferry/frame_ring.hpp>
#include <ferry/program_cache.hpp>
#include <ferry/recording.hpp>
#include <ferry/stream.hpp>

#include "check.hpp"

using namespace ferry;

namespace compatibility {
namespace {

Status statuses() {
  const Status success;
  CHECK(success.ok() && Status::OK().ok() && success.getType() == ErrType::None);
  CHECK(success.getErrorMessage().empty() && !success.hasCause() && success.toString() == "OK");

  for (const Origin origin :
       {Origin::Unspecified, Origin::GPU, Origin::Surface, Origin::Input, Origin::Output, Origin::ExternalModule}) {
    CHECK(Status(origin, ErrType::RuntimeError, "mine").getOrigin() == origin);
  }
  for (const ErrType type : {ErrType::OutOfResources, ErrType::SetupFailure, ErrType::InvalidConfiguration,
                             ErrType::RuntimeError, ErrType::UnsupportedAction, ErrType::ImplementationError,
                             ErrType::TimedOut, ErrType::Disconnected, ErrType::Hazard, ErrType::DeviceLost}) {
    const Status failure{Origin::GPU, type, "mine"};
    CHECK(!failure.ok() && failure.getType() == type);
  }

  const Status cause(Origin::Input, ErrType::TimedOut, "the camera is late");
  Status outer(Origin::Output, ErrType::RuntimeError, "no picture", cause);
  CHECK(outer.getErrorMessage() == "no picture" && outer.hasCause());
  CHECK(outer.getCause().getErrorMessage() == "the camera is late");
  CHECK(outer.hasUnderlyingCause(ErrType::TimedOut) && !outer.hasUnderlyingCause(ErrType::Hazard));
  CHECK(outer.toString().find("the camera is late") != std::string::npos);

  const Status moved = std::move(outer);
  outer = moved;
  CHECK(outer.getType() == ErrType::RuntimeError);
  return {};
}

PotentialValue<int> halved(int number) {
  if (number % 2 != 0) {
    return Status(Origin::Input, ErrType::InvalidConfiguration, "it is odd");
  }
  return number / 2;
}

PotentialValue<int> quartered(int number) {
  FERRY_TRY(halved(number));
  FERRY_TRY_ASSIGN(number, halved(number));
  FERRY_TRY_ASSIGN(const int quarter, halved(number));
  return quarter;
}

Status potentialValues() {
  CHECK(quartered(12).value() == 3);
  CHECK(!quartered(6).ok() && isRefused(quartered(7).status()));

  const std::string word = "ferry";
  PotentialValue<std::string> text = word;
  text.ref() += "boat";
  CHECK(text.ok() && text.status().ok() && text.value() == "ferryboat" && std::as_const(text).ref().size() == 9);
  CHECK(text.releaseValue() == "ferryboat");

  const PotentialValue<UniqueBuffer<int>> owner = uniqueBuffer<int>(3, "owned");
  CHECK(owner.borrow().numElements() == 3 && owner.borrow_const() == owner.borrow().as_const());
  return {};
}

Status deviceDescriptions() {
  FERRY_TRY_ASSIGN(const std::vector<DeviceInfo> devices, listDevices());
  CHECK(!devices.empty() && kBackendName[0] != '\0');
  for (const DeviceInfo& listed : devices) {
    FERRY_TRY_ASSIGN(const DeviceInfo info, Device(listed.index).info());
    CHECK(info.index == listed.index && info.uuid == listed.uuid && info.uuid.size() == 36);
    CHECK(!info.name.empty() && !info.driverVersion.empty() && info.totalMemoryBytes > 0);
    CHECK(Device(info.index).freeMemoryBytes().value() > 0);

    const DeviceLimits& limits = info.limits;
    CHECK(limits.maxAllocationBytes > 0 && limits.bufferAlignmentBytes > 0 && limits.pitchAlignmentBytes > 0);
    CHECK(limits.maxSurfaceWidth > 0 && limits.maxSurfaceHeight > 0 && limits.maxCubemapLength > 0);

    const DeviceCapabilities& can = info.capabilities;
    CHECK(can.devicePointers == kHasDevicePointers);
    CHECK(!can.gpu || devices.front().capabilities.gpu);
  }

  const DeviceCapabilities designated{.gpu = true,
                                      .devicePointers = false,
                                      .halfFloats = true,
                                      .streamPriorities = true,
                                      .memoryImports = {MemoryHandleType::OpaqueFd},
                                      .tiledImportOffsets = true,
                                      .memoryExport = MemoryHandleType::CudaAllocationFd,
                                      .semaphoreImports = {SemaphoreHandleType::BinaryFd}};
  const DeviceInfo mock{2, "mock", "uuid", "1.0", 64, {1, 2, 3, 4, 5, 6}, designated};
  CHECK(mock.driverVersion == "1.0" && mock.limits.maxSurfaceHeight == 3 && mock.limits.pitchAlignmentBytes == 6);
  CHECK(mock.capabilities.streamPriorities && mock.capabilities.semaphoreImports.size() == 1);
  return {};
}

std::array<std::uint8_t, 16> bytesOfUuid(std::string text) {
  std::erase(text, '-');
  std::array<std::uint8_t, 16> bytes{};
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bytes[index] = static_cast<std::uint8_t>(std::stoi(text.substr(2 * index, 2), nullptr, 16));
  }
  return bytes;
}

Status choosingDevices() {
  constexpr Device kDefault;
  constexpr Device kFirst(0);
  FERRY_TRY_ASSIGN(const DeviceInfo first, kFirst.info());
  CHECK(kDefault == Device{} && kFirst != Device(1));
  CHECK(Device::byIndex(0).value() == kFirst && !Device::byIndex(1000).ok());
  CHECK(Device::byUuid(first.uuid).value() == kFirst && Device::byUuid("GPU-" + first.uuid).value() == kFirst);
  CHECK(Device::byUuid(bytesOfUuid(first.uuid)).value() == kFirst);
  CHECK(Device::choose("0").value() == kFirst && Device::choose(first.uuid).value() == kFirst);
  FERRY_TRY(Device::choose("most-free"));
  FERRY_TRY(Device::withMostFreeMemory());

  FERRY_TRY_ASSIGN(const int chosen, kDefault.index());
  FERRY_TRY(setDefaultBackendDevice(0));
  CHECK(kDefault.index().value() == 0);
  FERRY_TRY(setDefaultBackendDevice(Device(chosen)));
  FERRY_TRY(useDefaultBackendDevice());

  const std::size_t waits = deviceWideWaitCount();
  FERRY_TRY(kDefault.synchronize());
  CHECK(deviceWideWaitCount() > waits);
  return {};
}

Status streams() {
  FERRY_TRY_ASSIGN(const Stream plain, Stream::create());
  CHECK(plain.priority().value() == StreamPriority::Normal);
  CHECK(plain.device().value().index().value() == Device{}.index().value());
  CHECK(plain != Stream::getDefault() && Stream::getDefault({}) == Stream::getDefault());
  FERRY_TRY(plain.flush());
  FERRY_TRY(plain.synchronize());
  CHECK(plain.query().value());
  FERRY_TRY(plain.destroy());
  CHECK(isRefused(plain.synchronize()));

  FERRY_TRY_ASSIGN(const Stream positional, Stream::create({StreamPriority::Low, {}, "background"}));
  UniqueStream low(positional);
  const StreamOptions options{.priority = StreamPriority::High, .device = Device{}, .name = "urgent"};
  FERRY_TRY_ASSIGN(UniqueStream high, UniqueStream::create(options));
  CHECK(low->priority().value() == StreamPriority::Low && high.borrow().priority().value() == StreamPriority::High);

  const Stream handle = high;
  low = std::move(high);
  CHECK(low && low.borrow() == handle && isRefused(positional.flush()));
  FERRY_TRY(low.releaseOwnership().destroy());
  low.reset();
  CHECK(!low && !UniqueStream());
  return {};
}

Status events() {
  FERRY_TRY_ASSIGN(const UniqueStream first, UniqueStream::create());
  FERRY_TRY_ASSIGN(const UniqueStream second, UniqueStream::create({}));
  const auto written = onDevice(Ints(4));
  const auto copied = onDevice(Ints(4));

  FERRY_TRY_ASSIGN(const Event passed, Event::create());
  CHECK(passed.query().value() && passed == Event(passed) && passed != Event{});
  FERRY_TRY(first->waitOnEvent(passed));

  FERRY_TRY_ASSIGN(const Event start, first->recordEvent());
  FERRY_TRY(fillAsync(written, 7, first));
  FERRY_TRY_ASSIGN(const Event filled, first->recordEvent(Timing::Off));
  FERRY_TRY(second->waitOnEvent(filled));
  FERRY_TRY(memcpyAsync(copied, written, second));
  FERRY_TRY(first->synchronizeOnStream(second));
  FERRY_TRY(fillAsync(written, 8, first));
  FERRY_TRY_ASSIGN(const Event end, first->recordEvent(Timing::On));
  FERRY_TRY(end.synchronize());

  FERRY_TRY_ASSIGN(const Milliseconds elapsed, end.elapsedSince(start));
  CHECK(elapsed.count() >= 0 && end.query().value());
  CHECK(onHost(copied) == Ints(4, 7) && onHost(written) == Ints(4, 8));
  return {};
}

Status callbacks() {
  FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
  Ints order;
  FERRY_TRY(stream->addCallback([&] { order.push_back(1); }));
  FERRY_TRY(stream->addCallback([&] { order.push_back(2); }));
  FERRY_TRY(stream->synchronize());
  CHECK(order == Ints{1, 2});

  FERRY_TRY(stream->addCallback([] { throw std::runtime_error("mine"); }));
  CHECK(!stream->synchronize().ok());
  return stream->synchronize();
}

Status recordings() {
  const Stream stream = Stream::getDefault();
  const auto input = onDevice(Ints{1, 2});
  const auto output = onDevice(Ints{0, 0});
  std::atomic<int> replays = 0;
  const auto work = [&] {
    FERRY_TRY(memcpyAsync(output, input, stream));
    return stream.addCallback([&] { ++replays; });
  };
  FERRY_TRY_ASSIGN(const Recording recording, Recording::record(work));
  CHECK(recording.stepCount() > 0 && onHost(output) == Ints{0, 0});

  FERRY_TRY(recording.replay(stream));
  CHECK(onHost(output) == Ints{1, 2});
  Recording shared;
  shared = recording;
  FERRY_TRY(fillAsync(input, 5, stream));
  FERRY_TRY(shared.replay(stream));
  FERRY_TRY(stream.synchronize());
  CHECK(onHost(output) == Ints{5, 5} && replays == 2);
  return {};
}

/// A ring's memory and stages, which carry one number from `in` to `out`.
struct Conveyor {
  static constexpr std::size_t kSlots = 2;

  UniqueHostBuffer<int> in = uniqueHostBuffer<int>(kSlots, "in").value();
  UniqueBuffer<int> uploaded = onDevice(Ints(kSlots));
  UniqueBuffer<int> worked = onDevice(Ints(kSlots));
  UniqueHostBuffer<int> out = uniqueHostBuffer<int>(kSlots, "out").value();

  template <typename Dst, typename Src>
  static FrameStage copying(const Dst& dst, const Src& src) {
    return [&dst, &src](std::size_t slot, Stream stream) {
      return memcpyAsync(dst->createSubBuffer(slot, 1), src->createSubBuffer(slot, 1), stream);
    };
  }
  FrameStage upload() const { return copying(uploaded, in); }
  FrameStage work() const { return copying(worked, uploaded); }
  FrameStage download() const { return copying(out, worked); }
};

Status ringThatRuns() {
  const Conveyor conveyor;
  const FrameRingOptions options{.slots = Conveyor::kSlots,
                                 .upload = conveyor.upload(),
                                 .work = conveyor.work(),
                                 .download = conveyor.download(),
                                 .record = true,
                                 .device = {}};
  FERRY_TRY_ASSIGN(FrameRing ring, FrameRing::create(options));

  int produced = 0;
  Ints consumed;
  const FrameRing::Producer produce = [&](std::size_t slot) -> PotentialValue<bool> {
    conveyor.in->span()[slot] = ++produced;
    return produced <= 5;
  };
  const FrameRing::Consumer consume = [&](const FinishedFrame& frame) {
    CHECK(frame.number == consumed.size() && frame.latency >= Milliseconds(0));
    consumed.push_back(conveyor.out->span()[frame.slot]);
    return Status::OK();
  };
  FERRY_TRY(ring.run(produce, consume));
  CHECK(consumed == countTo(5) && ring.inFlight() == 0);
  return {};
}

Status ringStepByStep() {
  const Conveyor conveyor;
  FrameRing ring;
  FERRY_TRY_ASSIGN(
      ring, FrameRing::create({Conveyor::kSlots, conveyor.upload(), conveyor.work(), conveyor.download(), false, {}}));
  for (const int number : {10, 20}) {
    conveyor.in->span()[ring.nextSlot()] = number;
    FERRY_TRY(ring.submit());
  }
  CHECK(ring.isFull() && ring.inFlight() == 2 && !ring.submit().ok());
  for (const int number : {10, 20}) {
    FERRY_TRY_ASSIGN(const FinishedFrame frame, ring.collect());
    CHECK(conveyor.out->span()[frame.slot] == number);
  }

  const FinishedFrame mock{1, 7, std::chrono::seconds(1)};
  CHECK(mock.slot == 1 && mock.number == 7 && mock.latency.count() == 1000);
  return {};
}

Status programCache() {
  const ProgramCacheReport before = programCacheReport();
  setProgramCacheFolder("");
  const ProgramCacheReport off = programCacheReport();
  CHECK(off.folder.empty() && off.loaded == before.loaded && off.compiled == before.compiled);
  for (const Status& problem : off.problems) {
    CHECK(!problem.ok());
  }
  setProgramCacheFolder(before.folder);
  CHECK(programCacheReport().folder == before.folder);
  return {};
}

/// An address without a type stops compiling if its function gains an overload, and one with a type if it gains a
/// parameter.
Status addressesOfFunctions() {
  const auto list = &listDevices;
  const auto create = &Stream::create;
  const auto synchronize = std::mem_fn(&Stream::synchronize);
  const std::function<Status(const Event&)> waitFor = &Event::synchronize;
  PotentialValue<Event> (Stream::* const record)(Timing) const = &Stream::recordEvent;
  Status (Stream::* const destroy)() const = &Stream::destroy;
  Status (*const choose)(Device) = &setDefaultBackendDevice;
  Status (*const copy)(Destination, LastingSource, Stream) = &memcpyAsync;
  Status (*const clear)(Destination, Stream) = &memsetToZeroAsync;
  PotentialValue<UniqueBuffer<int>> (*const allocate)(std::size_t, std::string_view, Device) = &uniqueBuffer<int>;

  FERRY_TRY(list());
  FERRY_TRY(choose({}));
  FERRY_TRY_ASSIGN(const Stream stream, create({}));
  FERRY_TRY_ASSIGN(const auto zeros, allocate(2, "zeros", {}));
  const auto values = onDevice(Ints{1, 2, 3});
  FERRY_TRY(clear(zeros, stream));
  FERRY_TRY(copy(values, zeros, stream));
  FERRY_TRY(waitFor((stream.*record)(Timing::Off).value()));
  FERRY_TRY(synchronize(stream));
  CHECK(onHost(values) == Ints{0, 0, 3});
  CHECK(std::invoke(&Status::ok, (stream.*destroy)()));
  return {};
}

Cases basicCases() {
  return {CASE(statuses),     CASE(potentialValues), CASE(deviceDescriptions), CASE(choosingDevices),
          CASE(streams),      CASE(events),          CASE(callbacks),          CASE(recordings),
          CASE(ringThatRuns), CASE(ringStepByStep),  CASE(programCache),       CASE(addressesOfFunctions)};
}

}  // namespace
}  // namespace compatibility

int main() {
  using namespace compatibility;
  return runAll({basicCases(), memoryCases(), pictureCases(), tensorCases(), kernelCases()});
}
