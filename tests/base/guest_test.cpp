// Ferry in a process that is not its own. Each case needs a process that has not used it yet, so this one never does:
// it forks a child for each.

#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <thread>

#include <ferry/ferry.hpp>

#include "base/host/host_limits.hpp"
#include "base/host/quotas.hpp"

namespace {

using namespace ferry;

constexpr int kSkipped = 77;

Status expect(bool holds, const std::string& what) {
  return holds ? Status::OK() : Status(Origin::Unspecified, ErrType::ImplementationError, "expected " + what);
}

Status expectSetupFailure(const Status& status, const std::string& word) {
  return expect(status.getType() == ErrType::SetupFailure && status.toString().find(word) != std::string::npos,
                "a SetupFailure about " + word + ", not: " + status.toString());
}

/// Gives the child's exit code. One that hangs is ended by an alarm.
int inChild(const std::function<Status()>& work) {
  std::cout.flush();
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    const Status outcome = work();
    if (!outcome.ok()) {
      std::cout << outcome.toString() << std::endl;  // NOLINT(performance-avoid-endl): _exit flushes nothing.
    }
    _exit(outcome.ok() ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

/// Starts every kind of thread that Ferry has: a stream's, a callback's, and the shared workers.
Status useEveryThread() {
  const Stream stream = Stream::getDefault();
  std::vector<std::uint8_t> host(std::size_t{8} << 20U);
  FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<std::uint8_t>(host.size(), "buffer"));
  FERRY_TRY(memsetAsync(buffer, 5, stream));
  FERRY_TRY(stream.addCallback([] {}));
  FERRY_TRY(memcpyBlocking(host, buffer, stream));
  return expect(host.back() == 5, "the filled value");
}

std::set<pid_t> threadsOfProcess() {
  std::set<pid_t> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    threads.insert(std::stoi(entry.path().filename()));
  }
  return threads;
}

/// Runs the work, and gives the threads that it left behind.
PotentialValue<std::set<pid_t>> threadsStartedBy(Status (*work)()) {
  const std::set<pid_t> before = threadsOfProcess();
  FERRY_TRY(work());
  std::set<pid_t> started = threadsOfProcess();
  std::erase_if(started, [&](pid_t thread) { return before.contains(thread); });
  FERRY_TRY(expect(!started.empty(), "some threads"));
  return started;
}

Status callsAfterFork() {
  FERRY_TRY(useEveryThread());
  FERRY_TRY_ASSIGN(UniqueStream stream, UniqueStream::create());
  FERRY_TRY_ASSIGN(UniqueFrame frame, uniqueFrame({PixelFormat::NV12, 64, 64}, "frame"));
  FERRY_TRY_ASSIGN(Event event, stream->recordEvent());
  FERRY_TRY_ASSIGN(Recording recording, Recording::record([&] { return fillAsync(frame, {}, stream); }));
  FERRY_TRY(event.synchronize());
  const int child = inChild([&] {
    for (const Status& status :
         {listDevices().status(), Device{}.synchronize(), Stream::create().status(), stream->synchronize(),
          Stream::getDefault().synchronize(), stream->destroy(), event.synchronize(), event.query().status(),
          Buffer<int>::allocate(1, "new").status(), HostBuffer<int>::allocate(1, "new").status(),
          fillAsync(frame, {}, stream), fillBlocking(frame, {}), frame->release(), frame->releaseAsync(stream),
          recording.replay(stream), MemoryPool::pinned().trim(), MemoryPool::pinned().statistics().status(),
          FlowSession::create({.width = 64, .height = 64}, "flow").status()}) {
      FERRY_TRY(expectSetupFailure(status, "fork"));
    }
    recording = {};
    event = {};
    frame.reset();
    stream.reset();
    return Status::OK();
  });
  FERRY_TRY(expect(child == EXIT_SUCCESS, "the child to be refused, and to drop its owners"));
  return useEveryThread();
}

Status signalsStayTheApplications() {
  FERRY_TRY(threadsStartedBy(useEveryThread));
  sigset_t signals;
  pthread_sigmask(SIG_SETMASK, nullptr, &signals);
  FERRY_TRY(expect(sigismember(&signals, SIGTERM) == 0, "the caller's mask as it was"));
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // Any thread that takes it ends the process.
  kill(getpid(), SIGTERM);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  int taken = 0;
  sigwait(&signals, &taken);
  return expect(taken == SIGTERM, "SIGTERM");
}

int coreCountOf(pid_t thread) {
  cpu_set_t cores{};
  sched_getaffinity(thread, sizeof cores, &cores);
  return CPU_COUNT(&cores);
}

/// Intel's OpenCL runtime, which alone has a build in its version, gives each of its threads one core.
bool driverPinsItsThreads() {
  const auto exitWithAnswer = []() -> Status {
    FERRY_TRY_ASSIGN(const DeviceInfo device, Device{}.info());
    _exit(device.driverVersion.find("(Build ") != std::string::npos ? kSkipped : EXIT_SUCCESS);
  };
  return inChild(exitWithAnswer) == kSkipped;
}

Status firstCallWhilePinned() {
  unsetenv("FERRY_THREADS");
  const int cores = coreCountOf(0);
  cpu_set_t one{};
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
  sched_setaffinity(0, sizeof one, &one);
  FERRY_TRY_ASSIGN(const std::set<pid_t> started, threadsStartedBy(useEveryThread));
  for (const pid_t thread : started) {
    std::string name;
    std::ifstream("/proc/self/task/" + std::to_string(thread) + "/comm") >> name;
    FERRY_TRY(expect(coreCountOf(thread) == cores, "the thread '" + name + "' on all of the process's cores, not " +
                                                       std::to_string(coreCountOf(thread))));
  }
  const std::size_t allowed = std::min(static_cast<std::size_t>(cores), detail::readQuotas().cores.value_or(SIZE_MAX));
  FERRY_TRY(expect(detail::hostThreads() == allowed, "a thread for each core"));
  return expect(coreCountOf(0) == 1, "the caller still pinned");
}

Status pinnedThread() {
  Status outcome;
  std::thread([&] { outcome = firstCallWhilePinned(); }).join();
  return outcome;
}

Status settingsOfThreads() {
  for (const char* const setting : {"abc", "4x", "-1", "2.5", "99999999999999999999"}) {
    setenv("FERRY_THREADS", setting, 1);
    FERRY_TRY(expect(inChild([] { return expectSetupFailure(useEveryThread(), "FERRY_THREADS"); }) == 0, "a refusal"));
  }
  setenv("FERRY_THREADS", "3", 1);
  FERRY_TRY(useEveryThread());
  return expect(detail::hostThreads() == 3, "three threads");
}

}  // namespace

