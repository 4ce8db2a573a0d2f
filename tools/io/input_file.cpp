#include "io/input_file.hpp"

#include <sys/stat.h>

#include "io/errors.hpp"

namespace tools {

ferry::PotentialValue<InputFile> InputFile::open(const std::string& path) {
  if (path == "-") {
    return InputFile(stdin, "standard input");
  }
  std::FILE* const file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) {
    return systemError(ferry::Origin::Input, path, "open");
  }
  return InputFile(file, path);
}

std::optional<std::size_t> InputFile::bytesLeft() const {
  struct stat status{};
  if (fstat(fileno(stream()), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return status.st_size - ftello(stream());
}

ferry::PotentialValue<std::size_t> InputFile::read(std::span<std::byte> into) {
  const std::size_t count = std::fread(into.data(), 1, into.size(), stream());
  FERRY_TRY(readStatus());
  return count;
}

ferry::PotentialValue<std::string> InputFile::readLine(std::size_t maxBytes) {
  std::string line;
  while (line.size() < maxBytes && !line.ends_with('\n')) {
    const int character = std::getc(stream());
    if (character == EOF) {
      FERRY_TRY(readStatus());
      break;
    }
    line += static_cast<char>(character);
  }
  return line;
}

ferry::Status InputFile::readStatus() const {
  return std::ferror(stream()) != 0 ? systemError(ferry::Origin::Input, name_, "read") : ferry::Status::OK();
}

}  // namespace tools
