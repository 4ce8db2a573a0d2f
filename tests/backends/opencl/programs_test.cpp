#include <ferry/launch.hpp>

#include "program.hpp"
#include "support/folder.hpp"

FERRY_KERNELS_BEGIN

// NOLINTNEXTLINE(misc-use-anonymous-namespace): kernels are C.
FERRY_KERNEL void writeSeven(Item item, FERRY_GLOBAL int* out) { out[item.x] = 7; }

FERRY_KERNELS_END

namespace ferry::test {
namespace {

/// Launches a kernel that this process has not built yet, as a new process would.
Status launchAfresh(const UniqueBuffer<int>& out, std::string_view source = {}) {
  detail::Kernel kernel = detail::kernelOf<kernels::writeSeven, int*>();
  backend::Programs unbuilt;
  const backend::KernelCode code{source.empty() ? kernel.code->source : source, &unbuilt};
  kernel.code = &code;
  const std::array arguments{detail::Argument{detail::toOperand(out).area}};
  return detail::launch({kernel, arguments}, 1, Stream::getDefault());
}

TEST_CASE("a program comes from the disk the second time, unless its file is damaged") {
  const TemporaryProgramCache cache;
  const auto runAndCountLoads = [] {
    const auto out = upload(std::vector{0});
    const std::size_t before = programCacheReport().loaded;
    REQUIRE_OK(launchAfresh(out));
    CHECK(download(out) == std::vector{7});
    return programCacheReport().loaded - before;
  };
  CHECK(runAndCountLoads() == 0);
  CHECK(runAndCountLoads() == 1);
  const std::string path = cache.files().at(0);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 9);
  CHECK(runAndCountLoads() == 0);
  CHECK_REFUSED(programCacheReport().problems.back(), path, "truncated");
}

TEST_CASE("a kernel that does not build gives the compiler's log") {
  constexpr std::string_view kBroken{"void writeSeven(Item item, __global int* out) { *out = mystery; }"};
  const auto out = upload(std::vector{0});
  CHECK_FAILS(launchAfresh(out, kBroken), RuntimeError, "launch writeSeven", "undeclared", "mystery");
  REQUIRE_OK(launchAfresh(out));
}

}  // namespace
}  // namespace ferry::test
