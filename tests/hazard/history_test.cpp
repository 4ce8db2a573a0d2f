#include "hazard/hazards.hpp"
#include "hazard/timeline.hpp"

namespace ferry::test {
namespace {

using detail::History;
using detail::Timeline;
using detail::UseMode;

/// The checker never touches memory, so any address will do.
Status touchByte(Timeline& timeline, std::uintptr_t address, UseMode mode = UseMode::Writes) {
  const detail::MemoryRef byte{.address = {nullptr, address}, .bytes = 1, .claim = detail::Claim::Foreign};
  return timeline.admit({"touch", {{detail::asRow(byte), mode}}});
}

TEST_CASE("a loop over the same memory is remembered once, and pushes nothing older out") {
  History history;
  Timeline looping(history, {"looping"});
  Timeline other(history, {"other"});
  REQUIRE_OK(touchByte(looping, 1));
  for (std::size_t turn = 0; turn < 2 * History::kMaxUses; ++turn) {
    REQUIRE_OK(touchByte(looping, 2, turn % 2 == 0 ? UseMode::Writes : UseMode::Reads));
  }
  CHECK(history.uses().size() == 3);
  CHECK_HAZARD(touchByte(other, 1, UseMode::Reads), "looping");
}

TEST_CASE("a program that never waits, on ever new streams and bytes, is remembered up to a limit") {
  History history;
  Timeline follower(history, {"follower"});
  const std::size_t count = History::kMaxUses + 500;
  Timeline lasting(history, {"lasting"});
  for (std::size_t byte = 0; byte < count; ++byte) {
    Timeline passing(history, {"passing"});
    REQUIRE_OK(touchByte(byte < 400 ? passing : lasting, byte));
    follower.follow(passing.now());
  }
  CHECK(history.uses().size() == History::kMaxUses);
  CHECK(follower.now().streamCount() == 0);
  CHECK_HAZARD(touchByte(follower, 500), "lasting");
  REQUIRE_OK(touchByte(follower, 499));
}

TEST_CASE("a large raster counts for many uses") {
  History history;
  Timeline timeline(history, {"rasters"});
  const auto pattern = std::make_shared<detail::Pattern>();
  pattern->footprints.resize(1);
  pattern->places.resize(History::kMaxUses * History::kPlacesPerUse / 4);
  for (std::uintptr_t address = 0; address < 10; ++address) {
    REQUIRE_OK(timeline.admit({"raster", {{detail::asRow({{nullptr, address}, 1}), UseMode::Reads, pattern}}}));
  }
  CHECK(history.uses().size() == 4);
}

}  // namespace
}  // namespace ferry::test
