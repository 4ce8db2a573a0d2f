// The CPU backend's <ferry/native.hpp>.

#include <ferry/native.hpp>

#include "check.hpp"
#include "pointers.hpp"

using namespace ferry;

namespace compatibility {
namespace {

Status deviceMemoryIsOrdinary() {
  Ints mine(2);
  FERRY_TRY(fillBlocking(Buffer<int>::wrap(mine.data(), mine.size()), 3));
  CHECK(mine == Ints{3, 3});
  CHECK(onDevice(countTo(2))->get().raw()[1] == 2);
  return {};
}

Status texelsArePacked() {
  FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(2, 2, TexelFormat::R8, "picture"));
  FERRY_TRY(memcpyBlocking(surface, Bytes{1, 2, 3, 4}));
  const NativeSurface native = surface.get();
  CHECK(Bytes(native.raw(), native.raw() + 4) == Bytes{1, 2, 3, 4} && Surface().get().raw() == nullptr);

  FERRY_TRY_ASSIGN(CubemapSurface sky, CubemapSurface::allocate(2, TexelFormat::R8, "sky"));
  FERRY_TRY(memsetBlocking(sky.face(CubeFace::NegativeX), 9));
  CHECK(sky.get().raw()[4] == 9);
  return {};
}

}  // namespace
}  // namespace compatibility

int main() {
  using namespace compatibility;
  return runAll({{CASE(bufferPointers), CASE(rowPointers), CASE(deviceMemoryIsOrdinary), CASE(texelsArePacked)}});
}
