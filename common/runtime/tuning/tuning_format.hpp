#pragma once

#include <string>
#include <string_view>

#include "base/arithmetic.hpp"
#include "runtime/tuning/tuning_table.hpp"

// The tuning cache as text; docs/tuning.md describes it. Every released version must keep loading.
namespace ferry::inline FERRY_ABI::detail {

inline constexpr std::size_t kMaxTuningBytes = 16 * kMiB;

std::string formatTuning(const TuningEntries& entries);

/// A newer version is an UnsupportedAction.
PotentialValue<TuningEntries> parseTuning(std::string_view text);

/// Whether the text is a tuning cache or what is left of one, and not some other file.
bool isMeantAsTuning(std::string_view text);

}  // namespace ferry::inline FERRY_ABI::detail
