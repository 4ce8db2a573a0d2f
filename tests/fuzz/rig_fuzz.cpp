#include <cmath>

#include "fuzz/stored_input.hpp"
#include "stitch/rig.hpp"

/// Run it from the repository's root. The stored rig lies in /proc/self/fd, and the seed finds its pictures by ../cwd.
void ferry::fuzz::tryInput(std::string_view input) {
  const StoredInput stored(input);
  const PotentialValue<tools::Rig> opened = tools::openRig(stored.path());
  if (!opened.ok()) {
    return;
  }
  const tools::Rig& rig = opened.value();
  require(!rig.cameras.empty() && rig.cameras.size() <= tools::Stitcher::kMaxCameras, "the cameras can be stitched");
  require(rig.readers.size() == rig.cameras.size(), "each camera has its reader");
  for (const tools::Camera& camera : rig.cameras) {
    for (const float focal : camera.calibration.focal) {
      require(std::isfinite(focal) && focal > 0, "a focal length is a positive number");
    }
  }
}
