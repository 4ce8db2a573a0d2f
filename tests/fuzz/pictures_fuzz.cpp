// Any operation on frames, with any formats, sizes and numbers. The sanitizers watch the memory, whose size is exact.

#include <bit>

#include "fuzz/fuzz.hpp"

namespace ferry::fuzz {
namespace {

class Choices : public Numbers {
 public:
  using Numbers::Numbers;

  /// Now and then it is past the last.
  template <typename Enum>
  Enum upTo(Enum last) {
    const std::uint8_t value = byte();
    return static_cast<Enum>(value >= 250 ? value : value % (static_cast<int>(last) + 1));
  }

  /// Mostly a small number, and else any bits.
  float number() {
    const std::uint8_t kind = byte();
    if (kind < 224) {
      return static_cast<float>(static_cast<std::int8_t>(byte())) / (kind < 112 ? 64.0F : 2.0F);
    }
    return std::bit_cast<float>(std::array{byte(), byte(), byte(), byte()});
  }

  RectF box() { return {number(), number(), number(), number()}; }
  Rgba colour() { return byte() < 200 ? Rgba{0.25F, 0.5F, 1} : Rgba{number(), number(), number(), number()}; }
  ToneOptions tone() {
    return byte() < 200 ? ToneOptions{} : ToneOptions{upTo(ToneMap::Clip), 80 * number(), 8 * number()};
  }
  Orientation orientation() { return Orientation{static_cast<std::uint8_t>(1 + byte() % 9)}; }

  FrameSpec spec() {
    const PixelFormat format = pixelFormats()[byte() % pixelFormats().size()].format;
    return {format,
            byte() % 48U,
            byte() % 20U,
            {upTo(ColourMatrix::BT2020), upTo(ColourRange::Full), upTo(ChromaSiting::TopLeft),
             upTo(AlphaMode::Premultiplied), upTo(Scan::Interlaced), upTo(TransferFunction::HLG),
             upTo(ColourPrimaries::DisplayP3)}};
  }

  ResizeOptions resizing() {
    ResizeOptions options{upTo(ResizeFilter::Lanczos), upTo(Fit::LetterboxTopLeft), colour()};
    options.crop = byte() < 128 ? std::nullopt : std::optional(box());
    options.place = byte() < 192 ? std::nullopt : std::optional(Rect{size(), size(), size(), size()});
    options.orientation = orientation();
    options.tone = tone();
    return options;
  }

  WarpOptions warping() { return {upTo(WarpFilter::Bicubic), upTo(Border::Leave), colour(), tone()}; }

  template <typename Matrix>
  Matrix matrix() {
    Matrix result{.direction = upTo(MatrixDirection::OutputToSource)};
    for (double& element : result.rows) {
      element += static_cast<double>(number());
    }
    return result;
  }
};

/// A frame in memory of exactly its size, full of all kinds of bits.
struct Subject {
  Subject(const FrameSpec& spec, Choices& choices) : bytes(spec.packedBytes()) {
    for (std::uint32_t state = choices.byte(); std::uint8_t& byte : bytes) {
      state = state * 1664525U + 1013904223U;
      byte = static_cast<std::uint8_t>(state >> 24U);
    }
    if (const PotentialValue<Frame> wrapped = Frame::wrap(spec, bytes); wrapped.ok()) {
      frame = choices.byte() < 224 ? wrapped.value() : wrapped.value().flipped();
    }
  }

