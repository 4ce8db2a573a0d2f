// ferry-scene: films a made-up landscape with a rig of six cameras, and says how far a panorama is from it.

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "io/errors.hpp"
#include "io/png.hpp"
#include "scene/scene.hpp"

namespace tools {
namespace {

ferry::Status filmRig(const std::filesystem::path& folder, std::size_t side) {
  std::filesystem::create_directories(folder);
  nlohmann::ordered_json cameras;
  for (const Calibration& camera : cubeRig(side)) {
    const std::string image = fmt::format("camera{}.png", cameras.size() + 1);
    FERRY_TRY_ASSIGN(OutputFile file, OutputFile::create(folder / image));
    FERRY_TRY(writePng(file, {ferry::PixelFormat::RGB, side, side}, filmScene(camera, side)));
    FERRY_TRY(file.commit());
    cameras.push_back({{"image", image},
                       {"fx", camera.focal[0]},
                       {"fy", camera.focal[1]},
                       {"cx", camera.centre[0]},
                       {"cy", camera.centre[1]},
                       {"k", camera.k},
                       {"rotation", camera.rotation}});
  }
  const std::string text = nlohmann::ordered_json{{"cameras", cameras}}.dump(2) + '\n';
  FERRY_TRY_ASSIGN(OutputFile file, OutputFile::create(folder / "rig.json"));
  FERRY_TRY(file.write(std::as_bytes(std::span(text))));
  return file.commit();
}

ferry::Status compareWithScene(const std::string& path) {
  FERRY_TRY_ASSIGN(InputFile file, InputFile::open(path));
  FERRY_TRY_ASSIGN(const Png panorama, readPng(file));
  if (panorama.spec.format != ferry::PixelFormat::RGB) {
    return inputError(path, "it is not 8-bit RGB, as ferry-stitch writes for this rig");
  }
  const std::vector<std::byte> truth = truePanorama(panorama.spec.width, panorama.spec.height);
  double squares = 0;
  int worst = 0;
  for (std::size_t index = 0; index < truth.size(); ++index) {
    const int error = std::abs(std::to_integer<int>(panorama.pixels[index]) - std::to_integer<int>(truth[index]));
    squares += error * error;
    worst = std::max(worst, error);
  }
  fmt::print("Against the scene, in levels of 255: {:.2f} root mean square, {} at worst\n",
             std::sqrt(squares / static_cast<double>(truth.size())), worst);
  return ferry::Status::OK();
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  const tools::SceneOptions options = tools::parseSceneOptions(argc, argv);
  return tools::exitCode(
      "ferry-scene", options.film ? tools::filmRig(options.path, options.side) : tools::compareWithScene(options.path));
} catch (const std::exception& exception) {
  return tools::exitCode("ferry-scene", exception);
}
