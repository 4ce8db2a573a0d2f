// Resizing frames, and making tensors of them.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "peers.hpp"
#include "picture/pictures.hpp"
#include "reference/resized.hpp"

namespace ferry::bench {
namespace {

using enum PixelFormat;
using enum ResizeFilter;
using test::Picture;

/// Of the rows of a frame and the elements of a tensor that are checked.
constexpr std::size_t kCheckedRowStep = 431;
constexpr std::size_t kCheckedElementStep = 1009;

struct Scaling {
  PixelFormat format;
  ResizeFilter filter;
  Size from = k4K;
  Size to = k1080p;
  PixelFormat result = format;
};

using AddResizePeer = std::function<void(const Frame& dst, const Frame& src)>;

/// Gives the bytes of a source and its result.
std::size_t addResizes(Workload& workload, Contender& contender, const Scaling& what,
                       const AddResizePeer& addPeer = {}) {
  const Picture source = randomPicture({what.format, what.from.width, what.from.height});
  const Picture result({what.result, what.to.width, what.to.height});
  const std::size_t movedBytes = source.bytes.size() + result.bytes.size();
  for (const Frame& src : copiesOf(workload, source, setsFor(movedBytes))) {
    const Frame dst = workload.keep(take(uniqueFrame(result.spec, "benchmark")));
    contender.calls.emplace_back([=, on = workload.stream.borrow()] { require(resize(dst, src, on, {what.filter})); });
    if (contender.calls.size() == 1) {
      contender.calls.front()();
      requireNoMismatch(firstResizeMismatch(pictureIn(dst), source, {what.filter}, kCheckedRowStep));
    }
    if (addPeer) {
      addPeer(dst, src);
    }
  }
  workload.timed = onGpu() ? Timed::DeviceOnly : Timed::UntilDone;
  return movedBytes;
}

void addResizeCase(const std::string& name, const Scaling& what) {
  addCase(name, [=](Workload& workload) {
    workload.limitByCopy(addResizes(workload, workload.ferry, what, [&](const Frame& dst, const Frame& src) {
      if (what.format == I420 && what.filter == Lanczos) {
        addZimgLanczos(workload, dst, src);
      } else if (what.format == I420) {
        addPeerResize(workload, dst, src, what.filter);
      }
    }));
    addPythonPeer(workload, name);
  });
}

/// Calls `visit(label, scaling)` for each filter and ratio, from or to 4K.
void forEachRatio(PixelFormat format, const std::function<void(const std::string&, const Scaling&)>& visit) {
  for (const ResizeFilter filter : {Bilinear, Area}) {
    for (const double growth : {1 / 8.0, 1 / 5.3, 1 / 3.0, 1 / 2.0, 1 / 1.5, 1 / 1.1, 1.1, 1.5, 2.0, 4.0}) {
      const auto smaller = [&](std::size_t side) {
        return 2 * static_cast<std::size_t>(std::lround(static_cast<double>(side) * std::min(growth, 1 / growth) / 2));
      };
      const Size small{smaller(k4K.width), smaller(k4K.height)};
      visit(fmt::format("{}_{}_x{:.2f}", describe(format).name, filter == Area ? "area" : "bilinear", growth),
            {format, filter, growth < 1 ? k4K : small, growth < 1 ? small : k4K});
    }
  }
}

void addResizeSweeps() {
  addSweep("resize_against_peer", Against::Peer, [](const Measure& measure) {
    for (const PixelFormat format : {I420, RGB, RGBA, Gray8}) {
      forEachRatio(format, [&](const std::string& label, const Scaling& what) {
        Workload workload;
        addResizes(workload, workload.ferry, what,
                   [&](const Frame& dst, const Frame& src) { addPeerResize(workload, dst, src, what.filter); });
        measure(label, workload);
      });
    }
  });
  for (const PixelFormat format : {NV12, P010}) {
    addSweep(fmt::format("resize_{}_against_i420", describe(format).name), Against::Peer, [=](const Measure& measure) {
      forEachRatio(format, [&](const std::string& label, const Scaling& what) {
        Workload workload;
        workload.peer.name = "Ferry on I420";
        addResizes(workload, workload.ferry, what);
        addResizes(workload, workload.peer, {I420, what.filter, what.from, what.to});
        measure(label, workload);
      });
    });
  }
}

TensorSpec normalised(std::size_t side, const ResizeOptions& options) {
  return {.width = side,
          .height = side,
          .resize = options,
          .scale = 1 / 255.0F,
          .mean = {0.485F, 0.456F, 0.406F},
          .deviation = {0.229F, 0.224F, 0.225F}};
}

template <typename T>
void checkLastPicture(const Buffer<T>& tensor, const Picture& source, const TensorSpec& spec) {
  std::vector<T> elements(spec.elementsPerPicture());
  require(memcpyBlocking(elements, tensor.createSubBuffer(tensor.numElements() - elements.size())));
  requireNoMismatch(firstResizeMismatch(test::pictureIn(elements), source, spec, kCheckedElementStep));
}

/// 32 frames of 1080p.
template <typename T>
void addBatchCase(const std::string& name, PixelFormat format, const TensorSpec& spec,
                  Timed timed = Timed::DeviceOnly) {
  addCase(name, [=](Workload& workload) {
    constexpr std::size_t kBatch = 32;
    const Picture source = randomPicture({format, k1080p.width, k1080p.height});
    const std::size_t tensorBytes = kBatch * spec.elementsPerPicture() * sizeof(T);
    const std::size_t movedBytes = kBatch * source.bytes.size() + tensorBytes;
    for (std::size_t set = 0; set < setsFor(movedBytes); ++set) {
      const std::vector<Frame> frames = copiesOf(workload, source, kBatch);
      const Buffer<T> tensor = workload.randomBuffer(tensorBytes).as<T>();
      workload.ferry.calls.emplace_back(
          [=, inputs = std::vector<TensorInput>(frames.begin(), frames.end()), on = workload.stream.borrow()] {
            require(toTensor(tensor, inputs, spec, on));
          });
      if (set == 0) {
        workload.ferry.calls.front()();
        checkLastPicture(tensor, source, spec);
      }
    }
    workload.timed = onGpu() ? timed : Timed::UntilDone;
    addPythonPeer(workload, name);
  });
}

/// From 40 to 400 pixels a side, in a 1080p frame. python_peers.py makes the same.
std::vector<RectF> boxesOf(std::size_t count) {
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run takes the same boxes.
  std::vector<RectF> boxes(count);
  for (RectF& box : boxes) {
    const std::size_t width = 40 + random() % 361;
    const std::size_t height = 40 + random() % 361;
    box = {static_cast<float>(random() % (k1080p.width - width)),
           static_cast<float>(random() % (k1080p.height - height)), static_cast<float>(width),
           static_cast<float>(height)};
  }
  return boxes;
}

enum class BoxesOn : bool { Host, Device };

/// Of one NV12 frame, whose bytes count once in the limit.
template <typename T>
void addCropsCase(const std::string& name, std::size_t count, ResizeFilter filter, BoxesOn where) {
  addCase(name, [=](Workload& workload) {
    const TensorSpec spec = normalised(224, {filter});
    const Picture source = randomPicture({NV12, k1080p.width, k1080p.height});
    const std::vector<RectF> boxes = boxesOf(count);
    const Buffer<float> numbers = workload.randomBuffer(count * sizeof(RectF)).as<float>();
    require(memcpyBlocking(numbers.as<RectF>(), boxes));
    const std::size_t tensorBytes = count * spec.elementsPerPicture() * sizeof(T);
    for (const Frame& frame : copiesOf(workload, source, setsFor(source.bytes.size() + tensorBytes))) {
      const Buffer<T> tensor = workload.randomBuffer(tensorBytes).as<T>();
      std::vector<TensorInput> inputs;
      std::ranges::transform(boxes, std::back_inserter(inputs), [&](RectF box) { return TensorInput(frame, box); });
      workload.ferry.calls.emplace_back([=, on = workload.stream.borrow()] {
        const DeviceBoxes onDevice{.numbers = numbers, .capacity = count, .meaning = BoxNumbers::CornerAndSize};
        require(where == BoxesOn::Host ? toTensor(tensor, inputs, spec, on)
                                       : boxesToTensor(tensor, frame, onDevice, spec, on));
      });
      if (workload.ferry.calls.size() == 1) {
        workload.ferry.calls.front()();
        checkLastPicture(tensor, source, normalised(spec.width, {.filter = filter, .crop = boxes.back()}));
      }
    }
    workload.limitByCopy(source.bytes.size() + tensorBytes);
    addPythonPeer(workload, name);
  });
}

}  // namespace

void addScalingCases() {
  addResizeCase("resize_i420_4k", {I420, Bilinear});
  addResizeCase("resize_rgb_4k", {RGB, Bilinear});
  addResizeCase("resize_rgba_4k_area", {RGBA, Area});
  addResizeCase("resize_rgba_up_4k", {RGBA, Bilinear, k1080p, k4K});
  addResizeCase("resize_rgb_4k_bicubic", {RGB, Bicubic});
  addResizeCase("resize_rgb_4k_lanczos", {RGB, Lanczos});
  addResizeCase("resize_nv12_4k_lanczos", {NV12, Lanczos});
  addBatchCase<Half>("nv12_to_tensor", NV12, normalised(640, {.fit = Fit::Letterbox}), Timed::UntilDone);
  addBatchCase<float>("tensor_rgb_640", RGB, normalised(640, {}));
  addBatchCase<Half>("tensor_rgb_224_bicubic", RGB, normalised(224, {Bicubic}));
  addBatchCase<Half>("tensor_nv12_224_bicubic", NV12, normalised(224, {Bicubic}));
  addCropsCase<Half>("tensor_crops_256", 256, Bilinear, BoxesOn::Host);

  addCropsCase<Half>("tensor_device_boxes_256", 256, Bilinear, BoxesOn::Device);
  addCropsCase<Half>("tensor_device_boxes_256_bicubic", 256, Bicubic, BoxesOn::Device);
  addResizeCase("resize_p010_to_nv12_4k_bicubic", {P010, Bicubic, k4K, k1080p, NV12});
  addResizeCase("resize_rgba_to_nv12_4k_bicubic", {RGBA, Bicubic, k4K, k1080p, NV12});
  addResizeCase("resize_nv12_to_rgba_up_4k_lanczos", {NV12, Lanczos, k1080p, k4K, RGBA});
  addResizeCase("resize_nv12_to_rgb_4k_area", {NV12, Area, k4K, {1280, 720}, RGB});
  if (onGpu()) {
    addResizeSweeps();
  } else {
    addResizeCase("cpu_resize_i420_4k_lanczos", {I420, Lanczos});
    addCropsCase<float>("cpu_tensor_crops_64", 64, Bicubic, BoxesOn::Host);
  }
}

}  // namespace ferry::bench
