#include "streams.hpp"

#include <chrono>
#include <map>
#include <thread>

#include "base/immortal.hpp"
#include "foreign_streams.hpp"
#include "held_owners.hpp"

namespace ferry::python {
namespace {

struct KnownStreams {
  std::map<int, SharedStream> ownByDevice;
  std::map<std::pair<int, StreamNumber>, SharedStream> adopted;
  std::vector<std::weak_ptr<StreamState>> all;
};

SharedStream listed(Stream handle, int device) {
  auto& all = detail::immortal<KnownStreams>().all;
  std::erase_if(all, [](const auto& stream) { return stream.expired(); });
  auto state = std::make_shared<StreamState>(handle, device);
  all.push_back(state);
  return state;
}

SharedStream adopted(const ForeignStream& foreign, int device) {
  auto& known = detail::immortal<KnownStreams>().adopted;
  auto found = known.find({device, foreign.number});
  if (found == known.end()) {
    // Fences cover every stream that Ferry knows, so it forgets those that nothing uses.
    std::erase_if(known, [](const auto& entry) { return entry.second.use_count() == 1; });
    const Stream handle = take(adoptForeignStream(static_cast<std::uintptr_t>(foreign.number), Device(device)));
    found = known.emplace(std::pair(device, foreign.number), listed(handle, device)).first;
    found->second->number = foreign.number;
  }
  if (foreign.keeper && !found->second->keeper) {
    found->second->keeper = ownerOf(foreign.keeper);
  }
  return found->second;
}

/// The library's own waits cannot be interrupted, so this asks. It sleeps for a sixteenth of the time that has passed.
template <typename Awaited>
void pollUntilDone(const Awaited& awaited) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  const auto isDoneSoon = [&]() -> PotentialValue<bool> {
    for (const Clock::time_point end = Clock::now() + 20ms; Clock::now() < end;) {
      FERRY_TRY_ASSIGN(const bool done, awaited.query());
      if (done) {
        FERRY_TRY(awaited.synchronize());
        return true;
      }
      // The shortest sleep takes longer than most work.
      if (const Clock::duration passed = Clock::now() - start; passed < 200us) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::min<Clock::duration>(passed / 16, 2ms));
      }
    }
    return false;
  };
  while (!take(withoutGil(isDoneSoon))) {
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error();
    }
  }
}

}  // namespace

StreamState::~StreamState() {
  handle.reset();
  holdOwner(std::move(keeper));
}

SharedStream createStream(const StreamOptions& options) {
  const int device = take(options.device.index());
  return listed(take(Stream::create(options)), device);
}

std::vector<SharedStream> streamsOf(int device) {
  std::vector<SharedStream> streams;
  for (const auto& listedStream : detail::immortal<KnownStreams>().all) {
    if (SharedStream stream = listedStream.lock(); stream && stream->device == device) {
      streams.push_back(std::move(stream));
    }
  }
  return streams;
}

SharedStream currentStream(int device, Library library) {
  if (hasForeignStreams()) {
    return adopted(currentStreamOf(library, device), device);
  }
  SharedStream& own = detail::immortal<KnownStreams>().ownByDevice[device];
  if (!own) {
    own = createStream({.device = Device(device), .name = "Python's"});
  }
  return own;
}

void read(const Argument& argument, SharedStream& target) {
  if (const StreamObject* own = nullptr; nb::try_cast(argument.object, own) && own != nullptr) {
    target = own->state;
    return;
  }
  for (const auto& [numberName, deviceName] :
       {std::pair("cuda_stream", "device_index"), std::pair("ptr", "device_id")}) {
    const nb::object number = nb::getattr(argument.object, numberName, nb::none());
    const nb::object device = nb::getattr(argument.object, deviceName, nb::none());
    if (nb::isinstance<nb::int_>(number) && nb::isinstance<nb::int_>(device) &&
        nb::hasattr(argument.object, "wait_event")) {
      const int index = nb::cast<int>(device);
      target = adopted({StreamNumber{nb::cast<std::uintptr_t>(number)}, nb::borrow(argument.object)},
                       index >= 0 ? index : take(Device{}.index()));
      return;
    }
  }
  argument.mustBe("a stream of Ferry's, PyTorch's or CuPy's");
}

DLPackStream dlpackNumberOf(const StreamState& stream) {
  constexpr std::int64_t kDefaultStream = 1;
  if (stream.number) {
    return std::max(static_cast<std::int64_t>(*stream.number), kDefaultStream);
  }
  return take(dlpackStream(stream.handle));
}

void waitFor(const Event& event) { pollUntilDone(event); }

void waitFor(Stream stream) {
  // An event, so that work which other threads queue meanwhile does not count.
  if (!take(stream.query())) {
    waitFor(take(stream.recordEvent(Timing::Off)));
  }
  // A failure of the stream's work is reported here.
  if (take(stream.query())) {
    check(withoutGil([&] { return stream.synchronize(); }));
  }
}

}  // namespace ferry::python
