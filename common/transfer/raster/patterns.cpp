#include "transfer/raster/patterns.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

void addPlace(Pattern& pattern, const Footprint& footprint, ByteOffset offset) {
  if (pattern.footprints.empty() || pattern.footprints.back() != footprint) {
    pattern.footprints.push_back(footprint);
  }
  pattern.places.push_back({pattern.footprints.size() - 1, offset});
}

PatternPtr finished(Pattern&& pattern) {
  return pattern.places.empty() ? nullptr : std::make_shared<const Pattern>(std::move(pattern));
}

}  // namespace

RasterPatterns::RasterPatterns(const Pieces& pieces, std::size_t sources) {
  if (!checksHazards()) {
    return;
  }
  Pattern written;
  std::vector<Pattern> read(sources);
  for (const Piece& piece : pieces.list) {
    addPlace(written, Footprint::written(pieces.shapeOf(piece)), piece.dstOffset);
    addPlace(read[piece.source], Footprint::read(pieces.shapeOf(piece)), piece.srcOffset);
  }
  written_ = finished(std::move(written));
  for (Pattern& pattern : read) {
    read_.push_back(finished(std::move(pattern)));
  }
}

void RasterPatterns::addTo(Operation& operation, const RasterMemory& memory) const {
  if (!memory.fill.empty()) {
    operation.add(UseMode::Writes, memory.dst);
  }
  if (written_) {
    operation.add(UseMode::Writes, memory.dst, written_);
  }
  for (std::size_t source = 0; source < read_.size(); ++source) {
    if (read_[source]) {
      operation.add(UseMode::Reads, areaOf(memory.sources[source]), read_[source]);
    }
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
