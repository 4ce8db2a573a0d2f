#include <array>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "peers.hpp"

namespace ferry::bench {

void addPythonPeer(Workload& workload, const std::string& name) {
  const char* const script = std::getenv("FERRY_PYTHON_PEERS");
  if (script == nullptr || *script == '\0') {
    return;
  }
  const std::string command = "python3 -B \"$FERRY_PYTHON_PEERS\" " + std::string(kBackendName) + " " + name;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(
      popen(command.c_str(), "r"), pclose);  // NOLINT(cert-env33-c): all of it is our own text.
  std::array<char, 256> line{};
  if (output && std::fgets(line.data(), line.size(), output.get()) != nullptr) {
    std::istringstream fields(line.data());
    double microseconds = 0;
    if (std::getline(fields, workload.peer.name, '\t') >> microseconds) {
      workload.peer.time = Microseconds(microseconds);
    }
  }
}

}  // namespace ferry::bench
