#include "fuzz/fuzz.hpp"
#include "runtime/cache/program_file.hpp"

void ferry::fuzz::tryInput(std::string_view input) {
  constexpr std::string_view kKey = "key";
  if (const auto binary = detail::binaryInProgramFile(input, kKey); binary.ok()) {
    require(detail::formatProgramFile(kKey, binary.value()) == input, "only an intact file is taken");
  }
  // Chance finds no checksum, so the input also serves as an edit to an intact file.
  const std::string intact = detail::formatProgramFile(kKey, "the driver's binary");
  std::string edited = intact;
  const std::size_t start = Numbers(input).byte() % intact.size();
  edited.replace(start, input.size() / 2, input.substr(input.size() / 2));
  require(detail::binaryInProgramFile(edited, kKey).ok() == (edited == intact), "an edit is noticed");
}
