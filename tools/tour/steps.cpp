#include "tour/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "flow/flow_file.hpp"

namespace tools {
namespace {

using namespace ferry;

constexpr ResizeOptions kToFit{.filter = ResizeFilter::Bicubic, .fit = Fit::Letterbox};

/// A frame that the functions of steps keep alive.
class KeptFrame {
 public:
  static PotentialValue<KeptFrame> allocate(const FrameSpec& spec, std::string_view name) {
    KeptFrame kept;
    FERRY_TRY(kept.owner_->alloc(spec, name));
    return kept;
  }

  Frame frame() const { return owner_->borrow(); }
  const FrameSpec& spec() const { return (*owner_)->spec(); }
  PointF sides() const { return {static_cast<float>(spec().width), static_cast<float>(spec().height)}; }

 private:
  std::shared_ptr<UniqueFrame> owner_ = std::make_shared<UniqueFrame>();
};

template <typename T>
PotentialValue<SharedBuffer<T>> keptBuffer(std::size_t count, std::string_view name) {
  FERRY_TRY_ASSIGN(UniqueBuffer<T> buffer, uniqueBuffer<T>(count, name));
  return SharedBuffer<T>(std::move(buffer));
}

auto showing(const KeptFrame& kept) {
  return [kept](const Frame& tile, Stream stream) { return resize(tile, kept.frame(), stream, kToFit); };
}

/// A step whose work writes a new frame, which its tile shows.
PotentialValue<Step> stepInto(const std::string& title, const FrameSpec& spec,
                              const std::function<Status(const Frame& result, Stream)>& work) {
  FERRY_TRY_ASSIGN(const KeptFrame result, KeptFrame::allocate(spec, title));
  return Step{title, [=](Stream stream) { return work(result.frame(), stream); }, showing(result)};
}

PotentialValue<Step> resizeStep(const KeptFrame& source, const ColourTags& sdr, const ToneOptions& tone) {
  const ResizeOptions options{.filter = ResizeFilter::Lanczos, .fit = Fit::Letterbox, .tone = tone};
  return stepInto("Lanczos to 640x360 nv12", {PixelFormat::NV12, 640, 360, sdr},
                  [=](const Frame& result, Stream stream) { return resize(result, source.frame(), stream, options); });
}

/// The tile shows the batch's pictures side by side, in that many columns.
PotentialValue<Step> tensorStep(const std::string& title, const KeptFrame& source, const std::vector<RectF>& boxes,
                                const TensorSpec& spec, std::size_t columns) {
  FERRY_TRY_ASSIGN(const auto batch, keptBuffer<Half>(boxes.size() * spec.elementsPerPicture(), title));
  const auto work = [=](Stream stream) {
    std::vector<TensorInput> inputs;
    inputs.reserve(boxes.size());
    for (const RectF& box : boxes) {
      inputs.emplace_back(source.frame(), box);
    }
    return toTensor(batch, inputs, spec, stream);
  };
  const auto show = [=](const Frame& tile, Stream stream) {
    const std::size_t rows = boxes.size() / columns;
    const std::size_t pitch = std::min(tile.width() / columns, tile.height() / rows);
    const Rect all{(tile.width() - columns * pitch) / 2, (tile.height() - rows * pitch) / 2};
    TensorSpec asItIs = spec;
    asItIs.resize = {.filter = ResizeFilter::Bicubic};
    for (std::size_t index = 0; index < boxes.size(); ++index) {
      const Rect place{all.x + index % columns * pitch + 1, all.y + index / columns * pitch + 1, pitch - 2, pitch - 2};
      FERRY_TRY(fromTensor(tile.crop(place), batch.borrow().createSubBuffer(index * spec.elementsPerPicture()), asItIs,
                           stream));
    }
    return Status::OK();
  };
  return Step{title, work, show};
}

TensorSpec tensorOf(std::size_t side, const ResizeOptions& options, const ColourTags& sdr) {
  return {.width = side,
          .height = side,
          .resize = options,
          .scale = 1 / 255.0F,
          .transfer = sdr.transfer,
          .primaries = sdr.primaries};
}

/// Eight, as a detector might find them.
std::vector<RectF> boxesIn(PointF sides) {
  std::vector<RectF> boxes;
  for (const float y : {0.1F, 0.55F}) {
    for (const float x : {0.04F, 0.28F, 0.52F, 0.76F}) {
      boxes.push_back({x * sides.x, y * sides.y, 0.2F * sides.x, 0.35F * sides.y});
    }
  }
  return boxes;
}

PotentialValue<Step> turnStep(const KeptFrame& rgba) {
  return stepInto(
      "A quarter turn", orientedSpec(rgba.spec(), Orientation::Rotate90),
      [=](const Frame& result, Stream stream) { return orient(result, rgba.frame(), Orientation::Rotate90, stream); });
}

PotentialValue<Step> perspectiveStep(const KeptFrame& rgba) {
  const double width = rgba.sides().x;
  const double height = rgba.sides().y;
  const PerspectiveMatrix matrix{
      {1.25, 0, 0.08 * width, 0.22 * height / width, 0.95, 0.02 * height, 0.45 / width, 0, 1}};
  return stepInto("Perspective", rgba.spec(), [=](const Frame& result, Stream stream) {
    return warpPerspective(result, rgba.frame(), matrix, stream);
  });
}

/// A barrel distortion, from a table that is much coarser than the frame.
PotentialValue<Step> lensStep(const KeptFrame& rgba, Stream uploading) {
  constexpr std::size_t kEntries = 33;
  const PointF centre{(rgba.sides().x - 1) / 2, (rgba.sides().y - 1) / 2};
  std::vector<SourcePosition> entries;
  for (std::size_t row = 0; row < kEntries; ++row) {
    for (std::size_t column = 0; column < kEntries; ++column) {
      const float x = 2 * static_cast<float>(column) / (kEntries - 1) - 1;
      const float y = 2 * static_cast<float>(row) / (kEntries - 1) - 1;
      const float stretch = 0.85F + 0.25F * (x * x + y * y);
      entries.push_back({centre.x * (1 + x * stretch), centre.y * (1 + y * stretch)});
    }
  }
  FERRY_TRY_ASSIGN(const auto table, keptBuffer<SourcePosition>(entries.size(), "lens"));
  FERRY_TRY(memcpyBlocking(table, entries, uploading));
  return stepInto("A lens, by a table", rgba.spec(), [=](const Frame& result, Stream stream) {
    return remap(result, rgba.frame(), {pitched(table.borrow(), {kEntries * sizeof(SourcePosition), kEntries})},
                 stream);
  });
}

PotentialValue<Step> overlayStep(const KeptFrame& rgba) {
  const FrameSpec& spec = rgba.spec();
  std::vector<StyledBox> outlines;
  for (const RectF& box : boxesIn(rgba.sides())) {
    outlines.push_back({box, {{0.2F, 1, 0.3F}, std::max(rgba.sides().x / 240, 1.0F)}});
  }
  return stepInto("A layer and 8 boxes", spec, [=](const Frame& result, Stream stream) {
    const Layer layer{.frame = rgba.frame().flipped(),
                      .x = static_cast<std::ptrdiff_t>(spec.width / 2),
                      .y = static_cast<std::ptrdiff_t>(spec.height / 2),
                      .opacity = 0.7F};
    FERRY_TRY(blendInto(result, rgba.frame(), {layer}, stream));
    return drawRectangles(result, outlines, stream);
  });
}

PotentialValue<Step> blurStep(const KeptFrame& rgba) {
  const Gaussian gaussian{std::clamp(rgba.sides().x / 240, 1.0F, 32.0F)};
  return stepInto(
      fmt::format("Gaussian blur, sigma {:.0f}", gaussian.sigma), rgba.spec(),
      [=](const Frame& result, Stream stream) { return gaussianBlur(result, rgba.frame(), gaussian, stream); });
}

PotentialValue<Step> histogramStep(const KeptFrame& rgba) {
  constexpr std::size_t kBins = 64;
  FERRY_TRY_ASSIGN(const auto bins, keptBuffer<std::uint32_t>(4 * kBins, "histogram"));
  const auto show = [=](const Frame& tile, Stream stream) {
    constexpr std::array kColours{Rgba{1, 0.2F, 0.2F}, Rgba{0.2F, 1, 0.2F}, Rgba{0.3F, 0.4F, 1}};
    constexpr float kBarWidth = float{kTileWidth} / kBins;
    constexpr float kBandHeight = float{kTileHeight} / kColours.size();
    std::vector<std::uint32_t> counts(kColours.size() * kBins);
    FERRY_TRY(memcpyBlocking(counts, bins.borrow().createSubBuffer(0, counts.size()), stream));
    const auto tallest = static_cast<float>(std::ranges::max(counts));
    std::vector<StyledBox> bars;
    for (std::size_t index = 0; index < counts.size(); ++index) {
      const std::size_t channel = index / kBins;
      const float height = (kBandHeight - 4) * static_cast<float>(counts[index]) / tallest;
      bars.push_back({{kBarWidth * static_cast<float>(index % kBins),
                       kBandHeight * static_cast<float>(channel + 1) - height, kBarWidth - 1, height},
                      {kColours[channel]}});
    }
    return drawRectangles(tile, bars, stream);
  };
  return Step{"Histogram", [=](Stream stream) { return histogram(bins.borrow(), rgba.frame(), stream); }, show};
}

/// At the tile's size, since a processor takes seconds for a whole frame. A still is compared with itself, zoomed.
PotentialValue<Step> flowStep(const Footage& footage, Stream preparing) {
  const FlowSpec spec{.width = kTileWidth, .height = kTileHeight};
  FERRY_TRY_ASSIGN(const KeptFrame first, KeptFrame::allocate({spec.format, spec.width, spec.height}, "first"));
  FERRY_TRY_ASSIGN(const KeptFrame second, KeptFrame::allocate(first.spec(), "second"));
  FERRY_TRY(resize(first.frame(), footage.frame, preparing, kToFit));
  if (footage.next) {
    FERRY_TRY(resize(second.frame(), *footage.next, preparing, kToFit));
  } else {
    constexpr double kZoom = 0.02;
    const AffineMatrix zoom{{1 + kZoom, 0, -kZoom * kTileWidth / 2, 0, 1 + kZoom, -kZoom * kTileHeight / 2}};
    FERRY_TRY(warpAffine(second.frame(), first.frame(), zoom, preparing));
  }
  const auto session = std::make_shared<FlowSession>();
  const auto motion = std::make_shared<UniqueField<FlowVector>>();
  FERRY_TRY_ASSIGN(*session, FlowSession::create(spec));
  FERRY_TRY(motion->alloc(spec.fieldShape(), "motion"));
  const auto show = [=](const Frame& tile, Stream stream) {
    std::vector<FlowVector> vectors(kTileWidth * kTileHeight);
    FERRY_TRY(memcpyBlocking(vectors, (*motion)->cells(), stream));
    const std::vector<std::byte> pixels = colourWheelOf(vectors, std::clamp(longestOf(vectors), 1.0F, 8.0F));
    FERRY_TRY_ASSIGN(const ConstFrame wheel, ConstFrame::wrap({PixelFormat::RGB, kTileWidth, kTileHeight}, pixels));
    return memcpyBlocking(tile, wheel, stream);
  };
  return Step{fmt::format("Flow {}, {}x{}", footage.next ? "to the next" : "of a zoom", kTileWidth, kTileHeight),
              [=](Stream stream) { return session->estimate(*motion, first.frame(), second.frame(), stream); }, show};
}

}  // namespace

PotentialValue<std::vector<Step>> stepsFor(const Footage& footage, Stream stream) {
  FrameSpec spec = footage.frame.spec();
  if (describe(spec.format).hasAlpha() && spec.colour.alpha == AlphaMode::Independent) {
    spec.colour.alpha = AlphaMode::Straight;
  }
  const bool isHdr = spec.colour.transfer == TransferFunction::PQ || spec.colour.transfer == TransferFunction::HLG;
  ColourTags sdr{.alpha = spec.colour.alpha};
  if (isHdr) {
    sdr.transfer = TransferFunction::BT709;
    sdr.primaries = ColourPrimaries::BT709;
  }
  FERRY_TRY_ASSIGN(const KeptFrame source, KeptFrame::allocate(spec, "source"));
  FERRY_TRY_ASSIGN(const KeptFrame rgba,
                   KeptFrame::allocate({PixelFormat::RGBA, spec.width, spec.height, sdr}, "rgba"));

  std::vector<Step> steps{{fmt::format("Upload {}x{} {}", spec.width, spec.height, describe(spec.format).name),
                           [=](Stream on) { return memcpyAsync(source.frame(), footage.frame, on); }, showing(source)},
                          {isHdr ? "HDR to SDR rgba" : "Convert to rgba",
                           [=](Stream on) {
                             return convert(rgba.frame(), source.frame(), on,
                                            ferry::ConvertOptions{.tone = footage.tone});
                           },
                           showing(rgba)}};
  const ResizeOptions forDetector{.fit = Fit::Letterbox, .padding = {0.447F, 0.447F, 0.447F}, .tone = footage.tone};
  const ResizeOptions forClassifier{.filter = ResizeFilter::Bicubic, .tone = footage.tone};
  const RectF whole{0, 0, source.sides().x, source.sides().y};
  for (const PotentialValue<Step>& step :
       {resizeStep(source, sdr, footage.tone),
        tensorStep("A 640x640 tensor", source, {whole}, tensorOf(640, forDetector, sdr), 1),
        tensorStep("8 crops to 224x224 tensors", source, boxesIn(source.sides()), tensorOf(224, forClassifier, sdr), 4),
        turnStep(rgba), perspectiveStep(rgba), lensStep(rgba, stream), overlayStep(rgba), blurStep(rgba),
        histogramStep(rgba), flowStep(footage, stream)}) {
    FERRY_TRY_ASSIGN(steps.emplace_back(), PotentialValue<Step>(step));
  }
  return steps;
}

}  // namespace tools
