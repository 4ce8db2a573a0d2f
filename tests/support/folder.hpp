#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "support/test.hpp"

namespace ferry::test {

/// An empty folder that is removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder() { REQUIRE(mkdtemp(path_.data()) != nullptr); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + '/' + name; }

  std::vector<std::string> files() const {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) {
      paths.push_back(entry.path());
    }
    return paths;
  }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "ferry-test-XXXXXX";
};

inline std::string contentsOf(const std::string& path) {
  return (std::stringstream() << std::ifstream(path).rdbuf()).str();
}

inline void writeFile(const std::string& path, const std::string& contents) { std::ofstream(path) << contents; }

/// Moves the program cache to a folder of its own.
class TemporaryProgramCache : public TemporaryFolder {
 public:
  TemporaryProgramCache() { setProgramCacheFolder(path()); }
  TemporaryProgramCache(const TemporaryProgramCache&) = delete;
  TemporaryProgramCache& operator=(const TemporaryProgramCache&) = delete;
  ~TemporaryProgramCache() { setProgramCacheFolder(previous_); }

 private:
  std::string previous_ = programCacheReport().folder;
};

}  // namespace ferry::test
