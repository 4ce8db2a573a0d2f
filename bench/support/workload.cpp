#include <algorithm>
#include <random>

#include "support/harness.hpp"

namespace ferry::bench {

std::span<const std::byte> randomBytes(std::size_t count) {
  static const std::vector<std::uint64_t> kWords = [] {
    std::vector<std::uint64_t> words(320 * kMiB / sizeof(std::uint64_t));
    std::ranges::generate(words, std::mt19937_64());
    return words;
  }();
  const std::span bytes = std::as_bytes(std::span(kWords));
  if (count > bytes.size()) {
    throw std::length_error("not that many random bytes");
  }
  return bytes.first(count);
}

std::size_t setsFor(std::size_t bytesPerSet) {
  constexpr std::size_t kMostSets = 32768;
  return std::clamp<std::size_t>(kRotatedBytes / bytesPerSet, 2, kMostSets);
}

void checkOutput(const Source& actual, std::span<const std::byte> expected) {
  std::vector<std::byte> bytes(expected.size());
  require(memcpyBlocking(bytes, actual));
  if (!std::ranges::equal(bytes, expected)) {
    throw std::runtime_error("the output is wrong");
  }
}

Buffer<std::byte> Workload::randomBuffer(std::size_t bytes) {
  const Buffer<std::byte> buffer = keep(take(uniqueBuffer<std::byte>(bytes, "benchmark"))).borrow();
  require(memcpyBlocking(buffer, randomBytes(bytes)));
  return buffer;
}

void Workload::limitByCopy(std::size_t movedBytes) {
  const std::size_t bytes = movedBytes / 2 / 16 * 16;
  for (std::size_t set = 0; set < setsFor(movedBytes); ++set) {
    limit.calls.emplace_back([dst = randomBuffer(bytes), src = randomBuffer(bytes), on = stream.borrow()] {
      require(memcpyAsync(dst, src, on));
    });
  }
}

}  // namespace ferry::bench
