// Optical flow.

#include <nanobind/stl/string_view.h>

#include "module.hpp"
#include "options.hpp"
#include "results.hpp"

namespace ferry::python {
namespace {

struct SharedSession {
  std::shared_ptr<FlowSession> session;
};

SharedSession createSession(const Arguments& arguments) {
  FlowSpec spec{.width = arguments["width"].as<std::size_t>(),
                .height = arguments["height"].as<std::size_t>(),
                .grid = arguments["grid"].as<std::size_t>(),
                .quality = arguments["quality"].as<FlowQuality>(),
                .mode = arguments["mode"].as<FlowMode>(),
                .engine = arguments["engine"].as<FlowEngine>(),
                .cost = arguments["cost"].as<bool>(),
                .hints = arguments["hints"].as<bool>(),
                .temporalHints = arguments["temporal_hints"].as<bool>(),
                .maxDisparity = arguments["max_disparity"].as<std::size_t>()};
  arguments["regions"].into(spec.regions);
  arguments["device"].into(spec.device);
  return {std::make_shared<FlowSession>(take(withoutGil([&] { return FlowSession::create(spec); })))};
}

void pushPicture(const Arguments& arguments) {
  FlowSession& session = *selfIn<SharedSession>(arguments).session;
  Call call(arguments);
  call.useDevice(session.spec().device);
  const ConstFrame frame = call.frameOf(arguments["picture"].as<Picture>(), Access::Read);
  call.run([&](Stream stream) {
    if (frame.format() == session.spec().format) {
      return session.push(frame, stream);
    }
    FERRY_TRY_ASSIGN(const Frame gray, session.nextInput(stream));
    FERRY_TRY(convert(gray, frame, stream));
    return session.push(gray, stream);
  });
}

template <typename Cell>
Field<Cell> fieldOver(Call& call, const Array& cells, const FieldShape& shape, Access access) {
  return take(Field<Cell>::wrap(shape, call.rowsOnDevice(cells.rank() == 2 ? cells.withAxisAt(2) : cells, access)));
}

/// Its grid is the one that gives a picture of that size so many cells.
Field<FlowVector> motionIn(Call& call, const Argument& argument, std::size_t width, std::size_t height) {
  const Array vectors = pairsIn(argument);
  for (const std::size_t grid : {1U, 2U, 4U, 8U}) {
    if (const FieldShape shape{width, height, grid};
        shape.rows() == vectors.shape[0] && shape.columns() == vectors.shape[1]) {
      return fieldOver<FlowVector>(call, vectors, shape, Access::Read);
    }
  }
  refuse("{} is {}, which is no grid of 1, 2, 4 or 8 over {}x{} pixels", argument.name, vectors.inWords(), width,
         height);
}

Array estimate(const Arguments& arguments) {
  FlowSession& session = *selfIn<SharedSession>(arguments).session;
  const FieldShape shape = session.spec().fieldShape();
  const bool isStereo = session.spec().mode == FlowMode::Stereo;
  const Extents cells{shape.rows(), shape.columns()};
  Call call(arguments);
  call.useDevice(session.spec().device);
  FlowExtras extras;
  if (arguments["hints"].isGiven()) {
    extras.hints = motionIn(call, arguments["hints"], shape.width, shape.height);
  }
  if (arguments["cost"].isGiven()) {
    const Array cost = arrayDestinationIn(call, arguments["cost"], kUInt8, cells);
    extras.cost = fieldOver<FlowCost>(call, cost, shape, Access::Write);
  }
  const Extents resultShape = isStereo ? cells : Extents{cells[0], cells[1], 2};
  Array result = arrayDestinationIn(call, arguments["out"], kFloat32, resultShape);
  const FieldDestination dst = isStereo ? FieldDestination(fieldOver<Disparity>(call, result, shape, Access::Write))
                                        : FieldDestination(fieldOver<FlowVector>(call, result, shape, Access::Write));
  call.run([&](Stream stream) { return session.estimate(dst, stream, extras); });
  return result;
}

Picture warpByMotion(const Arguments& arguments) {
  const auto amount = arguments["amount"].as<float>();
  const auto source = arguments["picture"].as<Picture>();
  Call call(arguments);
  const Field<FlowVector> motion = motionIn(call, arguments["flow"], source.spec.width, source.spec.height);
  const auto operation = [&](const Frame& dst, const ConstFrame& src, Stream stream) {
    return warp(dst, src, motion, stream, amount);
  };
  return transform(call, arguments, source, source.spec, operation, Format::AsNamed);
}

}  // namespace

void defineFlow(nb::module_& module) {
  defineBase<SharedSession>(module, "FlowSession").def_prop_ro("engine", [](const SharedSession& shared) {
    return nameOf(shared.session->spec().engine);
  });
  define(module, "create_flow_session", createSession);
  define(module, "flow_push", pushPicture);
  define(module, "flow_estimate", estimate);
  define(module, "flow_restart", [](const Arguments& arguments) {
    withoutGil([&session = *selfIn<SharedSession>(arguments).session] { session.restart(); });
  });
  define(module, "warp_flow", warpByMotion);
}

}  // namespace ferry::python
