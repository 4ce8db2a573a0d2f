#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <ferry/ferry.hpp>

namespace ferry::bench {

inline constexpr std::size_t kMiB = std::size_t{1} << 20U;
/// Each case rotates through this much memory, which is more than any last-level cache.
inline constexpr std::size_t kRotatedBytes = 1024 * kMiB;

struct Size {
  std::size_t width;
  std::size_t height;
};
inline constexpr Size k1080p{1920, 1080};
inline constexpr Size k4K{3840, 2160};
inline constexpr Size k8K{7680, 4320};

/// A failure ends the case, and the harness reports it.
inline void require(const Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.toString());
  }
}

template <typename T>
T take(PotentialValue<T> result) {
  require(result.status());
  return result.releaseValue();
}

/// One way of doing a case's work: the same call on each set of data in turn. No calls, and it is absent.
struct Contender {
  std::string name{};
  std::vector<std::function<void()>> calls{};
  /// In place of calls, for one that another process has timed.
  std::optional<Microseconds> time{};
  /// How many times each call does the case's work.
  std::size_t repeats = 1;
};

enum class Timed : std::uint8_t {
  /// The clock stops when the calls have returned, before their work is done.
  HostOnly,
  /// The stream is held until the calls have returned, and the clock starts then.
  DeviceOnly,
  UntilDone,
};

/// What a case sets up. All its work goes to `stream`, which the harness drains after each batch.
class Workload {
 public:
  UniqueStream stream = take(UniqueStream::create());
  Contender ferry;
  Contender peer;
  Contender limit;
  Timed timed = Timed::UntilDone;

  /// Keeps an object alive as long as the workload.
  template <typename T>
  T& keep(T object) {
    auto kept = std::make_shared<T>(std::move(object));
    kept_.push_back(kept);
    return *kept;
  }

  /// A kept buffer that holds `randomBytes(bytes)`.
  Buffer<std::byte> randomBuffer(std::size_t bytes);
  /// Makes the limit a plain linear copy that moves this many bytes, read plus written.
  void limitByCopy(std::size_t movedBytes);

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

/// The start of one fixed random sequence.
std::span<const std::byte> randomBytes(std::size_t count);
/// How many sets of data of this size to rotate through.
std::size_t setsFor(std::size_t bytesPerSet);
/// Downloads the memory, and fails the case if it differs.
void checkOutput(const Source& actual, std::span<const std::byte> expected);

/// `setUp` fills in the contenders and checks Ferry's output once.
void addCase(const std::string& name, std::function<void(Workload&)> setUp);

/// What a sweep's figures are ratios to. A case that lacks it is left out.
enum class Against : bool { Limit, Peer };
using Measure = std::function<void(const std::string& label, const Workload& workload)>;
/// Many cases, each timed briefly and reported together.
void addSweep(const std::string& name, Against against, std::function<void(const Measure&)> forEachCase);

/// Prints the table, and writes it with tabs. False if a case failed.
bool reportResults(const std::string& tsvPath);

void addCallCases();
void addCopyCases();
void addConversionCases();
void addConversionSweeps();
void addScalingCases();
void addGeometryCases();
void addFilterCases();
void addRasterCases();
void addFlowCases();
void addPipelineCases();
void addTuningCases();
void addDecodingCases();
void addDrawingCases();

}  // namespace ferry::bench
