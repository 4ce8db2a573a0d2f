#include "info/self_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#include "info/checks.hpp"

namespace tools {
namespace {

enum class Verdict : std::uint8_t { Passed, Failed, Skipped };

Verdict runAndPrint(const Check& check, const ferry::DeviceInfo& device) {
  if (check.needsSurfaces && device.limits.maxSurfaceWidth == 0) {
    fmt::print("skipped {}: the device has no surfaces\n", check.name);
    return Verdict::Skipped;
  }
  const ferry::PotentialValue<ferry::UniqueStream> stream = ferry::UniqueStream::create();
  const Mismatch mismatch = stream.ok() ? check.run(stream.borrow()) : stream.status();
  const std::string fault = mismatch.ok() ? mismatch.value() : mismatch.status().toString();
  // At once, so that a report that a driver's crash cuts short still tells something.
  fmt::print("{:7} {}{}{}\n", fault.empty() ? "ok" : "FAILED", check.name, fault.empty() ? "" : ": ", fault);
  static_cast<void>(std::fflush(stdout));
  return fault.empty() ? Verdict::Passed : Verdict::Failed;
}

}  // namespace

ferry::Status runSelfTest() {
  const auto start = std::chrono::steady_clock::now();
  FERRY_TRY_ASSIGN(const ferry::DeviceInfo device, ferry::Device{}.info());
  fmt::print("Ferry {} on {}\ndevice: {}\ndriver: {}\n", FERRY_VERSION_STRING, ferry::kBackendName, device.name,
             device.driverVersion);
  std::vector<Check> checks;
  addTransferChecks(checks);
  addPictureChecks(checks);
  std::vector<Verdict> verdicts(checks.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < checks.size(); index = next++) {
      verdicts[index] = runAndPrint(checks[index], device);
    }
  };
  // On OpenCL nearly all the time goes into compiling, which threads can share. Oclgrind takes only one.
  const unsigned mostThreads = device.name.starts_with("Oclgrind") ? 1 : 8;
  std::vector<std::thread> threads(std::clamp(std::thread::hardware_concurrency(), 1U, mostThreads));
  std::ranges::generate(threads, [&] { return std::thread(work); });
  std::ranges::for_each(threads, &std::thread::join);

  const auto failed = std::ranges::count(verdicts, Verdict::Failed);
  fmt::print("took {:.1f} s\n{} passed, {} failed, {} skipped\n",
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
             std::ranges::count(verdicts, Verdict::Passed), failed, std::ranges::count(verdicts, Verdict::Skipped));
  if (failed > 0) {
    return {ferry::Origin::GPU, ferry::ErrType::RuntimeError,
            "the self-test failed; put all of the above into a bug report"};
  }
  return ferry::Status::OK();
}

}  // namespace tools
