#include "fuzz/stored_input.hpp"
#include "io/y4m.hpp"

void ferry::fuzz::tryInput(std::string_view input) {
  const StoredInput stored(input);
  auto reader = tools::Y4mReader::open(stored.path());
  if (!reader.ok()) {
    return;
  }
  const std::size_t frameBytes = reader.value().header().frameBytes();
  require(frameBytes > 0 && frameBytes <= input.size(), "a frame is no larger than its file");
  std::vector<std::byte> frame(frameBytes);
  for (std::size_t frames = 1;; ++frames) {
    if (const PotentialValue<bool> more = reader.ref().readFrame(frame); !more.ok() || !more.value()) {
      return;
    }
    require(frames * frameBytes < input.size(), "all frames come from the file");
  }
}
