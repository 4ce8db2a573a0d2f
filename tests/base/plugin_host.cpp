// A host that knows nothing of Ferry. It loads the plugins that its arguments name, calls them and unloads them, again
// and again. After `--resident` they are ones that hold the static library, and so must stay.

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <string_view>
#include <vector>

namespace {

struct Footprint {
  long threads = std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  long residentKiB = [] {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
  }();
};

int runRound(std::span<char* const> paths, int round) {
  std::vector<void*> plugins;
  for (const char* const path : paths) {
    if (plugins.emplace_back(dlopen(path, RTLD_NOW)) == nullptr) {
      std::cout << dlerror() << '\n';
      return EXIT_FAILURE;
    }
  }
  for (void* const plugin : plugins) {
    if (const int code = reinterpret_cast<int (*)(int)>(dlsym(plugin, "runPlugin"))(round); code != EXIT_SUCCESS) {
      return code;
    }
    dlclose(plugin);
  }
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int kWarmRounds = 10;
  constexpr int kRounds = 50;
  const bool resident = argc > 1 && std::string_view(argv[1]) == "--resident";
  const std::span paths(argv + (resident ? 2 : 1), argv + argc);
  Footprint warm;
  for (int round = 0; round < kRounds; ++round) {
    warm = round == kWarmRounds ? Footprint{} : warm;
    if (const int code = runRound(paths, round); code != EXIT_SUCCESS) {
      return code;
    }
  }
  const Footprint last;
  std::cout << "threads: " << warm.threads << " to " << last.threads << "; KiB: " << warm.residentKiB << " to "
            << last.residentKiB << '\n';
  for (const char* const path : paths) {
    if ((dlopen(path, RTLD_NOW | RTLD_NOLOAD) != nullptr) != resident) {
      std::cout << (resident ? "UNLOADED: " : "STILL LOADED: ") << path << '\n';
      return EXIT_FAILURE;
    }
  }
  // A round's stream and its 4 MiB block may outlast it.
  const long plugins = std::ssize(paths);
  const bool steady =
      last.threads <= warm.threads + 2 * plugins && last.residentKiB <= warm.residentKiB + 16L * 1024 * plugins;
  return steady ? EXIT_SUCCESS : EXIT_FAILURE;
}
