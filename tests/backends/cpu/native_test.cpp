#include <ferry/native.hpp>

#include "support/test.hpp"

namespace ferry::test {
namespace {

TEST_CASE("a surface's texels are packed rows of host memory") {
  Surface surface = take(Surface::allocate(3, 2, TexelFormat::R8, "plain"));
  REQUIRE_OK(memsetToZeroBlocking(surface));
  REQUIRE_OK(memsetBlocking(surface.view({1, 1, 2, 1}), 5));
  REQUIRE_BYTES(Bytes(surface.get().raw(), surface.get().raw() + 6), Bytes{0, 0, 0, 0, 5, 5});
}

}  // namespace
}  // namespace ferry::test
