#include <sys/wait.h>
#include <unistd.h>

#include "runtime/tuning/tuning_format.hpp"
#include "support/folder.hpp"

namespace ferry::test {
namespace {

using detail::TuningEntries;
using detail::TuningKey;

/// As version 1 wrote it. It must load in every later version.
constexpr std::string_view kVersion1 = R"({
  "format": "ferry-tuning",
  "version": 1,
  "checksum": "b9a4df3e05fed695",
  "entries": [
    {"backend":"cuda","device":"NVIDIA H200","driver":"CUDA 13.0","group":[32,8],"kernel":"blur<3>","size_class":[12,12,0]}
  ]
}
)";

TuningKey keyHere(std::string kernel) { return {detail::TuningTarget::of(0), std::move(kernel), {10, 9, 0}}; }

void holdOnly(const TuningEntries& entries) {
  TuningCache::clear();
  detail::addTunedGroups(entries);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

PotentialValue<std::size_t> loadText(const std::string& text) {
  return TuningCache::load(std::as_bytes(std::span(text)));
}

TEST_CASE("version 1 of the tuning cache loads whole") {
  const TuningEntries expected{{{{"cuda", "NVIDIA H200", "CUDA 13.0"}, "blur<3>", {12, 12, 0}}, {32, 8}}};
  CHECK((take(detail::parseTuning(kVersion1)) == expected));
}

TEST_CASE("tuning is saved to and loaded from a file or a blob") {
  const TemporaryFolder folder;
  const TuningEntries entries{{keyHere("a"), {16, 4}}, {keyHere("b \"{}\""), {256, 1}}};
  CHECK(take(TuningCache::load(folder / "absent.json")) == 0);
  holdOnly(entries);
  REQUIRE_OK(TuningCache::save(folder / "new/tuning.json"));
  const std::vector<std::byte> blob = TuningCache::toBlob();

  TuningCache::clear();
  CHECK(take(TuningCache::load(folder / "new/tuning.json")) == 2);
  CHECK((detail::allTunedGroups() == entries));
  TuningCache::clear();
  CHECK(take(TuningCache::load(blob)) == 2);
  CHECK((detail::allTunedGroups() == entries));

  const std::string asAnEditorSavesIt =
      "\xEF\xBB\xBF" + replaced(contentsOf(folder / "new/tuning.json"), "\n", "\r\n\t");
  CHECK(take(loadText(asAnEditorSavesIt)) == 2);
  TuningCache::clear();
}

TEST_CASE("a corrupt, truncated, foreign or newer tuning cache is reported and adds nothing") {
  TuningCache::clear();
  const std::string good = detail::formatTuning({{keyHere("a"), {16, 4}}});
  for (std::size_t size = 0; size + 1 < good.size(); ++size) {
    CHECK_REFUSED(loadText(good.substr(0, size)), "truncated");
  }
  CHECK_REFUSED(loadText(replaced(good, "[16,4]", "[16,8]")), "checksum");
  CHECK_REFUSED(loadText(replaced(good, "[16,4]", "[16,400]")), "16x400");
  CHECK_REFUSED(loadText(replaced(good, "[16,4]", "null")), "corrupt");
  for (const std::string number : {"32e8", "16.5", "-16", "4294967312", "true"}) {
    CHECK_REFUSED(loadText(replaced(good, "[16,", "[" + number + ",")), "whole number");
    CHECK_REFUSED(loadText(replaced(good, "[10,", "[" + number + ",")), "whole number");
    CHECK_REFUSED(loadText(replaced(good, ": 1,", ": " + number + ",")), "whole number");
  }
  CHECK_FAILS(loadText(replaced(good, "\"version\": 1", "\"version\": 2")), UnsupportedAction, "newer");
  CHECK_REFUSED(loadText(std::string(kVersion1).replace(0, 0, "[") + "]"), "not a tuning cache");
  CHECK_REFUSED(loadText(std::string(100'000, '[')), "not a tuning cache");
  CHECK_REFUSED(loadText(std::string(17 * kMiB, ' ')), "limit");
  CHECK_REFUSED(loadText(detail::formatTuning({{{{"cuda", "Other", "1.0"}, "a", {}}, {8, 8}}})), "another machine",
                "Other");
  CHECK_REFUSED(TuningCache::load("/"), "not a file");
  CHECK(TuningCache::size() == 0);
}

TEST_CASE("a processor's cache opens whatever number of threads it was stored with") {
  const detail::TuningTarget stored{"cpu", "Model 9, 64 threads", "none"};
  CHECK(stored.isLike({"cpu", "Model 9, 2 threads", "none"}));
  CHECK_FALSE(stored.isLike({"cpu", "Model 8, 64 threads", "none"}));
  CHECK_FALSE(stored.isLike({"opencl", "Model 9, 64 threads", "none"}));

  const detail::Kernel kernel{"[with auto F = blur]", {}, nullptr};
  TuningKey key = TuningKey::of(0, kernel, {100, 100});
  if (!key.target.device.ends_with(" threads")) {
    skip("the device's name has no number of threads");
    return;
  }
  key.target.device.replace(key.target.device.rfind(','), std::string::npos, ", 999 threads");
  TuningCache::clear();
  CHECK(take(loadText(detail::formatTuning({{key, {8, 4}}}))) == 1);
  CHECK(detail::findTunedGroup(0, kernel, {100, 100}) == GroupShape{8, 4});
  TuningCache::clear();
}

TEST_CASE("saving keeps what others stored, and replaces only a damaged cache") {
  const TemporaryFolder folder;
  const std::string path = folder / "tuning.json";
  const TuningKey theirs{{"cuda", "Other", "1.0"}, "a", {}};
  const std::string stored = detail::formatTuning({{theirs, {8, 8}}, {keyHere("a"), {4, 4}}});
  holdOnly({{keyHere("a"), {16, 4}}});

  writeFile(path, stored);
  std::filesystem::create_symlink(path, folder / "link");
  REQUIRE_OK(TuningCache::save(folder / "link"));
  CHECK((take(detail::parseTuning(contentsOf(path))) == TuningEntries{{theirs, {8, 8}}, {keyHere("a"), {16, 4}}}));

  for (const std::string& damaged : {stored.substr(0, 90), std::string(9000, '\0')}) {
    writeFile(path, damaged);
    REQUIRE_OK(TuningCache::save(path));
    CHECK(take(TuningCache::load(path)) == 1);
  }

  for (const std::string& precious : {replaced(stored, "\"version\": 1", "\"version\": 2"), std::string("my thesis"),
                                      std::string(R"({"cache": "ferry-tuning"})")}) {
    writeFile(path, precious);
    CHECK(TuningCache::save(path).toString().find("left alone") != std::string::npos);
    CHECK(contentsOf(path) == precious);
  }
  CHECK(folder.files().size() == 2);
  TuningCache::clear();
}

TEST_CASE("processes that share a tuning file lose nothing, and never read a part of it") {
  constexpr int kProcesses = 3;
  constexpr int kSaves = 15;
  const TemporaryFolder folder;
  const std::string path = folder / "shared.json";
  std::vector<pid_t> children(kProcesses);
  for (std::size_t process = 0; process < children.size(); ++process) {
    children[process] = fork();
    if (children[process] == 0) {
      bool ok = true;
      for (int save = 0; save < kSaves; ++save) {
        holdOnly({{keyHere(std::to_string(process) + "/" + std::to_string(save)), {8, 8}}});
        ok = ok && TuningCache::save(path).ok() && TuningCache::load(path).ok();
      }
      std::_Exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
    }
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
  }
  CHECK(take(TuningCache::load(path)) == kProcesses * kSaves);
  TuningCache::clear();
}

}  // namespace
}  // namespace ferry::test