int main() {
  const std::vector<std::pair<const char*, Status (*)()>> cases{
      {"calls in a forked child are refused", callsAfterFork},
      {"Ferry's threads take no signals", signalsStayTheApplications},
      {"a first call from a pinned main thread", firstCallWhilePinned},
      {"a first call from another pinned thread", pinnedThread},
      {"FERRY_THREADS is a number", settingsOfThreads}};
  if (inChild([] { return Device{}.index().status(); }) != 0 && std::getenv("FERRY_REQUIRE_DEVICE") == nullptr) {
    std::cout << "SKIPPED all: there is no device\n0 passed, 0 failed, " << cases.size() << " skipped\n";
    return kSkipped;
  }
  const bool canTellPinning = !driverPinsItsThreads();
  std::size_t failed = 0;
  std::size_t skipped = 0;
  for (const auto& [name, run] : cases) {
    if (!canTellPinning && (run == firstCallWhilePinned || run == pinnedThread)) {
      std::cout << "SKIPPED '" << name << "': the driver pins its own threads\n";
      ++skipped;
    } else if (inChild(run) != 0) {
      std::cout << "FAILED: " << name << '\n';
      ++failed;
    }
  }
  std::cout << cases.size() - failed - skipped << " passed, " << failed << " failed, " << skipped << " skipped\n";
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
