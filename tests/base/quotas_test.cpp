#include "base/host/quotas.hpp"

#include "support/folder.hpp"

namespace ferry::test {
namespace {

detail::Quotas quotasFrom(const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  for (const auto& [path, contents] : files) {
    std::filesystem::create_directories(std::filesystem::path(root / path).parent_path());
    writeFile(root / path, contents);
  }
  return detail::readQuotas(root.path());
}

TEST_CASE("the tightest quota counts, of the process's control group and those above it") {
  const detail::Quotas quotas = quotasFrom({{"proc/self/cgroup", "0::/pods/one\n"},
                                            {"sys/fs/cgroup/pods/cpu.max", "250000 100000\n"},
                                            {"sys/fs/cgroup/pods/memory.max", "9000\n"},
                                            {"sys/fs/cgroup/pods/memory.current", "8800\n"},
                                            {"sys/fs/cgroup/pods/memory.stat", "anon 5\ninactive_file 300\n"},
                                            {"sys/fs/cgroup/pods/one/cpu.max", "max 100000\n"},
                                            {"sys/fs/cgroup/pods/one/memory.max", "4000\n"},
                                            {"sys/fs/cgroup/pods/one/memory.current", "1000\n"},
                                            {"sys/fs/cgroup/pods/two/cpu.max", "1000 100000\n"}});
  CHECK(quotas.cores == 3);
  CHECK(quotas.memoryBytes == 4000);
  CHECK(quotas.freeMemoryBytes == 500);
}

TEST_CASE("a container's quotas are found in the older interface, where it sees its own group at the top") {
  const detail::Quotas quotas = quotasFrom({{"proc/self/cgroup", "5:memory:/docker/a1\n3:cpu,cpuacct:/docker/a1\n"},
                                            {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                                            {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                                            {"sys/fs/cgroup/memory/memory.limit_in_bytes", "2048\n"},
                                            {"sys/fs/cgroup/memory/memory.usage_in_bytes", "48\n"}});
  CHECK(quotas.cores == 1);
  CHECK(quotas.memoryBytes == 2048);
  CHECK(quotas.freeMemoryBytes == 2000);
}

TEST_CASE("without limits there are no quotas") {
  for (const detail::Quotas& quotas :
       {quotasFrom({}), quotasFrom({{"proc/self/cgroup", "1:cpu:/\n0::/\n"},
                                    {"sys/fs/cgroup/memory.max", "max\n"},
                                    {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                    {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}})}) {
    CHECK_FALSE(quotas.cores);
    CHECK_FALSE(quotas.memoryBytes);
  }
}

}  // namespace
}  // namespace ferry::test
