#include <ferry/stitchem.hpp>

#include "support/test.hpp"

// In the engine's namespace, as its code is.
namespace VideoStitch {
namespace {

using ferry::test::take;

/// The engine keeps its own list of formats.
enum PixelFormat {
  Unknown,
  DEPTH,
  Bayer_BGGR,
  Bayer_GBRG,
  Bayer_GRBG,
  Bayer_RGGB,
  BGR,
  BGRU,
  F32_C1,
  Grayscale,
  Grayscale16,
  NV12,
  RGB,
  RGBA,
  UYVY,
  YUV422P10,
  YUY2,
  YV12,
};

enum class ReadCode { Ok, ErrorWithStatus, EndOfFile };
using ReadResult = Result<ReadCode>;

Status outcome(bool succeeds) {
  return succeeds ? Status::OK() : Status(Origin::CalibrationAlgorithm, ErrType::AlgorithmFailure, "no match");
}

/// It fails at that one of its four steps.
Potential<int> failingAt(int step, int& calls) {
  FAIL_RETURN(outcome(++calls != step));
  FAIL_CAUSE(outcome(++calls != step), Origin::Stitcher, ErrType::SetupFailure, "no rig");
  FAIL_MSG(outcome(++calls != step), "at step " + std::to_string(calls))
  FAIL_CONDITION(++calls != step, Origin::Input, ErrType::OperationAbortedByUser, "stopped");
  return new int(7);
}

TEST_CASE("the engine's macros evaluate their call once, and return its failure") {
  std::vector<Status> outcomes;
  for (int step = 1; step <= 5; ++step) {
    int calls = 0;
    outcomes.push_back(failingAt(step, calls).status());
    CHECK(calls == std::min(step, 4));
  }
  CHECK(outcomes[0].toString() == "no match");
  CHECK(outcomes[1].toString() == "no rig: no match");
  CHECK(outcomes[1].getOrigin() == Origin::Stitcher);
  CHECK(outcomes[1].getType() == ErrType::SetupFailure);
  CHECK(outcomes[2].toString() == "at step 3: no match");
  CHECK(outcomes[2].getType() == ErrType::AlgorithmFailure);
  CHECK_FAILS(outcomes[3], OperationAbortedByUser, "stopped");
  CHECK(outcomes[4].ok());

  const Origin origin = outcomes[2].getOrigin();
  CHECK((origin == Origin::CalibrationAlgorithm && origin != Origin::GPU));
}

TEST_CASE("a Potential owns its object until that is released") {
  using Token = std::shared_ptr<int>;
  const Token token = std::make_shared<int>();
  {
    Potential<Token> first = new Token(token);
    const Potential<Token> second = std::move(first);
    CHECK((second.ok() && second->use_count() == 2));
  }
  CHECK(token.use_count() == 1);
  const std::unique_ptr<Token> released(Potential<Token>(new Token(token)).release());
  CHECK(token.use_count() == 2);

  const Potential<int> failure{Origin::GPU, ErrType::RuntimeError, "outer", outcome(false)};
  CHECK_FAILS(failure, RuntimeError, "outer");
  CHECK((failure.object() == nullptr && failure.status().hasUnderlyingCause(ErrType::AlgorithmFailure)));
  const Potential<int> nothing = Status::OK();
  CHECK((nothing.ok() && nothing.object() == nullptr));
}

TEST_CASE("a Result is a success, a failure or neither") {
  CHECK(ReadResult::OK().ok());
  CHECK(ReadResult(outcome(true)).getCode() == ReadCode::Ok);
  const auto failed = ReadResult::fromError(outcome(false));
  CHECK((!failed.ok() && failed.getCode() == ReadCode::ErrorWithStatus));
  CHECK_FAILS(failed.getStatus(), AlgorithmFailure, "no match");
  const auto ended = ReadResult::fromCode<ReadCode::EndOfFile>();
  CHECK((!ended.ok() && ended.getStatus().ok()));
  const Potential<int, DefaultDeleter<int>, ReadResult> frame = ended;
  CHECK((!frame.ok() && frame.status().getCode() == ReadCode::EndOfFile));
}

TEST_CASE("the engine's owners allocate, copy and count as it expects") {
  const std::size_t before = take(GPU::getMemoryUsage());
  {
    GPU::SharedBuffer<int> shared;
    const GPU::SharedBuffer<int> early = shared;
    CHECK(!early);
    REQUIRE_OK(shared.alloc(3, "shared"));
    CHECK((early && early.borrow() == shared.borrow()));
    CHECK_REFUSED(shared.alloc(3, "again"), "already");

    GPU::PotentialUniqueBuffer<int> unique = GPU::uniqueBuffer<int>(3, "unique");
    REQUIRE_OK(unique);
    CHECK(take(GPU::getMemoryUsage()) == before + 24);
    const std::vector values{1, 2, 3};
    REQUIRE_OK(GPU::memcpyBlocking(unique.borrow(), values.data()));
    REQUIRE_OK(GPU::memcpyAsync(shared.borrow(), unique.borrow_const(), 12, GPU::Stream::getDefault()));
    CHECK(ferry::test::download<int>(early, 3) == values);
    REQUIRE_OK(unique.releaseOwnership().release());
  }
  CHECK(take(GPU::getMemoryUsage()) == before);
  CHECK(!GPU::uniqueBuffer<int>(SIZE_MAX, "too large").ok());

  int device = -1;
  REQUIRE_OK(GPU::getDefaultBackendDevice(&device));
  CHECK(device == take(ferry::Device{}.index()));
  CHECK(take(GPU::getMemoryUsageByDevices()).size() > static_cast<std::size_t>(device));
  CHECK_REFUSED(GPU::getDefaultBackendDevice(nullptr), "null");

  static_assert((GPUHostAllocDefault | GPUHostAllocPinned) == ferry::HostAlloc::Default);
  static_assert((GPUHostAllocPinned | GPUHostAllocHostWriteOnly) == ferry::HostAlloc::WriteCombined);
  REQUIRE_OK(take(GPU::HostBuffer<int>::allocate(3, "host", GPUHostAllocHostWriteOnly)).release());
}

/// How far the first pixel of the engine's two by two frame of orange is from orange, when it is read by that spec.
int errorInOrange(const ferry::FrameSpec& spec) {
  // BT.601's luma, U and V for (240, 120, 20).
  const ferry::test::Bytes yuv{140, 140, 140, 140, 66, 188};
  ferry::test::Bytes rgb(12);
  const auto src = take(ferry::ConstFrame::wrap(spec, yuv));
  const auto dst = take(ferry::Frame::wrap(take(frameSpecOf(RGB, 2, 2)), rgb));
  REQUIRE_OK(ferry::convert(dst, src, GPU::Stream::getDefault()));
  REQUIRE_OK(GPU::Stream::getDefault().synchronize());
  return std::max({std::abs(rgb[0] - 240), std::abs(rgb[1] - 120), std::abs(rgb[2] - 20)});
}

TEST_CASE("the engine's YV12 has the right colours through frameSpecOf, and not by its name") {
  CHECK(errorInOrange(take(frameSpecOf(YV12, 2, 2))) <= 1);
  CHECK(errorInOrange({ferry::PixelFormat::YV12, 2, 2, {.matrix = ferry::ColourMatrix::BT601}}) > 100);
  CHECK(errorInOrange({ferry::PixelFormat::I420, 2, 2}) > 5);
}

TEST_CASE("each of the engine's formats has its equal, or is refused") {
  std::string names;
  for (int format = Bayer_BGGR; format <= YV12; ++format) {
    names += ferry::describe(take(frameSpecOf(static_cast<PixelFormat>(format), 2, 2)).format).name;
    names += ' ';
  }
  CHECK(names ==
        "bayer_bggr8 bayer_gbrg8 bayer_grbg8 bayer_rggb8 bgr24 bgr0 grayf32le gray gray16le nv12 rgb24 rgba uyvy422 "
        "yuv422p10le yuyv422 yuv420p ");
  CHECK_FAILS(frameSpecOf(DEPTH, 2, 2), UnsupportedAction, "frameSpecOf", "format 1");
  CHECK_FAILS(frameSpecOf(Unknown, 2, 2), UnsupportedAction, "format 0");
}

}  // namespace
}  // namespace VideoStitch