  std::vector<std::uint8_t> bytes;
  Frame frame;
};

/// Memory for what an operation reads or writes besides frames.
template <typename T>
Buffer<T> over(std::vector<T>& values) {
  return Buffer<T>::wrap(values.data(), values.size());
}

Status runOnFrames(int operation, const Frame& dst, const ConstFrame& src, Choices& choices, Stream stream) {
  const FilterOptions filtering{choices.upTo(FilterEdges::WrapX)};
  switch (operation) {
    case 0:
      return convert(dst, src, stream,
                     ConvertOptions{choices.upTo(ChromaFilter::Bilinear),
                                    {choices.upTo(Demosaic::Malvar), choices.number()},
                                    choices.tone()});
    case 1:
      return orient(dst, src, choices.orientation(), stream, choices.tone());
    case 2:
      return gaussianBlur(dst, src, {choices.number()}, stream, filtering);
    case 3:
      return filterSeparable(dst, src, {{choices.number(), choices.number(), choices.number()}}, stream, filtering);
    case 4:
      return halveFrame(dst, src, stream, filtering);
    case 5:
      return resize(dst, src, stream, choices.resizing());
    case 6:
      return warpAffine(dst, src, choices.matrix<AffineMatrix>(), stream, choices.warping());
    case 7:
      return warpPerspective(dst, src, choices.matrix<PerspectiveMatrix>(), stream, choices.warping());
    case 8:
      return blend(dst, {{src, choices.stride(), choices.stride(), choices.number(), {}, choices.byte() > 128}},
                   stream);
    default:
      return drawRectangles(dst, {{choices.box(), {choices.colour(), choices.number()}}}, stream);
  }
}

/// It waits, since the numbers are its own.
Status runWithNumbers(int operation, const Frame& dst, const ConstFrame& src, Choices& choices, Stream stream) {
  std::vector<float> numbers(8);
  std::ranges::generate(numbers, [&] { return choices.number(); });
  const DeviceBoxes boxes{over(numbers), 2, {}, 4, choices.upTo(BoxNumbers::CentreAndSize)};
  const TensorSpec spec{choices.byte() % 24U, choices.byte() % 24U, choices.upTo(TensorLayout::NHWC),
                        choices.upTo(TensorChannels::Gray), choices.resizing()};
  std::vector<float> tensor(2 * spec.elementsPerPicture());
  std::vector<std::uint32_t> bins(channelCount(src.format()) * (1 + choices.byte()));
  const auto run = [&] {
    switch (operation) {
      case 0:
        return toTensor(over(tensor), {{src, choices.box()}, dst}, spec, stream);
      case 1:
        return boxesToTensor(over(tensor), src, boxes, spec, stream);
      case 2:
        return fromTensor(dst, over(tensor), spec, stream);
      case 3:
        return drawBoxes(dst, boxes, {choices.colour(), choices.number()}, stream);
      case 4:
        return remap(dst, src, {pitched(over(numbers), {2 * sizeof(SourcePosition), 2})}, stream, choices.warping());
      default:
        return histogram(over(bins), src, stream, {ValueRange{numbers[0], numbers[1]}});
    }
  };
  Status outcome = run();
  require(stream.synchronize().ok(), "queued work does not fail");
  return outcome;
}

}  // namespace

void tryInput(std::string_view input) {
  constexpr int kOnFrames = 10;
  constexpr int kOfOneSize = 5;
  constexpr int kWithNumbers = 6;
  Choices choices(input);
  const int operation = choices.byte() % (kOnFrames + kWithNumbers);
  const FrameSpec from = choices.spec();
  FrameSpec to = choices.spec();
  // Chance would seldom give the first operations the frames that they take.
  if (operation < kOfOneSize && choices.byte() < 240) {
    to = operation < 2 ? FrameSpec{to.format, from.width, from.height, to.colour} : from;
    to = operation == 4 ? halved(to) : to;
  }
  const Subject src(from, choices);
  const Subject dst(to, choices);
  const std::vector<std::uint8_t> source = src.bytes;
  const std::vector<std::uint8_t> before = dst.bytes;
  const Stream stream = Stream::getDefault();
  const Status outcome = operation < kOnFrames
                             ? runOnFrames(operation, dst.frame, src.frame, choices, stream)
                             : runWithNumbers(operation - kOnFrames, dst.frame, src.frame, choices, stream);
  require(stream.synchronize().ok(), "queued work does not fail");
  require(src.bytes == source, "the source is only read");
  if (!outcome.ok()) {
    require(outcome.getType() == ErrType::InvalidConfiguration || outcome.getType() == ErrType::UnsupportedAction,
            "a refusal blames the input");
    require(dst.bytes == before, "a refused call writes nothing");
  }
}

}  // namespace ferry::fuzz
