#include "runtime/cache/program_cache.hpp"

#include "support/folder.hpp"

namespace ferry::test {
namespace {

/// Gives the binary that was loaded, or "compiled".
std::string obtain(const std::string& key, const Status& driverSays = {}) {
  std::string outcome;
  const auto load = [&](std::string_view binary) {
    outcome = binary;
    return driverSays;
  };
  const auto compile = [&] {
    outcome = "compiled";
    return Status::OK();
  };
  REQUIRE_OK(detail::obtainProgram(key, {load, compile, [&] { return PotentialValue("binary of " + key); }}));
  return outcome;
}

TEST_CASE("a program is compiled once for each key") {
  const TemporaryProgramCache cache;
  const ProgramCacheReport before = programCacheReport();
  CHECK(obtain("a") == "compiled");
  CHECK(obtain("b") == "compiled");
  CHECK(obtain("a") == "binary of a");
  CHECK(programCacheReport().compiled == before.compiled + 2);
  CHECK(programCacheReport().loaded == before.loaded + 1);
  CHECK(programCacheReport().problems.size() == before.problems.size());
  setProgramCacheFolder("");
  CHECK(obtain("a") == "compiled");
}

TEST_CASE("a bad cached program is reported, ignored and replaced") {
  const TemporaryProgramCache cache;
  obtain("other");
  const std::string foreign = contentsOf(cache.files().at(0));
  std::filesystem::remove(cache.files().at(0));
  obtain("key");
  const std::string path = cache.files().at(0);
  const std::string good = contentsOf(path);

  const std::vector<std::pair<std::string, std::string>> damages{
      {good.substr(0, good.size() - 1), "truncated or corrupt"},
      {good.substr(0, 16), "truncated or corrupt"},
      {good.substr(0, good.size() - 1) + "?", "truncated or corrupt"},
      {"", "not a cached program"},
      {"ferry-program 2" + good.substr(15), "newer"},
      {foreign, "another source, device or driver"}};
  for (const auto& [contents, reason] : damages) {
    writeFile(path, contents);
    CHECK(obtain("key") == "compiled");
    const Status problem = programCacheReport().problems.back();
    checkFailure(problem, problem.getType(), {path, reason}, __FILE__, __LINE__);
    CHECK(contentsOf(path) == good);
  }
  CHECK(obtain("key", {Origin::GPU, ErrType::RuntimeError, "stale binary"}) == "compiled");
  CHECK_FAILS(programCacheReport().problems.back(), RuntimeError, "stale binary");
}

TEST_CASE("a program cache that cannot be written fails nothing") {
  const TemporaryProgramCache cache;
  writeFile(cache / "file", "");
  setProgramCacheFolder(cache / "file/below");
  CHECK(obtain("key") == "compiled");
  CHECK_FAILS(programCacheReport().problems.back(), RuntimeError, "file/below", "cannot make its folder");
}

}  // namespace
}  // namespace ferry::test
