// The checker against a model that keeps every byte and every ancestor of every operation.

#include <bitset>

#include "runtime/hazard/hazards.hpp"
#include "support/plain_raster.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kArenaBytes = 2048;
constexpr std::size_t kStepsPerRound = 256;
constexpr std::size_t kRacingStreams = 4;

using ByteSet = std::bitset<kArenaBytes>;
using StepSet = std::bitset<kStepsPerRound>;

struct Touch {
  ByteSet written{};
  ByteSet read{};
};

class RaceModel {
 public:
  /// False for a race.
  bool add(std::size_t stream, const Touch& touch) {
    for (std::size_t step = 0; step < touches_.size(); ++step) {
      const Touch& earlier = touches_[step];
      const bool meets =
          (touch.written & (earlier.written | earlier.read)).any() || (touch.read & earlier.written).any();
      if (meets && !before[stream][step] && !knownDone[step]) {
        return false;
      }
    }
    before[stream].set(touches_.size());
    touches_.push_back(touch);
    return true;
  }

  std::array<StepSet, kRacingStreams> before{};
  StepSet knownDone;

 private:
  std::vector<Touch> touches_;
};

class RacingProgram {
 public:
  explicit RacingProgram(std::uint64_t seed) : random_(seed) {
    for (UniqueStream& stream : streams_) {
      stream = take(UniqueStream::create());
    }
  }

  void step() {
    const std::size_t stream = random_.between(0, kRacingStreams - 1);
    const std::size_t other = random_.between(0, kRacingStreams - 1);
    const std::size_t choice = random_.between(0, 39);
    if (choice < 3) {
      events_.emplace_back(take(streams_[stream]->recordEvent()), model_.before[stream]);
    } else if (choice < 6 && !events_.empty()) {
      const auto& [event, before] = events_[random_.between(0, events_.size() - 1)];
      REQUIRE_OK(choice == 3 ? event.synchronize() : streams_[stream]->waitOnEvent(event));
      (choice == 3 ? model_.knownDone : model_.before[stream]) |= before;
    } else if (choice < 9) {
      REQUIRE_OK(streams_[stream]->synchronizeOnStream(streams_[other]));
      model_.before[stream] |= model_.before[other];
    } else if (choice == 9) {
      REQUIRE_OK(streams_[stream]->synchronize());
      model_.knownDone |= model_.before[stream];
    } else {
      Touch touch;
      const Status status = choice < 25 ? useRows(streams_[stream], touch) : useRegions(streams_[stream], touch);
      // Random regions may overlap each other.
      if (status.getType() != ErrType::InvalidConfiguration) {
        const bool ordered = model_.add(stream, touch);
        REQUIRE(status.getType() == (ordered ? ErrType::None : ErrType::Hazard));
        ++(ordered ? admitted : refused);
      }
    }
  }

  std::size_t admitted = 0;
  std::size_t refused = 0;

 private:
  /// From few choices, so that the same rows come up again.
  Status useRows(Stream stream, Touch& touch) {
    const std::size_t width = 1 + 7 * random_.between(0, 2);
    const Layout2D layout{width, 1 + 4 * random_.between(0, 2),
                          std::array<std::size_t, 3>{width, 32, 47}[random_.between(0, 2)]};
    const std::size_t start = 13 * random_.between(0, 60);
    const Buffer2D rows = pitched(arena_->createSubBuffer(start), layout);
    const bool writes = random_.between(0, 1) == 0;
    for (std::size_t byte = 0; byte < layout.widthBytes * layout.height; ++byte) {
      (writes ? touch.written : touch.read).set(start + byte / width * layout.pitchBytes + byte % width);
    }
    return writes ? memsetToZeroAsync(rows, stream)
                  : memcpyAsync(take(uniqueBuffer<std::uint8_t>(kArenaBytes, "sink")), rows, stream);
  }

  Placement placement() {
    constexpr std::array<std::int64_t, 6> kStrides{32, -32, 47, 2, 1, -1};
    return {random_.between(200, 1000), {kStrides[random_.between(0, 2)], kStrides[random_.between(3, 5)]}};
  }

  Status useRegions(Stream stream, Touch& touch) {
    if (regions_.empty() || random_.between(0, 2) > 0) {
      regions_.resize(random_.between(1, 3));
      for (Region& region : regions_) {
        region = {{random_.between(1, 4), random_.between(1, 5)}, placement(), placement()};
      }
    }
    const std::size_t shift = random_.between(0, 1);
    for (const Region& region : regions_) {
      forEachElement(region, [&](std::size_t to, std::size_t from) {
        touch.written.set(to);
        touch.read.set(from + shift);
      });
    }
    const auto job = raster(arena_, {arena_->createSubBuffer(shift)}, regions_);
    if (random_.between(0, 3) > 0) {
      return job.run(stream);
    }
    FERRY_TRY_ASSIGN(const RasterPlan plan, job.plan());
    return plan.run(stream);
  }

  Random random_;
  RaceModel model_;
  UniqueBuffer<std::uint8_t> arena_ = upload(Bytes(kArenaBytes), "arena");
  std::array<UniqueStream, kRacingStreams> streams_;
  std::vector<std::pair<Event, StepSet>> events_;
  std::vector<Region> regions_;
};

TEST_CASE("random programs are refused exactly where a byte is raced for") {
  std::size_t admitted = 0;
  std::size_t refused = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    RacingProgram program(seed);
    for (std::size_t step = 0; step < kStepsPerRound; ++step) {
      program.step();
    }
    admitted += program.admitted;
    refused += program.refused;
  }
  CHECK(admitted > 2000);
  CHECK(refused > 2000);
}

}  // namespace
}  // namespace ferry::test
