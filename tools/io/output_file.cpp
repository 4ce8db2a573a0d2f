#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <random>

#include "io/errors.hpp"

namespace tools {
namespace {

namespace fs = std::filesystem;

// The draft is the output until it is complete. Its name is random, because processes in different containers share
// pids. It is short and relative to an open folder, because the output's name and path may be as long as the system
// allows. A signal handler reads these two.
std::atomic<int> draftFolder = -1;
std::array<char, 32> draftName{};

void removeDraft() {
  if (const int folder = draftFolder; folder >= 0) {
    unlinkat(folder, draftName.data(), 0);
  }
}

extern "C" void removeDraftAndDie(int signal) {
  removeDraft();
  static_cast<void>(std::raise(signal));
  // The first process of a container survives a signal that it does not handle.
  _exit(128 + signal);
}

void removeDraftOnSignals() {
  struct sigaction action{};
  action.sa_handler = removeDraftAndDie;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_NODEFER);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    if (struct sigaction before{}; sigaction(signal, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) {
      sigaction(signal, &action, nullptr);
    }
  }
}

void closeDraftFolder() {
  if (const int folder = draftFolder.exchange(-1); folder >= 0) {
    close(folder);
  }
}

/// Null on failure, with the cause in errno.
std::FILE* createDraftBeside(const fs::path& target) {
  std::random_device random;
  fmt::format_to(draftName.data(), "ferry-{:08x}{:08x}.part", random(), random());
  removeDraftOnSignals();
  draftFolder = open((target.parent_path() / ".").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (draftFolder < 0) {
    return nullptr;
  }
  const int file = openat(draftFolder, draftName.data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  if (file < 0) {
    closeDraftFolder();
    return nullptr;
  }
  return fdopen(file, "wb");
}

void closeAndRemoveDraft(std::FILE* file) {
  static_cast<void>(std::fclose(file));
  removeDraft();
  closeDraftFolder();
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
  const fs::file_status older = fs::status(path, unknown);
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(older) && fs::equivalent(input == "-" ? "/dev/stdin" : input, path, unknown)) {
      return inputError(input, "it is also the output, and would be lost");
    }
  }
  // Anything else is opened directly: a pipe, a device, or a path that the system refuses, which then fails at once.
  fs::path target;
  if (fs::is_regular_file(older) || older.type() == fs::file_type::not_found) {
    target = fs::is_symlink(path, unknown) ? fs::weakly_canonical(path, unknown) : fs::path(path);
  }
  std::FILE* const file = target.has_filename() ? createDraftBeside(target) : std::fopen(path.c_str(), "wb");
  if (file == nullptr) {
    return outputError(path, "create");
  }
  if (fs::is_regular_file(older)) {
    fchmod(fileno(file), static_cast<mode_t>(older.permissions()));
  }
  return OutputFile(file, path, target.filename());
}

ferry::Status OutputFile::write(std::span<const std::byte> bytes) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stream()) == bytes.size();
  return written ? ferry::Status::OK() : outputError(name_, "write");
}

ferry::Status OutputFile::commit() {
  if (std::fflush(stream()) != 0) {
    return outputError(name_, "write");
  }
  if (!target_.empty() && renameat(draftFolder, draftName.data(), draftFolder, target_.c_str()) != 0) {
    return outputError(name_, "create");
  }
  return ferry::Status::OK();
}

}  // namespace tools
