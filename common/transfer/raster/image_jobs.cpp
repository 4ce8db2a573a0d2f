// A pitch need not be a whole number of pixels, so these regions count in bytes, and a pixel is their last axis.

#include <ferry/rearrange.hpp>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "transfer/raster/jobs.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Pixels of a Buffer2D, in some order.
struct Pixels {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t offset = 0;
  std::int64_t rowStride = 0;
  std::int64_t columnStride = 0;

  Pixels cut(const Rect& rect) const {
    const std::size_t start =
        offset + rect.y * static_cast<std::size_t>(rowStride) + rect.x * static_cast<std::size_t>(columnStride);
    return {rect.width, rect.height, start, rowStride, columnStride};
  }
  bool holds(const Rect& rect) const { return fits(rect.x, rect.width, width) && fits(rect.y, rect.height, height); }
  Pixels transposed() const { return {height, width, offset, columnStride, rowStride}; }
  Pixels mirrored() const { return {width, height, cut({width - 1}).offset, rowStride, -columnStride}; }
  bool hasFormOf(const Pixels& other) const {
    return width == other.width && height == other.height && rowStride == other.rowStride &&
           columnStride == other.columnStride;
  }
  Placement placement() const { return {offset, {rowStride, columnStride, 1}}; }
};

/// A job whose destination and sources are images.
class ImageJob {
 public:
  /// Calls `addRegions(ImageJob&)`.
  template <typename AddRegions>
  static RasterJob make(std::string_view name, const Destination& dst, std::span<const Source> sources,
                        std::size_t pixelBytes, const AddRegions& addRegions) {
    RasterJob whole{
        .name = name, .dst = Access::ref(dst), .sources = {sources.begin(), sources.end()}, .regionNoun = "input"};
    return withRegions(std::move(whole), [&](RasterJob& job) {
      ImageJob images(job, pixelBytes);
      FERRY_TRY_ASSIGN(images.dst, named("the destination", images.pixelsOf(job.dst)));
      for (const Source& source : sources) {
        const PotentialValue<Pixels> pixels = images.pixelsOf(Access::ref(source));
        if (!pixels.ok()) {
          return named(fmt::format("source {}", images.sources.size()), pixels.status());
        }
        images.sources.push_back(pixels.value());
      }
      return addRegions(images);
    });
  }

  void add(const Pixels& to, const Pixels& from, std::size_t source) {
    Regions& regions = job.regions;
    if (regions.size() > 0 && to.hasFormOf(latestTo_) && from.hasFormOf(latestFrom_)) {
      regions.places.push_back({regions.forms.size() - 1, to.offset, from.offset, source});
    } else {
      regions.push_back({{to.height, to.width, pixelBytes_}, to.placement(), from.placement(), source});
      latestTo_ = to;
      latestFrom_ = from;
    }
  }

  /// Makes these pixels of the only source the whole destination.
  Status addResult(const Pixels& result) {
    add(dst, result, 0);
    return checkResult(result.width, result.height);
  }

  Status checkResult(std::size_t width, std::size_t height) const {
    if (width != dst.width || height != dst.height) {
      return invalid("the result is {}x{} pixels, and the destination {}x{}", width, height, dst.width, dst.height);
    }
    return Status::OK();
  }

  RasterJob& job;
  Pixels dst;
  std::vector<Pixels> sources;

 private:
  ImageJob(RasterJob& whole, std::size_t pixelBytes) : job(whole), pixelBytes_(pixelBytes) {}

  PotentialValue<Pixels> pixelsOf(const Operand& image) const {
    const auto [widthBytes, height, pitchBytes] = image.area.layout;
    if (image.sizing != Sizing::Rows) {
      return invalid("it has no rows; give a Buffer2D, which `pitched` makes of a Buffer");
    }
    if (widthBytes % pixelBytes_ != 0) {
      return invalid("its rows of {} bytes are not a whole number of {}-byte pixels", widthBytes, pixelBytes_);
    }
    return Pixels{widthBytes / pixelBytes_, height, 0, static_cast<std::int64_t>(pitchBytes),
                  static_cast<std::int64_t>(pixelBytes_)};
  }

  std::size_t pixelBytes_;
  Pixels latestTo_;
  Pixels latestFrom_;
};

Status checkDirection(Direction direction) {
  return direction <= Direction::Vertical ? Status::OK() : invalid("{} is no Direction", static_cast<int>(direction));
}

