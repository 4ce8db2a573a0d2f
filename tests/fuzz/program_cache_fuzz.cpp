#include "fuzz/fuzz.hpp"
#include "runtime/cache/program_file.hpp"

void ferry::fuzz::tryInput(std::string_view input) {
  constexpr std::string_view kKey = "key";
  const auto isTaken = [&](std::string_view file) {
    const auto binary = detail::binaryInProgramFile(file, kKey);
    require(!binary.ok() || detail::formatProgramFile(kKey, binary.value()) == file, "only an intact file is taken");
    return binary.ok();
  };
  isTaken(input);
  // A checksum is slow to find, so the input also serves as an edit to an intact file.
  const std::string intact = detail::formatProgramFile(kKey, "the driver's binary");
  std::string edited = intact;
  const std::size_t start = Numbers(input).byte() % intact.size();
  edited.replace(start, input.size() / 2, input.substr(input.size() / 2));
  const bool keepsChecksum = edited.starts_with(intact.substr(0, intact.find('\n')));
  require(isTaken(edited) == (edited == intact) || !keepsChecksum, "an edit that keeps the checksum is noticed");
}
