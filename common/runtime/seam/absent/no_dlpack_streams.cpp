// For a backend on whose device type DLPack has no streams.

#include "base/errors.hpp"
#include "runtime/seam/dlpack.hpp"

namespace ferry::inline FERRY_ABI::backend {

DLPackStream dlpackStreamOf(StreamObject* /*stream*/) { return std::nullopt; }

Status orderDLPackStream(DLPackStream /*consumer*/, EventObject* /*after*/) {
  return detail::failure(ErrType::UnsupportedAction, "DLPack has no streams on this backend");
}

}  // namespace ferry::inline FERRY_ABI::backend
