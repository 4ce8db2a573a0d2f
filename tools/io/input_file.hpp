#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <ferry/potential_value.hpp>

namespace tools {

/// A file or a pipe, read from front to back.
class InputFile {
 public:
  /// "-" is standard input.
  static ferry::PotentialValue<InputFile> open(const std::string& path);

  const std::string& name() const { return name_; }
  std::FILE* stream() const { return file_.get(); }
  /// Unknown for a pipe.
  std::optional<std::size_t> bytesLeft() const;

  /// Gives the count, which is short only at the end of the file.
  ferry::PotentialValue<std::size_t> read(std::span<std::byte> into);
  /// Up to and including a newline, or until the file or `maxBytes` ends.
  ferry::PotentialValue<std::string> readLine(std::size_t maxBytes);

 private:
  InputFile(std::FILE* file, std::string name) : file_(file, &std::fclose), name_(std::move(name)) {}
  ferry::Status readStatus() const;

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string name_;
};

}  // namespace tools
