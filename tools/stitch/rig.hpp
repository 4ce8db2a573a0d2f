#pragma once

#include <string>
#include <vector>

#include "io/video_reader.hpp"
#include "stitch/stitcher.hpp"

namespace tools {

/// Each list has an entry for every camera.
struct Rig {
  std::vector<Camera> cameras;
  std::vector<std::string> paths;
  std::vector<VideoReader> readers;
};

/// Reads the rig file and opens its images. A failure names the camera and the field.
ferry::PotentialValue<Rig> openRig(const std::string& path);

}  // namespace tools
