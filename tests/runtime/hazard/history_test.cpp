#include "runtime/hazard/hazards.hpp"
#include "runtime/hazard/stream_clock.hpp"

namespace ferry::test {
namespace {

using detail::History;
using detail::StreamClock;
using detail::UseMode;

/// Gives the stream of the use that it conflicts with, if any. The checker never touches memory, so any address will
/// do.
std::string touchByte(StreamClock& clock, std::uintptr_t address, UseMode mode = UseMode::Writes) {
  const detail::MemoryRef byte{.address = {nullptr, address}, .bytes = 1, .claim = detail::Claim::Foreign};
  const std::optional<detail::Hazard> hazard = clock.admit({"touch", {{detail::asRow(byte), mode}}});
  return hazard ? hazard->earlier.stamp.stream->label : "";
}

TEST_CASE("a loop over the same memory is remembered once, and pushes nothing older out") {
  History history;
  StreamClock looping(history, {"looping"});
  StreamClock other(history, {"other"});
  REQUIRE(touchByte(looping, 1).empty());
  for (std::size_t turn = 0; turn < 2 * History::kMaxUses; ++turn) {
    REQUIRE(touchByte(looping, 2, turn % 2 == 0 ? UseMode::Writes : UseMode::Reads).empty());
  }
  CHECK(history.uses().size() == 3);
  CHECK(touchByte(other, 1, UseMode::Reads) == "looping");
}

TEST_CASE("a program that never waits, on ever new streams and bytes, is remembered up to a limit") {
  History history;
  StreamClock follower(history, {"follower"});
  const std::size_t count = History::kMaxUses + 500;
  StreamClock lasting(history, {"lasting"});
  for (std::size_t byte = 0; byte < count; ++byte) {
    StreamClock passing(history, {"passing"});
    REQUIRE(touchByte(byte < 400 ? passing : lasting, byte).empty());
    follower.follow(passing.now());
  }
  CHECK(history.uses().size() == History::kMaxUses);
  CHECK(follower.now().streamCount() == 0);
  CHECK(touchByte(follower, 500) == "lasting");
  REQUIRE(touchByte(follower, 499).empty());
}

TEST_CASE("the index finds exactly the spans that share a byte") {
  Random random(5);
  const auto anySpan = [&] {
    const std::size_t bytes = random.between(1, std::size_t{1} << random.between(0, 12));
    return detail::ByteSpan(
        detail::asRow({{random.between(0, 3) == 0 ? &random : nullptr, random.between(0, 9000)}, bytes}));
  };
  detail::SpanIndex index;
  std::vector<detail::ByteSpan> spans;
  while (spans.size() < 500) {
    const detail::ByteSpan span = anySpan();
    std::set<std::uint64_t> expected;
    for (std::size_t number = 0; number < spans.size(); ++number) {
      const detail::ByteSpan& other = spans[number];
      if (other.start.object == span.start.object && other.start.offset < span.end && span.start.offset < other.end) {
        expected.insert(number);
      }
    }
    std::set<std::uint64_t> found;
    index.forEachMeeting(span, [&](std::uint64_t number) { found.insert(number); });
    REQUIRE(found == expected);
    index.add(span, spans.size());
    spans.push_back(span);
  }
}

TEST_CASE("a large raster counts for many uses") {
  History history;
  StreamClock clock(history, {"rasters"});
  const auto pattern = std::make_shared<detail::Pattern>();
  pattern->footprints.resize(1);
  pattern->places.resize(History::kMaxUses * History::kPlacesPerUse / 4);
  for (std::uintptr_t address = 0; address < 10; ++address) {
    REQUIRE_FALSE(clock.admit({"raster", {{detail::asRow({{nullptr, address}, 1}), UseMode::Reads, pattern}}}));
  }
  CHECK(history.uses().size() == 4);
}

}  // namespace
}  // namespace ferry::test
