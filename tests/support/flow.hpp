#pragma once

#include <functional>

#include "reference/scene.hpp"
#include "support/test.hpp"

namespace ferry::test {

/// Runs the test with the portable engine and then with the hardware, or else reports that half as skipped.
void forEachEngine(const std::function<void(FlowEngine)>& test);

/// A frame on the device whose brightness is those Gray8 rows.
UniqueFrame frameOf(const Bytes& gray, const FlowSpec& spec, FrameStorage storage = FrameStorage::Pitched);

template <typename Cell>
std::vector<Cell> download(const UniqueField<Cell>& field) {
  return download<Cell>(field->cells(), field->shape().columns() * field->shape().rows());
}

template <typename Cell>
UniqueField<Cell> fieldOf(const FieldShape& shape, const std::vector<Cell>& cells) {
  UniqueField<Cell> field = take(uniqueField<Cell>(shape, "cells"));
  REQUIRE_OK(memcpyBlocking(field->cells(), cells));
  return field;
}

template <typename Cell>
UniqueField<Cell> fieldOf(const FieldShape& shape, Cell everywhere) {
  return fieldOf(shape, std::vector(shape.columns() * shape.rows(), everywhere));
}

/// With a session of its own.
template <typename Cell = FlowVector>
std::vector<Cell> flowBetween(const Bytes& first, const Bytes& second, const FlowSpec& spec,
                              const FlowExtras& extras = {}) {
  const UniqueField<Cell> field = take(uniqueField<Cell>(spec.fieldShape(), "motion"));
  REQUIRE_OK(take(FlowSession::create(spec))
                 .estimate(field, frameOf(first, spec), frameOf(second, spec), Stream::getDefault(), extras));
  return download(field);
}

template <typename Cell>
Bytes bytesIn(const std::vector<Cell>& cells) {
  const auto* const start = reinterpret_cast<const std::uint8_t*>(cells.data());
  return {start, start + cells.size() * sizeof(Cell)};
}

}  // namespace ferry::test
