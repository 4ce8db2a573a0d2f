// Every pair of formats, and every way that the kernel can take between them.

#include <fmt/core.h>

#include <map>
#include <sstream>

#include "base/hash.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

struct SizeRange {
  std::size_t leastWidth, mostWidth, leastHeight, mostHeight;
};

/// The first is all border. The second has an interior whatever the filter.
constexpr SizeRange kTiny{1, 7, 1, 5};
constexpr SizeRange kWithInterior{32, 55, 10, 13};

struct Trial {
  Trial(Random& random, PixelFormat from, PixelFormat format, const SizeRange& sizes, ChromaFilter filter)
      : source(randomPicture(specOf(random, from, sizes), random)),
        to{format, source.spec.width, source.spec.height, randomTags(random)},
        options{filter, {static_cast<Demosaic>(random.between(0, 1))}} {}

  static FrameSpec specOf(Random& random, PixelFormat format, const SizeRange& sizes) {
    const std::size_t least = isBayer(format) ? 2 : 1;
    return {format, random.between(std::max(least, sizes.leastWidth), sizes.mostWidth),
            random.between(std::max(least, sizes.leastHeight), sizes.mostHeight), randomTags(random)};
  }

  Picture source;
  FrameSpec to;
  ConvertOptions options;
};

/// Checks every sample of a few conversions, and hashes them. The pictures depend on the pair alone.
std::string hashOfPair(PixelFormat from, PixelFormat to) {
  Random random(detail::stableHash(describe(to).name, detail::stableHash(describe(from).name, 0)));
  std::uint64_t hash = 0;
  for (const auto& [sizes, filter] : {std::pair(kTiny, static_cast<ChromaFilter>(random.between(0, 1))),
                                      std::pair(kWithInterior, static_cast<ChromaFilter>(random.between(0, 1)))}) {
    const Trial trial(random, from, to, sizes, filter);
    const Picture result = converted(trial.source, to, trial.to.colour, trial.options);
    requireConverted(result, trial.source, trial.options);
    hash = detail::stableHash({reinterpret_cast<const char*>(result.bytes.data()), result.bytes.size()}, hash);
  }
  return fmt::format("{:06x}", hash >> 40U);
}

/// The first of each layout, and of each kind of mosaic.
std::vector<PixelFormat> oneOfEachLayout() {
  std::map<std::pair<int, bool>, PixelFormat> firsts;
  for (const PixelFormatInfo& info : pixelFormats()) {
    firsts.try_emplace({detail::layoutOf(info.format), isBayer(info.format)}, info.format);
  }
  std::vector<PixelFormat> formats;
  std::ranges::transform(firsts, std::back_inserter(formats), [](const auto& first) { return first.second; });
  return formats;
}

template <typename Check>
void forEachPairOfLayouts(const Check& check) {
  const std::vector formats = oneOfEachLayout();
  for (const PixelFormat from : formats) {
    for (const PixelFormat to : formats) {
      if (!isBayer(to)) {
        check(from, to, ChromaFilter::Nearest);
      }
      if (!isBayer(to) && chromaOf(from).x + chromaOf(to).x > 2) {
        check(from, to, ChromaFilter::Bilinear);
      }
    }
  }
}

TEST_CASE("every format converts to every other within rounding, and to the same bits on every backend") {
  std::istringstream pinned(
#include "pair_hashes.inc"
  );
  for (const PixelFormatInfo& from : pixelFormats()) {
    std::string line;
    std::getline(pinned >> std::ws, line);
    std::istringstream hashes(line.substr(line.find(' ') + 1));
    std::string row(from.name);
    std::string changed;
    for (const PixelFormat to : outputFormats()) {
      const std::string hash = hashOfPair(from.format, to);
      std::string expected;
      hashes >> expected;
      row += " " + hash;
      changed += hash != expected ? fmt::format(" {}", describe(to).name) : "";
    }
    CHECK_MESSAGE(changed.empty(), from.name, " gives other bits in", changed, "; its row is now:\n", row);
  }
}

TEST_CASE("every pair of layouts gives the same bits at any alignment and in any storage, and writes nothing else") {
  const std::array<std::vector<Storage>, 4> mixes{
      {{Storage::Buffer}, {Storage::Buffer2D}, {Storage::Surface}, {kStorages.begin(), kStorages.end()}}};
  Random random(81);
  forEachPairOfLayouts([&](PixelFormat from, PixelFormat to, ChromaFilter filter) {
    const Trial trial(random, from, to, kWithInterior, filter);
    const PlacedFrame src(trial.source.spec, mixes[random.between(0, 3)], random);
    PlacedFrame dst(trial.to, mixes[random.between(0, 3)], random);
    REQUIRE_OK(memcpyBlocking(src.frame(), upload(trial.source)));
    REQUIRE_OK(convert(dst.frame(), src.frame(), Stream::getDefault(), trial.options));
    const Picture result = download(dst.frame());
    requireConverted(result, trial.source, trial.options);
    INFO(describe(from).name, " to ", describe(to).name);
    REQUIRE_BYTES(result.bytes, converted(trial.source, to, trial.to.colour, trial.options).bytes);
    dst.requireGuardsIntact();
  });
}

TEST_CASE("rows longer than any block convert from and to every layout") {
  Random random(87);
  for (const PixelFormat format : oneOfEachLayout()) {
    for (const auto& [from, to] : {std::pair(format, NV12), std::pair(UYVY, format)}) {
      if (!isBayer(to)) {
        const Trial trial(random, from, to, {760, 790, 10, 11}, static_cast<ChromaFilter>(random.between(0, 1)));
        requireConverted(converted(trial.source, to, trial.to.colour, trial.options), trial.source, trial.options);
      }
    }
  }
}

TEST_CASE("every format has a layout with fast code") {
  for (const PixelFormatInfo& info : pixelFormats()) {
    CHECK_MESSAGE(detail::layoutOf(info.format) != kernels::AnyLayout, info.name, " fits none in layouts.inst");
  }
}

}  // namespace
}  // namespace ferry::test
