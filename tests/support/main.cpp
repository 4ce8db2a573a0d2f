#define DOCTEST_CONFIG_IMPLEMENT
#include <cstdlib>
#include <iostream>

#include "support/test.hpp"

namespace ferry::test {
namespace {

struct Tally {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  std::string skipReason;
  std::string running;
};

Tally& tally() {
  static Tally instance;
  return instance;
}

bool reportLeaks(const MemoryPool& pool) {
  const std::vector<LiveAllocation> live = pool.liveAllocations().value();
  for (const LiveAllocation& allocation : live) {
    std::cout << "LEAK in '" << tally().running << "': " << allocation.name << ", " << allocation.bytes << " bytes\n";
  }
  return !live.empty();
}

/// Counts tests, skips among them, and fails any that ends with a live allocation.
class Counter : public doctest::IReporter {
 public:
  explicit Counter(const doctest::ContextOptions& /*options*/) {}

  void test_case_start(const doctest::TestCaseData& test) override {
    tally().running = test.m_name;
    tally().skipReason.clear();
  }

  void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
    bool leaked = reportLeaks(MemoryPool::pinned());
    for (const DeviceInfo& device : listDevices().value()) {
      leaked = reportLeaks(MemoryPool::ofDevice(Device(device.index))) || leaked;
    }
    if (!stats.testCaseSuccess || leaked) {
      ++tally().failed;
    } else if (tally().skipReason.empty()) {
      ++tally().passed;
    } else {
      ++tally().skipped;
      std::cout << "SKIPPED '" << tally().running << "': " << tally().skipReason << '\n';
    }
  }

  void report_query(const doctest::QueryData& query) override {
    tally().skipped = query.run_stats != nullptr ? static_cast<int>(query.run_stats->numTestCasesPassingFilters) : 0;
  }

  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats& /*stats*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}
};

REGISTER_LISTENER("counter", 1, Counter);

}  // namespace

void skip(std::string_view reason) { tally().skipReason = reason; }

}  // namespace ferry::test

int main(int argc, char** argv) {
  constexpr int kSkippedExitCode = 77;
  doctest::Context context(argc, argv);
  const ferry::Status device = ferry::Device{}.index().status();
  if (!device.ok()) {
    std::cout << "SKIPPED the whole suite: " << device.toString() << '\n';
    const std::array countOnly{"", "--count"};
    context.applyCommandLine(countOnly.size(), countOnly.data());
  }
  const int result = context.run();

  ferry::test::Tally& tally = ferry::test::tally();
  if (!device.ok() && std::getenv("FERRY_REQUIRE_DEVICE") != nullptr) {
    tally.failed = std::exchange(tally.skipped, 0);
  }
  std::cout << tally.passed << " passed, " << tally.failed << " failed, " << tally.skipped << " skipped\n";
  if (result != 0 || tally.failed > 0) {
    return EXIT_FAILURE;
  }
  return device.ok() ? EXIT_SUCCESS : kSkippedExitCode;
}
