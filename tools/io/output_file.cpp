#include "io/output_file.hpp"

#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <filesystem>

#include "io/errors.hpp"

namespace tools {
namespace {

namespace fs = std::filesystem;

/// A plain array, because a signal handler reads it.
std::array<char, PATH_MAX> draftPath{};

extern "C" void removeDraftAndDie(int signal) {
  unlink(draftPath.data());
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void closeAndRemoveDraft(std::FILE* file) {
  static_cast<void>(std::fclose(file));
  unlink(draftPath.data());
}

ferry::Status outputError(std::string_view file, std::string_view action) {
  return systemError(ferry::Origin::Output, file, action);
}

}  // namespace

OutputFile::OutputFile(std::FILE* file, std::string name, std::string target)
    : file_(file, &closeAndRemoveDraft), name_(std::move(name)), target_(std::move(target)) {}

ferry::PotentialValue<OutputFile> OutputFile::create(const std::string& path, std::span<const std::string> inputs) {
  if (path == "-") {
    return OutputFile(stdout, "standard output", {});
  }
  std::error_code unknown;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(path, unknown) && fs::equivalent(input == "-" ? "/dev/stdin" : input, path, unknown)) {
      return inputError(input, "it is also the output, and would be lost");
    }
  }
  std::string target;
  if (!fs::exists(path, unknown) || fs::is_regular_file(path, unknown)) {
    target = fs::is_symlink(path, unknown) ? fs::weakly_canonical(path, unknown).string() : path;
    fmt::format_to_n(draftPath.data(), draftPath.size() - 1, "{}.{}.part", target, getpid());
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
      if (std::signal(signal, removeDraftAndDie) == SIG_IGN) {
        static_cast<void>(std::signal(signal, SIG_IGN));
      }
    }
  }
  std::FILE* const file = target.empty() ? std::fopen(path.c_str(), "wb") : std::fopen(draftPath.data(), "wbx");
  if (file == nullptr) {
    return outputError(path, "create");
  }
  if (!target.empty() && fs::exists(target, unknown)) {
    fs::permissions(draftPath.data(), fs::status(target, unknown).permissions(), unknown);
  }
  return OutputFile(file, path, target);
}

ferry::Status OutputFile::write(std::span<const std::byte> bytes) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stream()) == bytes.size();
  return written ? ferry::Status::OK() : outputError(name_, "write");
}

ferry::Status OutputFile::commit() {
  if (std::fflush(stream()) != 0) {
    return outputError(name_, "write");
  }
  if (!target_.empty() && std::rename(draftPath.data(), target_.c_str()) != 0) {
    return outputError(name_, "create");
  }
  return ferry::Status::OK();
}

}  // namespace tools
