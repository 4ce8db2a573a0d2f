#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "stitch/stitcher.hpp"

// A made-up landscape, as a formula on the host, so that there is a truth to hold a panorama against.
namespace tools {

/// Front, right, back, left, up and down, each a little askew, for square pictures of that side.
std::vector<Calibration> cubeRig(std::size_t side);

/// Both give packed RGB.
std::vector<std::byte> filmScene(const Calibration& camera, std::size_t side);
std::vector<std::byte> truePanorama(std::size_t width, std::size_t height);

}  // namespace tools
