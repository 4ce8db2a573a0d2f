#include "runtime/cache/program_cache.hpp"

#include <cstdlib>
#include <mutex>

#include <ferry/program_cache.hpp>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/hash.hpp"
#include "base/host/files.hpp"
#include "base/immortal.hpp"
#include "runtime/cache/program_file.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr std::size_t kMaxFileBytes = 256 * kMiB;
constexpr std::size_t kMaxProblems = 64;

std::string defaultFolder() {
  if (const char* chosen = std::getenv("FERRY_CACHE_DIR")) {
    return chosen;
  }
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", "/ferry"), std::pair("HOME", "/.cache/ferry")}) {
    if (const char* base = std::getenv(variable); base != nullptr && *base == '/') {
      return std::string(base) + below;
    }
  }
  return {};
}

struct State {
  std::mutex mutex;
  ProgramCacheReport report{.folder = defaultFolder(), .problems = {}};
};

void count(std::size_t ProgramCacheReport::* counter) {
  auto& state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  ++(state.report.*counter);
}

void noteProblem(const std::string& path, const Status& status) {
  auto& state = immortal<State>();
  const std::lock_guard lock(state.mutex);
  if (!status.ok() && state.report.problems.size() < kMaxProblems) {
    state.report.problems.push_back(named(path, status));
  }
}

/// False if the file is not there.
PotentialValue<bool> loadFrom(const std::string& path, std::string_view key, const ProgramSteps& steps) {
  FERRY_TRY_ASSIGN(const std::optional<std::string> file, readFile(path, kMaxFileBytes));
  if (!file) {
    return false;
  }
  FERRY_TRY_ASSIGN(const std::string_view binary, binaryInProgramFile(*file, key));
  FERRY_TRY(steps.load(binary));
  return true;
}

Status storeIn(const std::string& path, std::string_view key, const ProgramSteps& steps) {
  FERRY_TRY_ASSIGN(const std::string binary, steps.binary());
  return writeAtomically(path, formatProgramFile(key, binary));
}

}  // namespace

Status obtainProgram(std::string_view key, const ProgramSteps& steps) {
  const std::string folder = programCacheReport().folder;
  const std::string path = fmt::format("{}/{:016x}.program", folder, stableHash(key));
  if (!folder.empty()) {
    const PotentialValue<bool> loaded = loadFrom(path, key, steps);
    if (loaded.ok() && loaded.value()) {
      count(&ProgramCacheReport::loaded);
      return Status::OK();
    }
    noteProblem(path, loaded.status());
  }
  FERRY_TRY(steps.compile());
  count(&ProgramCacheReport::compiled);
  if (!folder.empty()) {
    noteProblem(path, storeIn(path, key, steps));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

ProgramCacheReport programCacheReport() {
  auto& state = detail::immortal<detail::State>();
  const std::lock_guard lock(state.mutex);
  return state.report;
}

void setProgramCacheFolder(std::string folder) {
  auto& state = detail::immortal<detail::State>();
  const std::lock_guard lock(state.mutex);
  state.report.folder = std::move(folder);
}

}  // namespace ferry::inline FERRY_ABI
