#include "libraries.hpp"

namespace ferry::python {
namespace {

/// An attribute of a module that the program may import at any time.
class LateAttribute {
 public:
  LateAttribute(const char* module, const char* name) : module_(nb::str(module).release()), name_(name) {}

  /// Null until then.
  nb::handle get() {
    if (!found_) {
      const nb::handle module = PyDict_GetItem(PyImport_GetModuleDict(), module_.ptr());
      found_ = module ? nb::getattr(module, name_, nb::handle()).release() : nb::handle();
    }
    return found_;
  }

  bool isTypeOf(nb::handle object) {
    const nb::handle type = get();
    return type && type.is_type() &&
           PyType_IsSubtype(Py_TYPE(object.ptr()), reinterpret_cast<PyTypeObject*>(type.ptr()));
  }

 private:
  nb::handle module_;
  const char* name_;
  nb::handle found_;
};

LateAttribute& pytorchTensor() {
  static LateAttribute type("torch", "Tensor");
  return type;
}

LateAttribute& cupyArray() {
  static LateAttribute type("cupy", "ndarray");
  return type;
}

StreamNumber numberIn(nb::handle stream, const char* attribute) {
  return StreamNumber{nb::cast<std::uintptr_t>(stream.attr(attribute))};
}

/// PyTorch never destroys its streams, so they need no keeper.
StreamNumber pytorchStream(int device) {
  static LateAttribute isStarted("torch.cuda", "is_initialized");
  static LateAttribute current("torch.cuda", "current_stream");
  static bool hasStarted = false;
  hasStarted = hasStarted || (isStarted.get() && current.get() && isStarted.get()().is(Py_True));
  if (!hasStarted) {
    return {};
  }
  const ExchangeTable* const table = pytorchExchangeTable();
  if (table == nullptr) {
    return numberIn(current.get()(device), "cuda_stream");
  }
  void* stream = nullptr;
  if (table->currentStream(dlpack::Cuda, device, &stream) != 0) {
    throw nb::python_error();
  }
  return StreamNumber{reinterpret_cast<std::uintptr_t>(stream)};
}

ForeignStream cupyStream(int device) {
  static LateAttribute current("cupy.cuda", "get_current_stream");
  if (!current.get()) {
    return {};
  }
  const nb::object stream = current.get()(device);
  return {numberIn(stream, "ptr"), stream};
}

}  // namespace

Library libraryOf(nb::handle array) {
  if (pytorchTensor().isTypeOf(array)) {
    return Library::PyTorch;
  }
  return cupyArray().isTypeOf(array) ? Library::CuPy : Library::Other;
}

bool isInUse(Library library) { return (library == Library::PyTorch ? pytorchTensor() : cupyArray()).get().is_valid(); }

const ExchangeTable* pytorchExchangeTable() {
  static const ExchangeTable* table = nullptr;
  static bool hasLooked = false;
  if (!hasLooked && pytorchTensor().get()) {
    constexpr const char* kCapsuleName = "dlpack_exchange_api";
    const nb::object capsule = nb::getattr(pytorchTensor().get(), "__dlpack_c_exchange_api__", nb::none());
    if (PyCapsule_IsValid(capsule.ptr(), kCapsuleName) != 0) {
      const auto* const found = static_cast<const ExchangeTable*>(PyCapsule_GetPointer(capsule.ptr(), kCapsuleName));
      table = found->major == dlpack::kMajorVersion ? found : nullptr;
    }
    hasLooked = true;
  }
  return table;
}

ForeignStream currentStreamOf(Library library, int device) {
  if (library != Library::CuPy) {
    const StreamNumber number = pytorchStream(device);
    if (library == Library::PyTorch || number != StreamNumber{}) {
      return {number};
    }
  }
  return cupyStream(device);
}

}  // namespace ferry::python
