#pragma once

#include <cuda.h>

#include <cstdint>

// Version 2.0 of the binary interface of the driver's optical flow library, for which no toolkit has a header.
namespace ferry::inline FERRY_ABI::backend::nvof {

inline constexpr const char* kLibrary = "libnvidia-opticalflow.so.1";
/// `Result (std::uint32_t version, Functions*)`
inline constexpr const char* kEntryPoint = "NvOFAPICreateInstanceCuda";
inline constexpr std::uint32_t kVersion = 0x20;

struct Session;
struct Buffer;

enum class Result : std::uint32_t {
  Success,
  NoEngine,
  UnsupportedDevice,
  DeviceGone,
  BadPointer,
  BadParameter,
  BadCallOrder,
  BadVersion,
  OutOfMemory,
  NotInitialised,
  UnsupportedFeature,
  Other,
};

enum class Flag : std::uint32_t { Off, On };
enum class Mode : std::uint32_t { Flow = 1, Stereo };
enum class Level : std::uint32_t { Slow = 5, Medium = 10, Fast = 20 };
enum class Storage : std::uint32_t { Array = 1, Pointer };
enum class Usage : std::uint32_t { Input = 1, Output, Hint, Cost };
enum class Format : std::uint32_t { Gray8 = 1, Disparity = 4, Vector = 5, Cost8 = 7 };
enum class Capability : std::uint32_t {
  OutputGrids,
  HintGrids,
  HintsInFlow,
  HintsInStereo,
  MinWidth,
  MinHeight,
  MaxWidth,
  MaxHeight,
  Regions,
  MaxRegions,
};

struct Settings {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t outputGrid = 0;
  std::uint32_t hintGrid = 0;
  Mode mode = Mode::Flow;
  Level level = Level::Fast;
  Flag hints{};
  Flag cost{};
  void* reserved = nullptr;
  std::uint32_t disparityRange = 0;
  Flag regions{};
};

struct BufferShape {
  std::uint32_t width, height;
  Usage usage;
  Format format;
};

struct Strides {
  struct {
    std::uint32_t pitchBytes, rowsToNextPlane;
  } planes[3];
  std::uint32_t planeCount;
};

struct Region {
  std::uint32_t x, y, width, height;
};

/// Vectors point from `first` to `second`.
struct Inputs {
  Buffer* first = nullptr;
  Buffer* second = nullptr;
  Buffer* hints = nullptr;
  Flag noTemporalHints{};
  std::uint32_t padding = 0;
  void* reserved = nullptr;
  std::uint32_t morePadding = 0;
  std::uint32_t regionCount = 0;
  const Region* regions = nullptr;
};

struct Outputs {
  Buffer* motion = nullptr;
  Buffer* cost = nullptr;
  void* reserved = nullptr;
};

struct Functions {
  Result (*createSession)(CUcontext, Session**);
  Result (*initialise)(Session*, const Settings*);
  Result (*createBuffer)(Session*, const BufferShape*, Storage, Buffer**);
  CUarray (*arrayOf)(Buffer*);
  CUdeviceptr (*pointerOf)(Buffer*);
  Result (*stridesOf)(Buffer*, Strides*);
  Result (*setStreams)(Session*, CUstream input, CUstream output);
  Result (*execute)(Session*, const Inputs*, Outputs*);
  Result (*destroyBuffer)(Buffer*);
  Result (*destroySession)(Session*);
  Result (*lastError)(Session*, char* text, std::uint32_t* size);
  /// With null values it gives their count.
  Result (*capability)(Session*, Capability, std::uint32_t* values, std::uint32_t* count);
};

static_assert(sizeof(Settings) == 48 && sizeof(BufferShape) == 16 && sizeof(Strides) == 28);
static_assert(sizeof(Inputs) == 56 && sizeof(Outputs) == 24 && sizeof(Functions) == 12 * sizeof(void*));

}  // namespace ferry::inline FERRY_ABI::backend::nvof
