#include "fault/faults.hpp"

#include <array>
#include <mutex>

#include "base/immortal.hpp"

namespace ferry::test {
namespace {

struct Lifetime {
  std::string_view maker;
  std::string_view destroyer;
};

constexpr std::array<Lifetime, 11> kLifetimes{{
    {"allocateDevice", "freeDevice"},
    {"allocatePinned", "freePinned"},
    {"allocateImage", "freeImage"},
    {"mapImage", "freeImage"},
    {"createStream", "destroyStream"},
    {"recordEvent", "destroyEvent"},
    {"recordForeignWork", "destroyEvent"},
    {"importMemory", "destroyMemory"},
    {"importSemaphore", "destroySemaphore"},
    {"createGraph", "destroyGraph"},
    {"createFlow", "destroyFlow"},
}};

struct Injector {
  std::mutex mutex;
  std::optional<Fault> fault;
  std::size_t calls = 0;
  std::string_view previous;
  std::optional<std::string_view> struck;
  LiveObjects live;
  std::set<std::string_view> called;
};

thread_local bool insideSeam = false;

}  // namespace

void armFault(Fault fault) {
  auto& injector = detail::immortal<Injector>();
  const std::lock_guard lock(injector.mutex);
  injector.fault = fault;
  injector.calls = 0;
  injector.previous = {};
}

std::optional<std::string_view> disarmFault() {
  auto& injector = detail::immortal<Injector>();
  const std::lock_guard lock(injector.mutex);
  injector.fault.reset();
  return std::exchange(injector.struck, {});
}

LiveObjects liveBackendObjects() {
  auto& injector = detail::immortal<Injector>();
  const std::lock_guard lock(injector.mutex);
  LiveObjects live = injector.live;
  std::erase_if(live, [](const auto& entry) { return entry.second == 0; });
  return live;
}

std::set<std::string_view> calledFunctions() {
  auto& injector = detail::immortal<Injector>();
  const std::lock_guard lock(injector.mutex);
  return injector.called;
}

SeamCall::SeamCall(std::string_view function) : function_(function), outermost_(!std::exchange(insideSeam, true)) {
  auto& injector = detail::immortal<Injector>();
  const std::lock_guard lock(injector.mutex);
  injector.called.insert(function);
}

SeamCall::~SeamCall() { insideSeam = !outermost_; }

Status SeamCall::injectedFailure() const {
  auto& injector = detail::immortal<Injector>();
  const std::lock_guard lock(injector.mutex);
  if (!outermost_ || !injector.fault) {
    return Status::OK();
  }
  // A run of polls counts as one call, since its length is chance.
  const bool pollsAgain = std::exchange(injector.previous, function_) == "hasPassed" && function_ == "hasPassed";
  const bool reached = !pollsAgain && injector.calls++ == injector.fault->call;
  if (reached) {
    injector.struck = function_;
  }
  if (injector.fault->lasts && injector.struck) {
    return {Origin::GPU, ErrType::OutOfResources, std::string(kInjected)};
  }
  return reached ? Status(Origin::GPU, ErrType::RuntimeError, std::string(kInjected)) : Status::OK();
}

void SeamCall::tookEffect() const {
  auto& injector = detail::immortal<Injector>();
  const std::lock_guard lock(injector.mutex);
  for (const auto& [maker, destroyer] : kLifetimes) {
    if (outermost_ && (function_ == maker || function_ == destroyer)) {
      injector.live[destroyer] += function_ == maker ? 1 : -1;
      return;
    }
  }
}

}  // namespace ferry::test
