#include "fuzz/fuzz.hpp"
#include "runtime/tuning/tuning_format.hpp"

void ferry::fuzz::tryInput(std::string_view input) {
  const PotentialValue<detail::TuningEntries> entries = detail::parseTuning(input);
  if (entries.ok()) {
    const auto again = detail::parseTuning(detail::formatTuning(entries.value()));
    require(again.ok() && again.value() == entries.value(), "what was loaded can be saved whole");
  }
}
