#pragma once

#include "call.hpp"
#include "foreign_streams.hpp"
#include "held_owners.hpp"

// The parts of the module ferry._ferry.
namespace ferry::python {

/// Adds a function that takes the locals of its namesake in Python.
template <typename Function>
void define(nb::module_& module, const char* name, Function function, Urgency urgency = Urgency::WhenMany) {
  module.def(name, [function, urgency](const nb::dict& locals) {
    nb::object result = nb::none();
    if constexpr (std::is_void_v<decltype(function(Arguments(locals)))>) {
      function(Arguments(locals));
    } else {
      result = nb::cast(function(Arguments(locals)));
    }
    if (!isRecording()) {
      dropFinishedOwners(hasForeignStreams() ? urgency : Urgency::Now);
    }
    return result;
  });
}

/// The base of a class of the package's. That is made from what a function gives, and so it has a copy constructor.
template <typename T>
nb::class_<T> defineBase(nb::module_& module, const char* name) {
  return nb::class_<T>(module, name).def(nb::init<const T&>());
}

/// The object that a method is called on.
template <typename T>
const T& selfIn(const Arguments& arguments) {
  return nb::cast<const T&>(arguments["self"].object);
}

void defineRuntime(nb::module_& module);
void defineArrays(nb::module_& module);
void defineFrames(nb::module_& module);
void definePictureOperations(nb::module_& module);
void defineOverlays(nb::module_& module);
void defineFilters(nb::module_& module);
void defineTensors(nb::module_& module);
void defineFlow(nb::module_& module);

}  // namespace ferry::python
