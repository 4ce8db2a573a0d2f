#include <algorithm>

#include <ferry/tuning.hpp>

#include "base/errors.hpp"
#include "base/host/files.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/tuning/tuning_format.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::named;
using detail::TuningEntries;
using detail::TuningTarget;

PotentialValue<std::size_t> loadText(std::string_view text) {
  FERRY_TRY_ASSIGN(const TuningEntries entries, detail::parseTuning(text));
  FERRY_TRY_ASSIGN(const std::vector<DeviceInfo> devices, detail::describeDevices());
  const auto isForThisMachine = [&](const TuningEntries::value_type& entry) {
    return std::ranges::any_of(
        devices, [&](const DeviceInfo& device) { return entry.first.target.isLike(TuningTarget::of(device.index)); });
  };
  const auto usable = static_cast<std::size_t>(std::ranges::count_if(entries, isForThisMachine));
  if (usable == 0 && !entries.empty()) {
    const TuningTarget& theirs = entries.begin()->first.target;
    const TuningTarget ours = TuningTarget::of(0);
    return detail::invalid("it is for another machine: {} ({}, {}), and here is {} ({}, {})", theirs.device,
                           theirs.backend, theirs.driver, ours.device, ours.backend, ours.driver);
  }
  detail::addTunedGroups(entries);
  return usable;
}

PotentialValue<std::size_t> loadFile(const std::string& path) {
  FERRY_TRY_ASSIGN(const std::optional<std::string> text, detail::readFile(path, detail::kMaxTuningBytes));
  return text ? loadText(*text) : std::size_t{0};
}

Status mergeInto(const std::string& path) {
  FERRY_TRY_ASSIGN(const std::optional<std::string> text, detail::readFile(path, detail::kMaxTuningBytes));
  TuningEntries entries = detail::allTunedGroups();
  if (text) {
    PotentialValue<TuningEntries> stored = detail::parseTuning(*text);
    if (stored.ok()) {
      entries.merge(stored.ref());
    } else if (stored.status().getType() == ErrType::UnsupportedAction || !detail::isMeantAsTuning(*text)) {
      return named("the file was left alone", stored.status());
    }
  }
  const std::string merged = detail::formatTuning(entries);
  if (merged.size() > detail::kMaxTuningBytes) {
    return detail::invalid("it would have {} bytes, and the limit is {}", merged.size(), detail::kMaxTuningBytes);
  }
  return detail::writeAtomically(path, merged);
}

}  // namespace

std::size_t TuningCache::size() { return detail::allTunedGroups().size(); }

void TuningCache::clear() { detail::clearTunedGroups(); }

PotentialValue<std::size_t> TuningCache::load(const std::string& path) {
  return named("TuningCache::load", path, loadFile(path));
}

PotentialValue<std::size_t> TuningCache::load(std::span<const std::byte> blob) {
  return named("TuningCache::load", loadText({reinterpret_cast<const char*>(blob.data()), blob.size()}));
}

Status TuningCache::save(const std::string& path) {
  return named(fmt::format("TuningCache::save '{}'", path), detail::whileLocked(path, [&] { return mergeInto(path); }));
}

std::vector<std::byte> TuningCache::toBlob() {
  const std::string text = detail::formatTuning(detail::allTunedGroups());
  const std::span bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace ferry::inline FERRY_ABI
