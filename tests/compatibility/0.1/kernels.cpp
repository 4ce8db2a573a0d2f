// Launches, tuning, and the tuning cache that 0.1 stored. It reads that from the working folder.

#include <unistd.h>

#include <array>
#include <cinttypes>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

#include <ferry/fill.hpp>
#include <ferry/launch.hpp>
#include <ferry/range.hpp>
#include <ferry/tuning.hpp>

#include "check.hpp"
#include "language.kernel.h"

using namespace ferry;

namespace compatibility {
namespace {

Status ranges() {
  const Range line = 5;
  const Range box = Range(std::size_t{2}, 2U, 2L).grouped({2, 2});
  CHECK(line.x == 5 && line.y == 1 && line.z == 1 && line.group == GroupShape{});
  CHECK(box.z == 2 && box.group == GroupShape{.x = 2, .y = 2});

  const auto out = onDevice(Ints(8));
  FERRY_TRY(launch<kernels::numberItems>(box, Stream::getDefault(), out, 2, constant<2>));
  CHECK(onHost(out) == Ints{0, 1, 10, 11, 100, 101, 110, 111});
  CHECK(isRefused(launch<kernels::numberItems>({2, 2}, Stream::getDefault(), Buffer<int>(), 2, 2)));
  return {};
}

Status valueArguments() {
  FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
  const auto longs = onDevice(std::vector<long>(8));
  FERRY_TRY(launch<kernels::widenScalars>(8, stream, longs.borrow(), std::uint8_t{1}, short{-2}, std::uint16_t{3}, 4U,
                                          -5'000'000'000L, 6UL, kernels::make_int2(7, 8)));
  CHECK(onHost(longs) == std::vector<long>{1, -2, 3, 4, -5'000'000'000L, 6, 7, 8});

  const kernels::ToneSettings settings{{1, 2, 3, 4}, {10, 20}, 1};
  FERRY_TRY_ASSIGN(const auto each, uniqueBuffer<kernels::ToneSettings>(1, "settings"));
  FERRY_TRY(memcpyBlocking(each, &settings));
  const auto floats = onDevice(Floats(4));
  FERRY_TRY(launch<kernels::applyTone>(1, stream, floats->as<kernels::float4>(), each.borrow_const(), settings));
  CHECK(onHost(floats) == Floats{21, 24, 29, 36});
  return {};
}

Status planeArguments() {
  const Stream stream = Stream::getDefault();
  const auto numbers = onDevice(countTo(6));
  FERRY_TRY_ASSIGN(const UniqueBuffer2D rows, uniqueBuffer2D(12, 2, "rows"));
  FERRY_TRY(launch<kernels::tentRows>({3, 2}, stream, rows, pitched(numbers.borrow_const(), {12, 2}), constant<2>));
  CHECK(onHost<int>(rows, 6) == Ints{10, 16, 22, 34, 40, 46});

  const auto bytes = onDevice(Bytes{0, 1, 2, 3});
  const Buffer2D corner = rows->view({0, 0, 2, 2});
  FERRY_TRY(launch<kernels::invertUpsideDown>({2, 2}, stream, corner, pitched(bytes.borrow(), {2, 2})));
  CHECK(onHost<std::uint8_t>(corner, 4) == Bytes{253, 252, 255, 254});
  return {};
}

Status maths() {
  const Stream stream = Stream::getDefault();
  const auto words = onDevice(std::vector<unsigned>(10));
  FERRY_TRY(launch<kernels::integerMaths>(1, stream, words, 3, 0x44332211U));
  CHECK(onHost(words) == std::vector<unsigned>{1, 2, 3, 4, 3, 10, 0x55443322, 0x88551122, 0x40400000, 0x4200});

  const auto exact = onDevice(Floats(16));
  FERRY_TRY(launch<kernels::exactMaths>(16, stream, exact, 2.5F));
  CHECK(onHost(exact) == Floats{2.5F, 1, 2.5F, 2, 1, 2, 3, 2, 2.5F, 6, 1, 4, 10.25F, 20.25F, 3, -2});

  const auto rounded = onDevice(Floats(11));
  FERRY_TRY(launch<kernels::roundedMaths>(11, stream, rounded, 0.5F));
  const std::vector<double> wanted{std::sin(0.5),  std::cos(0.5),  std::tan(0.5),        std::asin(0.5),
                                   std::acos(0.5), std::atan(0.5), std::atan2(0.5, 2.0), std::hypot(0.5, 2.0),
                                   std::exp(0.5),  std::log(0.5),  std::pow(0.5, 1.5)};
  CHECK(repeats(onHost(rounded), wanted, 1e-5));

  const auto pixel = onDevice(Bytes{1, 2, 3, 4});
  const auto four = onDevice(Ints(4));
  const auto two = onDevice(Ints(2));
  FERRY_TRY(launch<kernels::vectorMaths>(1, stream, pitched(four.borrow(), {16, 1}), two->as<kernels::int2>(),
                                         pitched(pixel.borrow(), {4, 1})));
  CHECK(onHost(four) == Ints{7, 12, 18, 126} && onHost(two) == Ints{4, 4});
  return {};
}

Status imageArguments() {
  const Stream stream = Stream::getDefault();
  FERRY_TRY_ASSIGN(Surface picture, Surface::allocate(3, 2, TexelFormat::RGBA8, "picture"));
  FERRY_TRY_ASSIGN(Surface turned, Surface::allocate(3, 2, TexelFormat::RGBA8, "turned"));
  FERRY_TRY(memcpyBlocking(picture, countTo(6)));
  FERRY_TRY(launch<kernels::turnTexels>({3, 2}, stream, turned, picture.view()));
  CHECK(onHost<int>(turned, 6) == Ints{6, 5, 4, 3, 2, 1});

  FERRY_TRY_ASSIGN(Surface row, Surface::allocate(3, 1, TexelFormat::R32F, "row"));
  FERRY_TRY(memcpyBlocking(row, Floats{2, 4, 10}));
  const auto samples = onDevice(Floats(4));
  const kernels::Sampler panorama{
      .filter = kernels::FilterLinear, .addressX = kernels::AddressWrap, .addressY = kernels::AddressClamp};
  FERRY_TRY(launch<kernels::sampleRow>(4, stream, samples, row, panorama));
  CHECK(repeats(onHost(samples), {2, 0, 3, 6}, 0.1));

  FERRY_TRY_ASSIGN(CubemapSurface sky, CubemapSurface::allocate(2, TexelFormat::R32F, "sky"));
  const auto seen = onDevice(Floats(3));
  FERRY_TRY(launch<kernels::numberFaces>({2, 2, kCubeFaces}, stream, sky));
  FERRY_TRY(launch<kernels::lookAround>(3, stream, seen, sky));
  CHECK(repeats(onHost(seen), {21, 23, 24}, 0.01));
  return {};
}

/// The launches whose shapes are in the stored cache, beside some of Ferry's own.
Status launchWhatWasTuned() {
  const Stream stream = Stream::getDefault();
  const auto in = onDevice(Ints(512 * 100));
  const auto out = onDevice(Ints(512 * 100));
  const Layout2D layout{512 * sizeof(int), 100};
  FERRY_TRY(launch<kernels::numberItems>({40, 30, 3}, stream, out, 40, 30));
  FERRY_TRY(launch<kernels::tentRows>({512, 100}, stream, pitched(out.borrow(), layout), pitched(in.borrow(), layout),
                                      constant<2>));
  return stream.synchronize();
}

PotentialValue<TuningResult> tuneOneKernel(const UniqueBuffer<int>& out) {
  return tune<kernels::numberItems>({64, 4}, Stream::getDefault(), out, 64, 4);
}

/// A file that is removed when this is dropped.
struct ScratchFile {
  std::string path = std::filesystem::temp_directory_path() / ("ferry-tuning-" + std::to_string(getpid()) + ".json");
  ~ScratchFile() { std::remove(path.c_str()); }
};

Status tuning() {
  TuningCache::clear();
  const auto out = onDevice(Ints(256));
  FERRY_TRY_ASSIGN(const TuningResult result, tuneOneKernel(out));
  CHECK(result.kernel == "numberItems" && result.failure.ok() && onHost(out) == Ints(256));
  CHECK(result.best.group.x > 0 && result.best.group.y > 0 && result.best.time <= result.untuned.time);
  const TuningResult mock{"mock", {{8, 8}, Microseconds(2)}, TimedShape{.group = {32, 1}, .time = Microseconds(1)}};
  CHECK(mock.untuned.group.y == 8 && mock.best.time.count() == 1);

  FERRY_TRY_ASSIGN(const std::vector<TuningResult> results, tuneDuring(&launchWhatWasTuned));
  CHECK(results.size() >= 2);
  const std::size_t entries = TuningCache::size();
  CHECK(entries == 1 + results.size());

  const ScratchFile file;
  const std::vector<std::byte> blob = TuningCache::toBlob();
  CHECK(TuningCache::load(file.path).value() == 0);
  FERRY_TRY(TuningCache::save(file.path));
  TuningCache::clear();
  CHECK(TuningCache::size() == 0 && TuningCache::load(file.path).value() == entries);
  TuningCache::clear();
  CHECK(TuningCache::load(blob).value() == entries);
  CHECK(!TuningCache::load(std::span(blob).first(blob.size() / 2)).ok());
  return {};
}

constexpr const char* kStoredCache = "tuning_cache.json";
constexpr std::size_t kStoredEntries = 8;

/// A cache that is wholly for other machines is refused, so this machine first saves an entry of its own into it.
Status storedCacheIsShared() {
  const ScratchFile file;
  std::ofstream(file.path) << std::ifstream(kStoredCache).rdbuf();
  TuningCache::clear();
  FERRY_TRY(tuneOneKernel(onDevice(Ints(256))));
  FERRY_TRY(TuningCache::save(file.path));
  TuningCache::clear();
  FERRY_TRY(TuningCache::load(file.path));
  CHECK(TuningCache::size() == kStoredEntries + 1);
  return {};
}

std::string jsonString(const std::string& text) {
  std::string json = "\"";
  for (const char letter : text) {
    json += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  }
  return json + '"';
}

/// 64-bit FNV-1a, in hexadecimal.
std::string checksumOf(const std::string& text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
  return digits.data();
}

/// The stored cache as 0.1 would have written it for another device: only the keys and the checksum differ.
std::string storedCacheFor(const DeviceInfo& device) {
  const std::string key = "{\"backend\":" + jsonString(kBackendName) + ",\"device\":" + jsonString(device.name) +
                          ",\"driver\":" + jsonString(device.driverVersion);
  std::string entries;
  std::ifstream stored(kStoredCache);
  for (std::string line; std::getline(stored, line);) {
    if (const std::size_t rest = line.find(",\"group\":"); rest != std::string::npos) {
      entries += "\n    " + key + line.substr(rest);
    }
  }
  return "{\n  \"format\": \"ferry-tuning\",\n  \"version\": 1,\n  \"checksum\": \"" + checksumOf(entries) +
         "\",\n  \"entries\": [" + entries + "\n  ]\n}\n";
}

Status storedCacheIsUsed() {
  const ScratchFile file;
  FERRY_TRY_ASSIGN(const DeviceInfo device, Device{}.info());
  std::ofstream(file.path) << storedCacheFor(device);
  TuningCache::clear();
  FERRY_TRY_ASSIGN(const std::size_t usable, TuningCache::load(file.path));
  CHECK(usable == kStoredEntries && TuningCache::size() == kStoredEntries);

  FERRY_TRY_ASSIGN(const std::vector<TuningResult> tunedAnew, tuneDuring(launchWhatWasTuned));
  for (const TuningResult& result : tunedAnew) {
    CHECK(!result.kernel.starts_with("numberItems") && !result.kernel.starts_with("tentRows"));
  }
  return {};
}

}  // namespace

Cases kernelCases() {
  return {CASE(ranges),         CASE(valueArguments), CASE(planeArguments),      CASE(maths),
          CASE(imageArguments), CASE(tuning),         CASE(storedCacheIsShared), CASE(storedCacheIsUsed)};
}

}  // namespace compatibility
