#include "module.hpp"

NB_MODULE(_ferry, module) {  // NOLINT: the macro is nanobind's.
  using namespace ferry::python;
  // What queued work still uses at exit is never dropped.
  nb::set_leak_warnings(false);
  module.attr("backend") = ferry::kBackendName;
  module.attr("version") = FERRY_VERSION_STRING;
  defineRuntime(module);
  defineArrays(module);
  defineFrames(module);
  definePictureOperations(module);
  defineOverlays(module);
  defineFilters(module);
  defineTensors(module);
  defineFlow(module);
}
