#include "options.hpp"

#include <cstring>

namespace ferry::python {

ToneOptions toneIn(const Arguments& arguments) { return arguments["tone"].valueOr(ToneOptions{}); }

ResizeOptions resizeOptionsIn(const Arguments& arguments) {
  ResizeOptions options{.tone = toneIn(arguments)};
  arguments["filter"].into(options.filter);
  arguments["fit"].into(options.fit);
  arguments["padding"].into(options.padding);
  arguments["crop"].into(options.crop);
  arguments["place"].into(options.place);
  arguments["orientation"].into(options.orientation);
  return options;
}

Array pairsIn(const Argument& argument) {
  auto pairs = argument.as<Array>();
  if (pairs.rank() != 3 || pairs.shape[2] != 2 || pairs.type != kFloat32) {
    refuse("{} is {}, and must be (rows, columns, 2) of float32", argument.name, pairs.inWords());
  }
  return pairs;
}

Array numberRowsIn(const Argument& argument, std::size_t leastColumns) {
  const std::optional given = importArray(argument);
  if (given && (given->type == kFloat32 || given->memory->onHost == nullptr) && given->packedBytes() > 0) {
    if (given->type != kFloat32 || given->rank() != 2 || given->shape[1] < leastColumns) {
      refuse("{} is {}, and must be (count, {}) of float32, as .float() gives", argument.name, given->inWords(),
             leastColumns);
    }
    return *given;
  }
  const auto rows = given && given->packedBytes() == 0 ? std::vector<std::vector<float>>()
                                                       : argument.as<std::vector<std::vector<float>>>();
  Array numbers = Call::allocateOnHost(kFloat32, {rows.size(), leastColumns});
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].size() < leastColumns) {
      refuse("row {} of {} has {} numbers, and must have {}", row, argument.name, rows[row].size(), leastColumns);
    }
    std::memcpy(numbers.at(0, row).hostBytes(), rows[row].data(), leastColumns * sizeof(float));
  }
  return numbers;
}

std::optional<Buffer<const std::int32_t>> countIn(Call& call, const Argument& argument) {
  if (!argument.isGiven()) {
    return std::nullopt;
  }
  constexpr DataType kInt32{DataType::Code::Int, 32};
  std::optional count = importArray(argument);
  if (!count) {
    const auto number = static_cast<std::int32_t>(std::min<std::size_t>(argument.as<std::size_t>(), INT32_MAX));
    count = Call::allocateOnHost(kInt32, {1});
    std::memcpy(count->hostBytes(), &number, sizeof number);
  }
  if (count->type.code != kInt32.code || count->type.bits < 32 || count->packedBytes() != count->elementBytes()) {
    refuse("{} is {}, and must be one int32 or int64", argument.name, count->inWords());
  }
  // The low half of an int64 comes first.
  return call.packedOnDevice<std::int32_t>(count->reinterpreted(kInt32, {1}), Access::Read);
}

DeviceBoxes deviceBoxesIn(Call& call, const Arguments& arguments) {
  const Array given = numberRowsIn(arguments["boxes"], 4);
  const Array boxes = given.isPacked() ? given : given.sliced(1, 0, 4);
  return {call.packedOnDevice<float>(boxes, Access::Read),
          boxes.shape[0],
          countIn(call, arguments["count"]),
          boxes.shape[1],
          arguments["box_format"].as<BoxNumbers>(),
          arguments["mapping"].valueOr(PictureMapping{})};
}

}  // namespace ferry::python
