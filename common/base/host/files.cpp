#include "base/host/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

namespace fs = std::filesystem;

Status cannot(std::string_view action, int error = errno) {
  return failure(ErrType::RuntimeError, "cannot {}: {}", action, std::generic_category().message(error));
}

/// The file that the path leads to, in a folder that exists.
PotentialValue<fs::path> placeFor(const std::string& path) {
  std::error_code error;
  fs::path place = fs::absolute(path, error);
  place = error ? place : fs::weakly_canonical(place, error);
  if (!error) {
    fs::create_directories(place.parent_path(), error);
  }
  if (error) {
    return cannot("make its folder", error.value());
  }
  return place;
}

Status writeAll(const Descriptor& file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file.get(), contents.data(), contents.size()));
    if (written < 0) {
      return cannot("write it");
    }
    contents.remove_prefix(static_cast<std::size_t>(written));
  }
  return fsync(file.get()) == 0 ? Status::OK() : cannot("write it");
}

}  // namespace

PotentialValue<std::optional<std::string>> readFile(const std::string& path, std::size_t maxBytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file && errno == ENOENT) {
    return std::optional<std::string>();
  }
  struct stat facts{};
  if (!file || fstat(file.get(), &facts) != 0) {
    return cannot("read it");
  }
  const auto bytes = static_cast<std::size_t>(facts.st_size);
  if (!S_ISREG(facts.st_mode)) {
    return invalid("it is not a file");
  }
  if (bytes > maxBytes) {
    return invalid("it has {} bytes, and the limit is {}", bytes, maxBytes);
  }
  std::string contents(bytes, '\0');
  for (std::size_t filled = 0; filled < contents.size();) {
    const ssize_t got = TEMP_FAILURE_RETRY(read(file.get(), &contents[filled], contents.size() - filled));
    if (got < 0) {
      return cannot("read it");
    }
    filled += static_cast<std::size_t>(got);
    contents.resize(got == 0 ? filled : contents.size());
  }
  return std::optional(std::move(contents));
}

Status writeAtomically(const std::string& path, std::string_view contents) {
  FERRY_TRY_ASSIGN(const fs::path place, placeFor(path));
  const fs::path draft = place.parent_path() / fmt::format(".ferry-{}-{:08x}", getpid(), std::random_device()());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) {
    return cannot("write in its folder");
  }
  if (struct stat old{}; stat(place.c_str(), &old) == 0) {
    fchmod(file.get(), old.st_mode & ACCESSPERMS);
  }
  Status status = writeAll(file, contents);
  if (status.ok() && rename(draft.c_str(), place.c_str()) != 0) {
    status = cannot("replace it");
  }
  if (!status.ok()) {
    unlink(draft.c_str());
  }
  return status;
}

Status whileLocked(const std::string& path, const std::function<Status()>& update) {
  // The lock is on the folder, because each write replaces the file.
  FERRY_TRY_ASSIGN(const fs::path place, placeFor(path));
  const Descriptor folder(open(place.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || TEMP_FAILURE_RETRY(flock(folder.get(), LOCK_EX)) != 0) {
    return cannot("lock its folder");
  }
  return update();
}

}  // namespace ferry::inline FERRY_ABI::detail
