#include "interpreter.hpp"

#include <unistd.h>

#include "base/host/process.hpp"

namespace ferry::python {
namespace {

const char* exceptionFor(ErrType type) {
  switch (type) {
    case ErrType::InvalidConfiguration:
      return "InvalidArgumentError";
    case ErrType::OutOfResources:
      return "OutOfMemoryError";
    case ErrType::UnsupportedAction:
      return "UnsupportedError";
    default:
      return "Error";
  }
}

}  // namespace

void raise(const Status& failure) {
  const bool isForked = detail::isForkedChild();
  const std::string message =
      isForked ? "this process was forked after its parent had used Ferry, and threads and devices do not survive a "
                 "fork. Use multiprocessing's \"spawn\" or \"forkserver\" method; for a DataLoader, pass "
                 "multiprocessing_context=\"spawn\""
               : failure.toString();
  const nb::object type =
      nb::module_::import_("ferry._errors").attr(isForked ? "Error" : exceptionFor(failure.getType()));
  PyErr_SetObject(type.ptr(), nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace").ptr());
  throw nb::python_error();
}

void GilReleased::resume(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    // At exit, Python before 3.14 unwinds a daemon thread from here, which would abort the process in a destructor.
    while (true) {
      pause();
    }
  }
}

}  // namespace ferry::python
