#include "stitch/rig.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "io/container.hpp"

namespace tools {
namespace {

using RigJson = nlohmann::json;

constexpr std::size_t kMaxRigBytes = std::size_t{1} << 20U;

bool readInto(float& number, const RigJson& json) {
  const bool fits = json.is_number() && std::abs(json.get<double>()) < 1e9;
  number = fits ? json.get<float>() : 0;
  return fits;
}

template <typename Element, std::size_t Count>
bool readInto(std::array<Element, Count>& list, const RigJson& json) {
  bool fits = json.is_array() && json.size() == Count;
  for (std::size_t index = 0; fits && index < Count; ++index) {
    fits = readInto(list[index], json[index]);
  }
  return fits;
}

/// To two decimals: the rows have length 1, and each is the cross product of the next two.
bool isRotation(const std::array<std::array<float, 3>, 3>& rows) {
  bool holds = true;
  for (std::size_t entry = 0; entry < 9; ++entry) {
    const auto at = [&](std::size_t down, std::size_t across) {
      return rows[(entry / 3 + down) % 3][(entry + across) % 3];
    };
    holds = holds && std::abs(at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1) - at(0, 0)) < 0.03F &&
            std::abs(std::hypot(at(0, 0), at(0, 1), at(0, 2)) - 1) < 0.03F;
  }
  return holds;
}

/// `where` is how messages refer to the camera.
ferry::PotentialValue<Calibration> calibrationOf(const RigJson& camera, const std::string& where) {
  const auto read = [&](const char* field, auto& value, std::string_view wanted, const auto& isValid) {
    if (!camera.contains(field)) {
      return inputError(where, "\"{}\" is missing", field);
    }
    return readInto(value, camera[field]) && isValid(value) ? ferry::Status::OK()
                                                            : inputError(where, "\"{}\" must be {}", field, wanted);
  };
  const auto any = [](const auto& /*value*/) { return true; };
  const auto isPositive = [](float value) { return value > 0; };
  Calibration calibration;
  FERRY_TRY(read("fx", calibration.focal[0], "a positive number of pixels", isPositive));
  FERRY_TRY(read("fy", calibration.focal[1], "a positive number of pixels", isPositive));
  FERRY_TRY(read("cx", calibration.centre[0], "a number of pixels", any));
  FERRY_TRY(read("cy", calibration.centre[1], "a number of pixels", any));
  FERRY_TRY(read("k", calibration.k, "a flat list of 4 numbers", any));
  FERRY_TRY(read("rotation", calibration.rotation, "3 rows of 3 numbers that neither scale nor mirror", isRotation));
  return calibration;
}

ferry::Status addCamera(Rig& rig, const RigJson& camera, const std::string& rigPath) {
  std::string where = fmt::format("{}: camera {}", rigPath, rig.cameras.size() + 1);
  const std::string image = camera.contains("image") && camera["image"].is_string() ? camera["image"] : "";
  const std::string path = std::filesystem::path(".") / std::filesystem::path(rigPath).parent_path() / image;
  if (image.empty() ||
      (containerOf(path) != Container::Png && containerOf(path) != Container::Y4m && !mayBeEncoded(path))) {
    return inputError(where, "\"image\" must be the name of a .png or .y4m file{}", orEncoded());
  }
  where += fmt::format(" ({})", image);
  FERRY_TRY_ASSIGN(const Calibration calibration, calibrationOf(camera, where));
  ferry::PotentialValue<VideoReader> reader = VideoReader::open(path);
  if (!reader.ok()) {
    return inputError(where, "\"image\": {}", reader.status().toString());
  }
  const ferry::FrameSpec& spec = reader.value().spec();
  if (const auto [cx, cy] = calibration.centre;
      cx < 0 || cy < 0 || cx > 0.9F * static_cast<float>(spec.width) || cy > 0.9F * static_cast<float>(spec.height)) {
    fmt::print(stderr, "{}: warning: \"cx\" and \"cy\" lie far from the middle of {}x{}; are they for another size?\n",
               where, spec.width, spec.height);
  }
  rig.cameras.push_back({spec, calibration});
  rig.paths.push_back(path);
  rig.readers.push_back(reader.releaseValue());
  return ferry::Status::OK();
}

/// JSON has no NaN or infinity, but Python and others write them all the same.
bool stoppedAtNonFinite(const RigJson::parse_error& error, std::string_view text) {
  const std::string_view rest = text.substr(std::min(error.byte - 1, text.size()));
  return rest.starts_with("NaN") || rest.starts_with("Infinity");
}

ferry::PotentialValue<RigJson> readJson(const std::string& path) {
  FERRY_TRY_ASSIGN(InputFile file, InputFile::open(path));
  std::string text(kMaxRigBytes + 1, '\0');
  FERRY_TRY_ASSIGN(const std::size_t bytes, file.read(std::as_writable_bytes(std::span(text))));
  if (bytes > kMaxRigBytes) {
    return inputError(path, "a rig file has {} bytes at most", kMaxRigBytes);
  }
  text.resize(bytes);
  try {
    return RigJson::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const RigJson::parse_error& error) {
    const std::string_view cause = error.what();
    return inputError(path, "{}: {}",
                      stoppedAtNonFinite(error, text) ? "its numbers must be finite" : "it is not JSON in UTF-8",
                      cause.substr(0, cause.find("; last read")));
  } catch (const RigJson::out_of_range& overflow) {
    return inputError(path, "its numbers must be finite: {}", overflow.what());
  }
}

}  // namespace

ferry::PotentialValue<Rig> openRig(const std::string& path) {
  FERRY_TRY_ASSIGN(const RigJson json, readJson(path));
  const auto cameras = json.find("cameras");
  if (cameras == json.end() || !cameras->is_array() || cameras->empty() || cameras->size() > Stitcher::kMaxCameras) {
    return inputError(path, "\"cameras\" must be a list of 1 to {} cameras", Stitcher::kMaxCameras);
  }
  Rig rig;
  for (const RigJson& camera : *cameras) {
    FERRY_TRY(addCamera(rig, camera, path));
  }
  return rig;
}

}  // namespace tools
