#include "arguments.hpp"

#include <unordered_map>

#include "base/immortal.hpp"

namespace ferry::python {
namespace {

constexpr Py_ssize_t kMaxItems = Py_ssize_t{1} << 20U;

/// For after a conversion that failed. Other errors, such as KeyboardInterrupt, pass on.
[[noreturn]] void conversionFailed(const Argument& argument, std::string_view what) {
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) {
    throw nb::python_error();
  }
  PyErr_Clear();
  argument.mustBe(what);
}

template <std::size_t Count>
void readRowsOfThree(const Argument& argument, std::array<double, Count>& target) {
  const auto rows = argument.as<std::vector<std::vector<double>>>();
  if (rows.size() != Count / 3 || std::ranges::any_of(rows, [](const auto& row) { return row.size() != 3; })) {
    refuse("{} must be {} rows of 3 numbers", argument.name, Count / 3);
  }
  for (std::size_t index = 0; index < Count; ++index) {
    target[index] = rows[index / 3][index % 3];
  }
}

}  // namespace

Argument Argument::operator[](const char* key) const {
  // Making a string for each would take most of a call's time.
  PyObject*& interned = detail::immortal<std::unordered_map<const char*, PyObject*>>()[key];
  if (interned == nullptr) {
    interned = PyUnicode_InternFromString(key);
  }
  return {PyDict_GetItem(object.ptr(), interned), key};
}

nb::tuple Argument::items() const {
  if (!isGiven() || nb::isinstance<nb::str>(object)) {
    mustBe("a sequence");
  }
  const Py_ssize_t count = PyObject_Length(object.ptr());
  if (count > kMaxItems) {
    refuse("{} has {} items, and the most is {}", name, count, kMaxItems);
  }
  PyObject* const all = count >= 0 ? PySequence_Tuple(object.ptr()) : nullptr;
  if (all == nullptr) {
    conversionFailed(*this, "a sequence");
  }
  return nb::steal<nb::tuple>(all);
}

void Argument::mustBe(std::string_view what) const {
  const char* const type = isGiven() ? Py_TYPE(object.ptr())->tp_name : "None";
  throw nb::type_error(fmt::format("{} must be {}, not {}", name, what, type).c_str());
}

void read(const Argument& argument, bool& target) {
  const int truth = PyObject_IsTrue(argument.object.ptr());
  if (truth < 0) {
    conversionFailed(argument, "true or false");
  }
  target = truth != 0;
}

void read(const Argument& argument, std::ptrdiff_t& target) {
  target = PyNumber_AsSsize_t(argument.object.ptr(), nullptr);
  if (target == -1 && PyErr_Occurred() != nullptr) {
    conversionFailed(argument, "a whole number");
  }
}

void read(const Argument& argument, std::size_t& target) {
  const auto number = argument.as<std::ptrdiff_t>();
  if (number < 0) {
    refuse("{} cannot be {}", argument.name, number);
  }
  target = static_cast<std::size_t>(number);
}

void read(const Argument& argument, double& target) {
  target = PyFloat_AsDouble(argument.object.ptr());
  if (target == -1 && PyErr_Occurred() != nullptr) {
    conversionFailed(argument, "a number");
  }
}

void read(const Argument& argument, float& target) { target = static_cast<float>(argument.as<double>()); }

void read(const Argument& argument, std::string_view& target) {
  Py_ssize_t size = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(argument.object.ptr(), &size);
  if (text == nullptr) {
    conversionFailed(argument, "a string");
  }
  target = {text, static_cast<std::size_t>(size)};
}

void read(const Argument& argument, Device& target) {
  const nb::str choice(argument.object);
  target = take(Device::choose(Argument{choice, argument.name}.as<std::string_view>()));
}

void read(const Argument& argument, FormatName& target) {
  target = take(parseFormatName(argument.as<std::string_view>()));
}

void read(const Argument& argument, Orientation& target) {
  if (nb::isinstance<nb::str>(argument.object)) {
    target = enumeratorNamed<Orientation>(argument);
    return;
  }
  // True would pass for EXIF's 1, and so turn nothing.
  if (nb::isinstance<nb::bool_>(argument.object)) {
    argument.mustBe("a name such as 'rotate90', or EXIF's number");
  }
  const auto number = argument.as<std::ptrdiff_t>();
  if (number < 1 || number > 8) {
    refuse("{} is {}, and must be a name such as 'rotate90', or EXIF's number from 1 to 8", argument.name, number);
  }
  target = static_cast<Orientation>(number);
}

void read(const Argument& argument, Rgba& target) {
  const auto values = argument.as<std::vector<float>>();
  if (values.size() != 3 && values.size() != 4) {
    refuse("{} must be red, green, blue and perhaps alpha, each from 0 to 1", argument.name);
  }
  target = {values[0], values[1], values[2], values.size() == 4 ? values[3] : 1};
}

void read(const Argument& argument, Rect& target) { argument.unpack(target.x, target.y, target.width, target.height); }
void read(const Argument& argument, RectF& target) { argument.unpack(target.x, target.y, target.width, target.height); }
void read(const Argument& argument, PointF& target) { argument.unpack(target.x, target.y); }
void read(const Argument& argument, PictureMapping& target) { argument.unpack(target.origin, target.scale); }
void read(const Argument& argument, AffineMatrix& target) { readRowsOfThree(argument, target.rows); }
void read(const Argument& argument, PerspectiveMatrix& target) { readRowsOfThree(argument, target.rows); }

void read(const Argument& argument, ToneOptions& target) {
  if (!nb::hasattr(argument.object, "white_nits")) {
    argument.mustBe("a ferry.Tone");
  }
  argument.unpack(target.map, target.peakNits, target.whiteNits);
}

void read(const Argument& argument, ColourTags& target) {
  for (const auto& [key, object] : nb::cast<nb::dict>(argument.object)) {
    const auto name = Argument{key, "a tag's name"}.as<std::string_view>();
    const auto readIf = [&, value = object](const char* tag, auto& field) {
      if (name == tag) {
        Argument{value, tag}.into(field);
      }
      return name == tag;
    };
    if (!(readIf("matrix", target.matrix) || readIf("range", target.range) || readIf("siting", target.siting) ||
          readIf("alpha", target.alpha) || readIf("scan", target.scan) || readIf("transfer", target.transfer) ||
          readIf("primaries", target.primaries))) {
      throw nb::type_error(fmt::format("got an unexpected keyword argument '{}'", name).c_str());
    }
  }
}

}  // namespace ferry::python
