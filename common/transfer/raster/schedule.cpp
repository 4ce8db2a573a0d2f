#include "transfer/raster/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/arithmetic.hpp"
#include "base/layout/collisions.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Halves the longest axis, or the cell, until the parts are small enough. Cuts keep the alignment.
void addInParts(Pieces& parts, Piece piece, const Shape& shape) {
  if (shape.bytes() <= kMaxPieceBytes) {
    piece.shape = parts.share(shape);
    parts.list.push_back(piece);
    return;
  }
  Shape part = shape;
  auto* const longest = std::ranges::max_element(part.axes, {}, &Axis::size);
  const bool cutsCell = longest == part.axes.end() || longest->size < shape.cellBytes;
  const Axis whole = cutsCell ? Axis{shape.cellBytes, 1, 1} : *longest;
  std::int64_t& length = cutsCell ? part.cellBytes : longest->size;
  const std::int64_t first = roundUp(whole.size / 2, kWidestUnit);
  for (const std::int64_t size : {first, whole.size - first}) {
    length = size;
    addInParts(parts, piece, simplify(part.cellBytes, part.axes).value_or(Simplified{}).shape);
    piece.dstOffset += size * whole.dstStride;
    piece.srcOffset += size * whole.srcStride;
  }
}

Pieces inParts(Pieces pieces) {
  if (std::ranges::all_of(pieces.shapes, [](const Shape& shape) { return shape.bytes() <= kMaxPieceBytes; })) {
    return pieces;
  }
  Pieces parts;
  for (const Piece& piece : pieces.list) {
    addInParts(parts, piece, pieces.shapeOf(piece));
  }
  return parts;
}

/// The short gap after each of the shape's runs, such as the spare lanes of a pack.
ByteOffset gapAfterRuns(const Shape& shape) {
  constexpr ByteOffset kLongestGap = 64;
  const std::size_t next = shape.startsContiguous() ? 1 : 0;
  const ByteOffset gap = next < shape.axes.size() ? shape.axes[next].dstStride - shape.runBytes() : 0;
  return gap > 0 && gap <= kLongestGap ? gap : 0;
}

/// Writing a few lanes of every pixel, after a fill of all, moves the destination three times. If the pieces and their
/// gaps cover it exactly, they can write it once. Gives the padding for each shape.
std::optional<std::vector<ByteOffset>> paddingThatCovers(const Pieces& pieces, const ScheduleOptions& options) {
  if (!options.mayPad || alignmentOf(options.fillBytes) != options.fillBytes) {
    return std::nullopt;
  }
  std::vector<ByteOffset> padding;
  std::vector<Footprint> footprints;
  std::vector<ByteOffset> paddedBytes;
  for (const Shape& shape : pieces.shapes) {
    Shape padded = shape;
    padded.cellBytes = shape.runBytes() + padding.emplace_back(gapAfterRuns(shape));
    padded.axes[0].size = shape.startsContiguous() ? 1 : padded.axes[0].size;
    footprints.push_back(Footprint::written(padded));
    paddedBytes.push_back(padded.bytes());
  }
  Effort effort(1 << 20);
  ByteOffset covered = 0;
  std::vector<Use> uses;
  for (const Piece& piece : pieces.list) {
    const Footprint& footprint = footprints[piece.shape];
    // Runs that their padding makes overlap would count twice.
    ByteOffset inner = footprint.runBytes;
    ByteOffset distinct = footprint.runBytes;
    for (const Steps& axis : footprint.axes) {
      distinct = axis.stride >= inner ? distinct * (axis.count + 1) : 0;
      inner += axis.stride * axis.count;
    }
    if (distinct != paddedBytes[piece.shape] || distinct > kMaxPieceBytes ||
        piece.dstOffset + inner > options.dstBytes) {
      return std::nullopt;
    }
    covered += distinct;
    uses.push_back({&footprint, piece.dstOffset});
  }
  return covered == options.dstBytes && !findCollision(uses, effort) ? std::optional(padding) : std::nullopt;
}

ByteOffset bytesIn(std::span<const Shape> shapes, std::span<const Piece> pieces) {
  ByteOffset bytes = 0;
  for (const Piece& piece : pieces) {
    bytes += shapes[piece.shape].bytes();
  }
  return bytes;
}

/// Unaligned rows are almost as fast, so a step of its own must be large to pay for its launch.
void joinSmallStepsOfRows(std::vector<Step>& steps, std::span<const Shape> shapes) {
  constexpr ByteOffset kSmallStepBytes = 16 * kMiB;
  constexpr Technique kAnyRows{Method::Rows, 1, false};
  const auto anyRows = std::ranges::find(steps, kAnyRows, &Step::technique);
  for (Step& step : steps) {
    if (anyRows != steps.end() && step.technique.method == Method::Rows && step.technique.aligned &&
        bytesIn(shapes, step.pieces) < kSmallStepBytes) {
      anyRows->pieces.insert(anyRows->pieces.end(), step.pieces.begin(), step.pieces.end());
      step.pieces.clear();
    }
  }
  std::erase_if(steps, [](const Step& step) { return step.pieces.empty(); });
}

