#pragma once

#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "interpreter.hpp"
#include "names.hpp"

// Signatures, defaults and docstrings are in the package's Python files. A function there hands its `locals()` over,
// and they are read here by name, so that an error can say which argument was bad.
namespace ferry::python {

struct Argument {
  nb::handle object;
  const char* name;

  bool isGiven() const { return object.is_valid() && !object.is_none(); }

  /// None leaves the target as it is.
  template <typename T>
  void into(T& target) const;

  template <typename T>
  T as() const;

  template <typename T>
  T valueOr(T otherwise) const {
    into(otherwise);
    return otherwise;
  }

  /// For one that is a dict. The key is a literal, and one that it lacks counts as None.
  Argument operator[](const char* key) const;

  /// Of any sequence, such as a NumPy array.
  nb::tuple items() const;
  Argument item(const nb::tuple& all, std::size_t index) const {
    return {PyTuple_GetItem(all.ptr(), static_cast<Py_ssize_t>(index)), name};
  }

  /// A sequence with one item for each target.
  template <typename... Targets>
  void unpack(Targets&... targets) const;

  /// A TypeError: "NAME must be WHAT, not TYPE".
  [[noreturn]] void mustBe(std::string_view what) const;
};

/// The locals of a Python function.
class Arguments {
 public:
  explicit Arguments(const nb::dict& locals) : locals_{locals, "the arguments"} {}
  Argument operator[](const char* name) const { return locals_[name]; }

 private:
  Argument locals_;
};

void read(const Argument& argument, bool& target);
void read(const Argument& argument, std::ptrdiff_t& target);
void read(const Argument& argument, std::size_t& target);
void read(const Argument& argument, double& target);
void read(const Argument& argument, float& target);
/// It lasts as long as the argument.
void read(const Argument& argument, std::string_view& target);
void read(const Argument& argument, Device& target);
void read(const Argument& argument, FormatName& target);
/// By name, or by EXIF's number.
void read(const Argument& argument, Orientation& target);
void read(const Argument& argument, Rgba& target);
void read(const Argument& argument, Rect& target);
void read(const Argument& argument, RectF& target);
void read(const Argument& argument, PointF& target);
void read(const Argument& argument, PictureMapping& target);
void read(const Argument& argument, ToneOptions& target);
void read(const Argument& argument, AffineMatrix& target);
void read(const Argument& argument, PerspectiveMatrix& target);
/// From a dict of those that are to change.
void read(const Argument& argument, ColourTags& target);

template <typename Enum>
Enum enumeratorNamed(const Argument& argument) {
  std::string_view text;
  read(argument, text);
  if (const auto found = std::ranges::find(kNames<Enum>, text, &Name<Enum>::text); found != kNames<Enum>.end()) {
    return found->value;
  }
  std::string choices;
  for (const Name<Enum>& name : kNames<Enum>) {
    choices += fmt::format("{}'{}'", choices.empty() ? "" : ", ", name.text);
  }
  refuse("{} is '{}', and must be one of {}", argument.name, text, choices);
}

template <typename Enum>
  requires std::is_enum_v<Enum>
void read(const Argument& argument, Enum& target) {
  target = enumeratorNamed<Enum>(argument);
}

template <typename T>
void read(const Argument& argument, std::optional<T>& target) {
  target = argument.as<T>();
}

template <typename T>
void read(const Argument& argument, std::vector<T>& target) {
  const nb::tuple all = argument.items();
  target.clear();
  for (std::size_t index = 0; index < all.size(); ++index) {
    target.push_back(argument.item(all, index).as<T>());
  }
}

template <typename T>
void Argument::into(T& target) const {
  if (isGiven()) {
    read(*this, target);
  }
}

template <typename T>
T Argument::as() const {
  T value{};
  read({isGiven() ? object : nb::handle(Py_None), name}, value);
  return value;
}

template <typename... Targets>
void Argument::unpack(Targets&... targets) const {
  const nb::tuple all = items();
  if (all.size() != sizeof...(Targets)) {
    refuse("{} has {} items where it must have {}", name, all.size(), sizeof...(Targets));
  }
  std::size_t index = 0;
  (read(item(all, index++), targets), ...);
}

}  // namespace ferry::python
