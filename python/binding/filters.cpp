// Blurs, pyramids and statistics.

#include "module.hpp"
#include "results.hpp"

namespace ferry::python {
namespace {

FilterOptions filterOptionsIn(Call& call, const Arguments& arguments) {
  return {arguments["edges"].as<FilterEdges>(), call.maskIn(arguments["mask"])};
}

FrameSpec sameSize(FrameSpec spec) { return spec; }

FrameSpec doubled(FrameSpec spec) {
  spec.width *= 2;
  spec.height *= 2;
  return spec;
}

/// `filter` is called with the destination, the source, the `parameters`, the stream and the options.
template <typename Filter, typename... Parameters>
Picture filterPicture(const Arguments& arguments, FrameSpec (*resized)(FrameSpec), Access access, Filter filter,
                      const Parameters&... parameters) {
  Call call(arguments);
  const auto source = arguments["picture"].as<Picture>();
  call.use(source.planes[0].memory);
  const FilterOptions options = filterOptionsIn(call, arguments);
  const auto operation = [&](const Frame& dst, const ConstFrame& src, Stream stream) {
    return filter(dst, src, parameters..., stream, options);
  };
  return transform(call, arguments, source, resized(source.spec), operation, Format::AsNamed, access);
}

nb::tuple statisticsOf(const Arguments& arguments) {
  Call call(arguments);
  const ConstFrame src = call.frameOf(arguments["picture"].as<Picture>(), Access::Read);
  const StatisticsOptions options{call.maskIn(arguments["mask"])};
  const std::size_t channels = channelCount(src.format());
  const Array bytes = call.allocate(kUInt8, {channels * sizeof(ChannelStatistics)});
  const auto results = call.packedOnDevice<ChannelStatistics>(bytes, Access::Write);
  call.run([&](Stream stream) { return statistics(results, src, stream, options); });
  const auto column = [&](DataType type, std::size_t offset) {
    Array view = bytes.reinterpreted(type, {channels}, offset);
    view.strideBytes[0] = sizeof(ChannelStatistics);
    return view;
  };
  constexpr DataType kInt64{DataType::Code::Int, 64};
  return nb::make_tuple(
      column(kInt64, offsetof(ChannelStatistics, count)), column(kInt64, offsetof(ChannelStatistics, wholeSum)),
      column(kFloat32, offsetof(ChannelStatistics, sum)), column(kFloat32, offsetof(ChannelStatistics, mean)),
      column(kFloat32, offsetof(ChannelStatistics, minimum)), column(kFloat32, offsetof(ChannelStatistics, maximum)));
}

Array histogramOf(const Arguments& arguments) {
  const auto bins = arguments["bins"].as<std::size_t>();
  if (bins == 0 || bins > kMaxHistogramBins) {
    refuse("bins is {}, and must be from 1 to {}", bins, kMaxHistogramBins);
  }
  Call call(arguments);
  const ConstFrame src = call.frameOf(arguments["picture"].as<Picture>(), Access::Read);
  HistogramOptions options{.mask = call.maskIn(arguments["mask"])};
  if (const Argument range = arguments["range"]; range.isGiven()) {
    ValueRange& given = options.range.emplace();
    range.unpack(given.low, given.high);
  }
  // Signed, since PyTorch can do little with unsigned words.
  Array result =
      arrayDestinationIn(call, arguments["out"], {DataType::Code::Int, 32}, {channelCount(src.format()), bins});
  const auto counts = call.packedOnDevice<std::uint32_t>(result, Access::Write);
  call.run([&](Stream stream) { return histogram(counts, src, stream, options); });
  return result;
}

}  // namespace

void defineFilters(nb::module_& module) {
  using enum Access;
  define(module, "gaussian_blur", [](const Arguments& arguments) {
    const Gaussian gaussian{arguments["sigma"].as<float>(), arguments["radius"].valueOr(std::optional<std::size_t>())};
    return filterPicture(arguments, sameSize, Write, gaussianBlur, gaussian);
  });
  define(module, "box_blur", [](const Arguments& arguments) {
    return filterPicture(arguments, sameSize, Write, boxBlur, arguments["radius"].as<std::size_t>());
  });
  define(module, "filter_separable", [](const Arguments& arguments) {
    const SeparableFilter weights{arguments["across"].as<std::vector<float>>(),
                                  arguments["down"].as<std::vector<float>>()};
    return filterPicture(arguments, sameSize, Write, filterSeparable, weights);
  });
  define(module, "halve",
         [](const Arguments& arguments) { return filterPicture(arguments, halved, Write, halveFrame); });
  define(module, "double",
         [](const Arguments& arguments) { return filterPicture(arguments, doubled, Write, doubleFrame); });
  define(module, "subtract_doubled",
         [](const Arguments& arguments) { filterPicture(arguments, doubled, Update, subtractDoubled); });
  define(module, "add_doubled",
         [](const Arguments& arguments) { filterPicture(arguments, doubled, Update, addDoubled); });
  define(module, "statistics", statisticsOf);
  define(module, "histogram", histogramOf);
}

}  // namespace ferry::python