/// Nothing if a piece cannot write its padding.
std::optional<std::vector<Step>> stepsFor(const Pieces& pieces, std::span<const ByteOffset> padding,
                                          const ScheduleOptions& options) {
  std::vector<Step> steps;
  // Neighbours mostly differ in nothing but their alignment, so each choice is kept: its shape, and its step.
  constexpr std::size_t kAlignments = 5;
  std::array<std::optional<std::pair<std::uint32_t, std::size_t>>, kAlignments * kAlignments> chosen{};
  for (const Piece& piece : pieces.list) {
    const ByteOffset dst = alignmentOf(options.alignments.dst | piece.dstOffset);
    const ByteOffset src = alignmentOf(options.alignments.sources[piece.source] | piece.srcOffset);
    const auto rank = [](ByteOffset alignment) {
      return static_cast<std::size_t>(std::countr_zero(static_cast<std::uint64_t>(alignment)));
    };
    auto& choice = chosen[rank(dst) * kAlignments + rank(src)];
    if (!choice || choice->first != piece.shape) {
      const Shape& shape = pieces.shapeOf(piece);
      const std::optional<Technique> technique =
          options.onlyGeneral ? generalTechnique(shape, dst | src)
                              : chooseTechnique(shape, dst, src, padding[piece.shape], options.fillBytes);
      if (!technique) {
        return std::nullopt;
      }
      const auto step = std::ranges::find(steps, *technique, &Step::technique);
      choice = {piece.shape, step - steps.begin()};
      if (step == steps.end()) {
        steps.push_back({*technique});
      }
    }
    steps[choice->second].pieces.push_back(piece);
  }
  joinSmallStepsOfRows(steps, pieces.shapes);
  return steps;
}

std::string describeStep(const Schedule& plan, const Step& step) {
  constexpr std::array<std::string_view, 7> kMethods{
      "linear copy", "pitched copy", "batch of rows", "tiled transpose", "small-channel shuffle", "gather", "general"};
  const auto [method, unitBytes, aligned] = step.technique;
  std::string text =
      fmt::format("{}: {} bytes in {} piece{}", kMethods[static_cast<std::size_t>(method)],
                  bytesIn(plan.shapes, step.pieces), step.pieces.size(), step.pieces.size() == 1 ? "" : "s");
  if (step.pieces.size() == 1) {
    const Shape& shape = plan.shapes[step.pieces[0].shape];
    text += " of ";
    for (std::size_t axis = shape.axes.size(); axis-- > 0;) {
      text += fmt::format("{} x ", shape.axes[axis].size);
    }
    text += fmt::format("{} bytes", shape.cellBytes);
  }
  if (method >= Method::Gather || (method > Method::PitchedCopy && aligned)) {
    text += fmt::format(", in {}-byte units", unitBytes);
  } else if (method > Method::PitchedCopy) {
    text += ", unaligned";
  }
  if (std::ranges::any_of(step.pieces, [&](const Piece& piece) { return plan.padding[piece.shape] > 0; })) {
    text += ", filling the gaps on the way";
  }
  return text + '\n';
}

}  // namespace

Schedule schedule(Pieces pieces, const ScheduleOptions& options) {
  const bool leavesHoles = options.fillBytes > 0 && bytesIn(pieces.shapes, pieces.list) < options.dstBytes;
  if (pieces.list.size() == 1 && !options.onlyGeneral) {
    if (const std::optional<Technique> copy = plainCopyOf(pieces.shapeOf(pieces.list[0]))) {
      return {pieces.shapes, std::vector<ByteOffset>(pieces.shapes.size()), leavesHoles, {{*copy, pieces.list}}};
    }
  }
  pieces = inParts(std::move(pieces));
  if (auto padding = leavesHoles && !options.onlyGeneral ? paddingThatCovers(pieces, options) : std::nullopt) {
    if (std::optional<std::vector<Step>> steps = stepsFor(pieces, *padding, options)) {
      return {std::move(pieces.shapes), std::move(*padding), false, std::move(*steps)};
    }
  }
  std::vector<ByteOffset> noPadding(pieces.shapes.size());
  std::vector<Step> steps = stepsFor(pieces, noPadding, options).value_or(std::vector<Step>{});
  return {std::move(pieces.shapes), std::move(noPadding), leavesHoles, std::move(steps)};
}

std::string describe(const Schedule& schedule) {
  std::string text = schedule.fillsFirst ? "fill: the whole destination\n" : "";
  for (const Step& step : schedule.steps) {
    text += describeStep(schedule, step);
  }
  return text.empty() ? "nothing to do\n" : text;
}

}  // namespace ferry::inline FERRY_ABI::detail
