#pragma once

// Launches kernels. A file that includes this one is compiled with ferry-kernelc; see docs/kernels.md.

#include <array>
#include <type_traits>

#include <ferry/backend/launcher.hpp>
#include <ferry/detail/kernel_signature.hpp>
#include <ferry/owners.hpp>
#include <ferry/range.hpp>

namespace ferry::inline FERRY_ABI {

/// Given for an int parameter, builds the kernel for that value, as a template argument would.
template <auto Value>
  requires(std::is_integral_v<decltype(Value)> || std::is_enum_v<decltype(Value)>)
inline constexpr detail::Constant<static_cast<int>(Value)> constant{};  // NOLINT(readability-redundant-casting)

namespace detail {

template <auto Function, typename... Types>
const Kernel& kernelOf() {
  static constexpr auto kParameters = parametersOf<Types...>();
  using Form = KernelForm<decltype(Function)>;
  using Memory = typename Form::Memory;
  static const Kernel kKernel{decoratedFunctionName<Function>(), kParameters, &backend::codeOf<Function, Types...>(),
                              Form::kRunsInPhases, std::same_as<Memory, NoGroupMemory> ? 0 : sizeof(Memory)};
  return kKernel;
}

template <auto Function, typename Parameters = typename KernelForm<decltype(Function)>::Declared>
struct Launcher;

template <auto Function, typename... Declared>
struct Launcher<Function, TypeList<Declared...>> {
  /// Hands `submit` the erased call, which lives only until `submit` returns.
  template <typename Submit, typename... Given>
  static std::invoke_result_t<Submit, KernelCall> withCall(const Submit& submit, Given&... given) {
    if constexpr (sizeof...(Given) == sizeof...(Declared)) {
      const auto submitBound = [&](const auto&... bound) {
        std::array<Argument, parametersOf<Passed<Declared, Given>...>().size()> arguments{};
        [[maybe_unused]] Argument* next = arguments.data();
        ((next = eraseArgument<Passed<Declared, Given>>(next, bound)), ...);
        return submit(KernelCall{kernelOf<Function, Passed<Declared, Given>...>(), arguments});
      };
      return submitBound(bindArgument<Declared>(given)...);
    } else {
      static_assert(sizeof...(Given) == sizeof...(Declared), "the kernel takes another number of arguments");
      return Status{};
    }
  }
};

}  // namespace detail

/// Calls the kernel once for every item of the range, in no particular order, in stream order. One that takes a Group
/// runs once for every group of the range's shape, and the range is rounded up to whole groups.
/// Values are copied at the call. A wrong type, constness or count does not compile; a bad handle is a Status.
template <auto Function, typename... Arguments>
Status launch(const Range& range, Stream stream, Arguments&&... arguments) {
  return detail::Launcher<Function>::withCall(
      [&](const detail::KernelCall& call) { return detail::launch(call, range, stream); }, arguments...);
}

/// Times the launch with every candidate GroupShape, and keeps the best in the TuningCache. It waits for the stream.
/// The kernel writes only to copies of its outputs, so the device needs room for those.
template <auto Function, typename... Arguments>
PotentialValue<TuningResult> tune(const Range& range, Stream stream, Arguments&&... arguments) {
  static_assert(!detail::KernelForm<decltype(Function)>::kRunsInPhases,
                "a kernel that takes a Group depends on the group's shape, so there is nothing to tune");
  return detail::Launcher<Function>::withCall(
      [&](const detail::KernelCall& call) { return detail::tune(call, range, stream); }, arguments...);
}

}  // namespace ferry::inline FERRY_ABI
