#pragma once

#include <unistd.h>

#include <ferry/detail/abi.hpp>

namespace ferry::detail {

/// Owns a file descriptor, or holds a negative number.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (*this) {
      close(number_);
    }
  }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

}  // namespace ferry::detail
