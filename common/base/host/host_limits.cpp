#include "base/host/host_limits.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "base/errors.hpp"
#include "base/host/quotas.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

cpu_set_t coresOfMainThread() noexcept {
  cpu_set_t cores{};
  sched_getaffinity(getpid(), sizeof cores, &cores);
  return cores;
}

/// Empty for a static constructor that runs before this one.
const cpu_set_t kCoresWhenLoaded = coresOfMainThread();

/// Zero leaves the choice to Ferry.
PotentialValue<std::size_t> chosenThreads() {
  constexpr std::size_t kMostThreads = 1024;
  const char* const setting = std::getenv("FERRY_THREADS");
  const std::string_view text = setting != nullptr ? setting : "";
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (!text.empty() && (error != std::errc{} || end != text.end())) {
    return failure(ErrType::SetupFailure, "FERRY_THREADS is '{}', and must be a number of threads, or 0 or empty",
                   text);
  }
  return std::min(count, kMostThreads);
}

std::size_t countHostThreads() {
  if (const PotentialValue<std::size_t> chosen = chosenThreads(); chosen.ok() && chosen.value() > 0) {
    return chosen.value();
  }
  const auto cores = static_cast<std::size_t>(std::max(CPU_COUNT(&processCores()), 1));
  return std::min(cores, readQuotas().cores.value_or(cores));
}

}  // namespace

const cpu_set_t& processCores() {
  static const cpu_set_t kCores = [] {
    cpu_set_t cores = coresOfMainThread();
    CPU_OR(&cores, &cores, &kCoresWhenLoaded);
    return cores;
  }();
  return kCores;
}

std::size_t hostThreads() {
  static const std::size_t kThreads = countHostThreads();
  return kThreads;
}

Status checkSettingOfThreads() { return chosenThreads().status(); }

std::size_t hostMemoryBytes() {
  static const std::size_t kBytes =
      std::min(static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)),
               readQuotas().memoryBytes.value_or(SIZE_MAX));
  return kBytes;
}

}  // namespace ferry::inline FERRY_ABI::detail
