#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

#include <ferry/potential_value.hpp>

namespace tools {

/// A file that appears, whole, only on `commit`. A failure or an interrupt before that leaves an older file as it was.
/// Pipes and devices are written directly. A program has one at a time.
class OutputFile {
 public:
  /// "-" is standard output. It refuses to replace one of the inputs.
  static ferry::PotentialValue<OutputFile> create(const std::string& path, std::span<const std::string> inputs = {});

  const std::string& name() const { return name_; }
  std::FILE* stream() const { return file_.get(); }

  ferry::Status write(std::span<const std::byte> bytes);
  ferry::Status commit();

 private:
  OutputFile(std::FILE* file, std::string name, std::string target);

  std::unique_ptr<std::FILE, void (*)(std::FILE*)> file_;
  std::string name_;
  /// The name that the draft takes in its folder on commit; empty when there is no draft.
  std::string target_;
};

}  // namespace tools