Status checkHolds(const Pixels& image, const Rect& rect, std::string_view role) {
  if (!image.holds(rect)) {
    return invalid("{}x{} pixels at ({}, {}) do not lie in the {}x{} of the {}", rect.width, rect.height, rect.x,
                   rect.y, image.width, image.height, role);
  }
  return Status::OK();
}

Status addRectangle(ImageJob& images, const RectCopy& copy) {
  if (copy.source >= images.sources.size()) {
    return invalid("it reads source {}, and there are {}", copy.source, images.sources.size());
  }
  const Rect target{copy.toX, copy.toY, copy.from.width, copy.from.height};
  FERRY_TRY(checkHolds(images.sources[copy.source], copy.from, "source"));
  FERRY_TRY(checkHolds(images.dst, target, "destination"));
  images.add(images.dst.cut(target), images.sources[copy.source].cut(copy.from), copy.source);
  return Status::OK();
}

}  // namespace

RasterJob flipJob(const Destination& dst, const Source& src, std::size_t pixelBytes, Direction direction) {
  return ImageJob::make("flip", dst, {&src, 1}, pixelBytes, [&](ImageJob& images) {
    FERRY_TRY(checkDirection(direction));
    const Pixels& from = images.sources[0];
    return images.addResult(direction == Direction::Horizontal ? from.mirrored()
                                                               : from.transposed().mirrored().transposed());
  });
}

RasterJob rotateJob(const Destination& dst, const Source& src, std::size_t pixelBytes, Rotation rotation) {
  return ImageJob::make("rotate", dst, {&src, 1}, pixelBytes, [&](ImageJob& images) {
    if (rotation > Rotation::Counterclockwise90) {
      return invalid("{} is no Rotation", static_cast<int>(rotation));
    }
    Pixels result = images.sources[0];
    for (int turns = static_cast<int>(rotation); turns > 0; --turns) {
      result = result.transposed().mirrored();
    }
    return images.addResult(result);
  });
}

RasterJob transposeJob(const Destination& dst, const Source& src, std::size_t pixelBytes) {
  return ImageJob::make("transpose", dst, {&src, 1}, pixelBytes,
                        [](ImageJob& images) { return images.addResult(images.sources[0].transposed()); });
}

RasterJob sliceJob(const Destination& dst, const Source& src, std::size_t pixelBytes, Rect rect) {
  return ImageJob::make("slice", dst, {&src, 1}, pixelBytes, [&](ImageJob& images) {
    FERRY_TRY(checkHolds(images.sources[0], rect, "source"));
    return images.addResult(images.sources[0].cut(rect));
  });
}

RasterJob concatenateJob(const Destination& dst, std::span<const Source> inputs, std::size_t pixelBytes,
                         Direction direction) {
  return ImageJob::make("concatenate", dst, inputs, pixelBytes, [&](ImageJob& images) {
    FERRY_TRY(checkDirection(direction));
    const bool across = direction == Direction::Horizontal;
    std::size_t joined = 0;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const Pixels& input = images.sources[index];
      if (across ? input.height != images.dst.height : input.width != images.dst.width) {
        return invalid("input {} is {}x{} pixels, and must be as {} as the destination's {}x{}", index, input.width,
                       input.height, across ? "high" : "wide", images.dst.width, images.dst.height);
      }
      images.add(images.dst.cut({across ? joined : 0, across ? 0 : joined, input.width, input.height}), input, index);
      joined += across ? input.width : input.height;
    }
    return images.checkResult(across ? joined : images.dst.width, across ? images.dst.height : joined);
  });
}

RasterJob rectanglesJob(const Destination& dst, std::span<const Source> sources, std::size_t pixelBytes,
                        std::span<const RectCopy> copies) {
  return ImageJob::make("copyRectangles", dst, sources, pixelBytes, [&](ImageJob& images) {
    if (copies.size() > kMaxRegions) {
      return invalid("there are {} rectangles, and the most is {}", copies.size(), kMaxRegions);
    }
    images.job.regionNoun = "rectangle";
    images.job.regions.places.reserve(copies.size());
    for (std::size_t index = 0; index < copies.size(); ++index) {
      if (const Status status = addRectangle(images, copies[index]); !status.ok()) {
        return named(fmt::format("rectangle {}", index), status);
      }
    }
    return Status::OK();
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
