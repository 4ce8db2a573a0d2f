#include <fmt/core.h>
#include <sys/mman.h>

#include "base/descriptor.hpp"
#include "fuzz/fuzz.hpp"
#include "io/y4m.hpp"

void ferry::fuzz::tryInput(std::string_view input) {
  const detail::Descriptor file(memfd_create("video", MFD_CLOEXEC));
  require(write(file.get(), input.data(), input.size()) == std::ssize(input), "the input can be stored");
  auto reader = tools::Y4mReader::open(fmt::format("/proc/self/fd/{}", file.get()));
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
