#pragma once

#include <algorithm>
#include <cstdint>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Builds the argument for FERRY_BUFFERS. Memory of one backend object shares an entry, and so does all memory that has
/// addresses, so only OpenCL can fill a list.
class BufferListBuilder {
 public:
  struct Place {
    int buffer;
    std::int64_t offset;
  };

  /// Whether that many objects more are sure to fit.
  bool hasRoomFor(std::size_t objects) const { return count_ + objects <= list_.size(); }

  Place add(Address address) {
    const std::span used = std::span(list_).first(count_);
    const auto entry =
        static_cast<std::size_t>(std::ranges::find(used, address.object, &Address::object) - used.begin());
    if (entry == count_) {
      list_[count_++] = address;
    }
    return {static_cast<int>(entry), static_cast<std::int64_t>(address.offset - list_[entry].offset)};
  }

  const BufferList& list() const { return list_; }

 private:
  BufferList list_{};
  std::size_t count_ = 0;
};

}  // namespace ferry::inline FERRY_ABI::detail
