#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Owns a file descriptor, or holds a negative number.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor() = default;
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    Descriptor taken(std::move(other));
    std::swap(number_, taken.number_);
    return *this;
  }
  ~Descriptor() {
    if (*this) {
      close(number_);
    }
  }

  static PotentialValue<Descriptor> duplicate(int number) {
    Descriptor copy(fcntl(number, F_DUPFD_CLOEXEC, 0));
    if (!copy) {
      return systemFailure(ErrType::OutOfResources, "duplicate the descriptor");
    }
    return copy;
  }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// For when a driver has taken it over.
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

}  // namespace ferry::inline FERRY_ABI::detail
