#include "fault/faults.hpp"
#include "fault/sweep.hpp"
#include "host_semaphores.hpp"
#include "runtime/hazard/hazards.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

struct Handover : TwoStreams {
  Status read() const { return memcpyAsync(copy, image, late); }

  ExternalSemaphore written = take(importHostSemaphore(SemaphoreHandleType::TimelineFd, "written"));
  UniqueBuffer<std::uint8_t> copy = upload(Bytes(256), "copy");
  UniqueBuffer<std::uint8_t> image = upload(Bytes(256), "image");
};

TEST_CASE_FIXTURE(Handover, "a wait follows the work before the signal") {
  delay(early);
  REQUIRE_OK(memsetAsync(image, 7, early));
  REQUIRE_OK(early->signal(written, 1));
  CHECK_HAZARD(read(), "'image'");
  REQUIRE_OK(late->wait(written, 1));
  REQUIRE_OK(read());
  Bytes result(256);
  REQUIRE_OK(memcpyBlocking(result, copy, late));
  CHECK(result == Bytes(256, 7));
}

TEST_CASE_FIXTURE(Handover, "a wait does not follow the work after the signal") {
  REQUIRE_OK(early->signal(written, 1));
  REQUIRE_OK(memsetAsync(image, 7, early));
  REQUIRE_OK(late->wait(written, 1));
  CHECK_HAZARD(read(), "'image'", "'early'", "'late'");
}

TEST_CASE_FIXTURE(Handover, "a semaphore that is dropped lasts until its queued work is done") {
  const auto semaphores = [] {
    REQUIRE_OK(uniqueBuffer<int>(1, "makes Ferry collect what has ended"));
    return liveBackendObjects()["destroySemaphore"];
  };
  REQUIRE_OK(Device{}.synchronize());
  REQUIRE(semaphores() == 1);
  Gate gate(early);
  REQUIRE_OK(early->signal(written, 1));
  REQUIRE_OK(late->wait(written, 1));
  written = {};
  CHECK(semaphores() == 1);
  CHECK(gate.isHolding());
  gate.open();
  REQUIRE_OK(Device{}.synchronize());
  CHECK(semaphores() == 0);
}

TEST_CASE_FIXTURE(Handover, "each type of semaphore takes only its own kind of point, and none is recorded") {
  const ExternalSemaphore binary = take(importHostSemaphore(SemaphoreHandleType::BinaryFd, "binary"));
  const ExternalSemaphore sync = take(importHostSemaphore(SemaphoreHandleType::NvSciSync, "sync"));
  int storage = 0;
  const NvSciFence fence{&storage};
  CHECK_REFUSED(early->signal(binary, 3), "Stream::signal", "'binary'", "has no value 3");
  CHECK_REFUSED(early->wait(sync, 1), "Stream::wait", "'sync'", "takes a fence");
  CHECK_REFUSED(early->wait(written, fence), "'written'", "TimelineFd", "takes a fence");
  REQUIRE_OK(early->signal(binary));
  REQUIRE_OK(early->signal(sync, fence));
  CHECK_FAILS(Recording::record([&] { return early->signal(written, 1); }), UnsupportedAction, "record");
}

TEST_CASE("faults in a handover through a semaphore") {
  sweepFaults(Bytes(256, 7), [](Bytes& output) {
    FERRY_TRY_ASSIGN(const UniqueStream writer, UniqueStream::create());
    FERRY_TRY_ASSIGN(const auto image, uniqueBuffer<std::uint8_t>(256, "image"));
    FERRY_TRY_ASSIGN(const auto written, importHostSemaphore(SemaphoreHandleType::TimelineFd, "written"));
    FERRY_TRY(memsetAsync(image, 7, writer));
    FERRY_TRY(writer->signal(written, 1));
    FERRY_TRY(Stream::getDefault().wait(written, 1));
    return memcpyBlocking(output, image, Stream::getDefault());
  });
}

}  // namespace
}  // namespace ferry::test
