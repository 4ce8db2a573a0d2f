#pragma once

#include <concepts>
#include <type_traits>

#include <ferry/backend/intrinsics.hpp>

// Scalars and vectors with OpenCL's names, sizes and alignments. Vectors of three come from <ferry/vector_kernel.hpp>.
namespace ferry::inline FERRY_ABI::kernels {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
static_assert(sizeof(long) == 8, "kernels rely on a 64-bit long");

template <typename T, int Lanes>
struct Vector;

template <typename T>
struct alignas(2 * sizeof(T)) Vector<T, 2> {
  T x, y;
};

template <typename T>
struct alignas(4 * sizeof(T)) Vector<T, 4> {
  T x, y, z, w;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators.
#define FERRY_DETAIL_VECTORS(T)                                                                  \
  using T##2 = Vector<T, 2>;                                                                     \
  using T##4 = Vector<T, 4>;                                                                     \
  FERRY_ANYWHERE FERRY_INLINE T##2 make_##T##2(T x, T y) { return {x, y}; }                      \
  FERRY_ANYWHERE FERRY_INLINE T##4 make_##T##4(T x, T y, T z, T w) { return {x, y, z, w}; }      \
  template <typename From>                                                                       \
  FERRY_ANYWHERE FERRY_INLINE T##2 convert_##T##2(Vector<From, 2> v) {                           \
    return {static_cast<T>(v.x), static_cast<T>(v.y)};                                           \
  }                                                                                              \
  template <typename From>                                                                       \
  FERRY_ANYWHERE FERRY_INLINE T##4 convert_##T##4(Vector<From, 4> v) {                           \
    return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z), static_cast<T>(v.w)}; \
  }

FERRY_DETAIL_VECTORS(uchar)
FERRY_DETAIL_VECTORS(short)
FERRY_DETAIL_VECTORS(ushort)
FERRY_DETAIL_VECTORS(int)
FERRY_DETAIL_VECTORS(uint)
FERRY_DETAIL_VECTORS(float)

// Arithmetic works lane by lane, between two vectors of one type or with a scalar of exactly the lanes' type.
#define FERRY_DETAIL_OPERATOR(op)                                                                    \
  template <typename T, int Lanes>                                                                   \
  FERRY_ANYWHERE FERRY_INLINE Vector<T, Lanes> operator op(Vector<T, Lanes> a, Vector<T, Lanes> b) { \
    if constexpr (Lanes == 2) {                                                                      \
      return {T(a.x op b.x), T(a.y op b.y)};                                                         \
    } else {                                                                                         \
      return {T(a.x op b.x), T(a.y op b.y), T(a.z op b.z), T(a.w op b.w)};                           \
    }                                                                                                \
  }                                                                                                  \
  template <typename T, int Lanes>                                                                   \
  FERRY_ANYWHERE FERRY_INLINE Vector<T, Lanes> operator op(Vector<T, Lanes> a, T b) {                \
    return a op splat<Lanes>(b);                                                                     \
  }                                                                                                  \
  template <typename T, int Lanes>                                                                   \
  FERRY_ANYWHERE FERRY_INLINE Vector<T, Lanes> operator op(T a, Vector<T, Lanes> b) {                \
    return splat<Lanes>(a) op b;                                                                     \
  }                                                                                                  \
  template <typename T, int Lanes, typename Other>                                                   \
  FERRY_ANYWHERE FERRY_INLINE Vector<T, Lanes>& operator op##=(Vector<T, Lanes>& a, Other b) {       \
    return a = a op b;                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <int Lanes, typename T>
FERRY_ANYWHERE FERRY_INLINE Vector<T, Lanes> splat(T value) {
  if constexpr (Lanes == 2) {
    return {value, value};
  } else {
    return {value, value, value, value};
  }
}

FERRY_DETAIL_OPERATOR(+)
FERRY_DETAIL_OPERATOR(-)
FERRY_DETAIL_OPERATOR(*)
FERRY_DETAIL_OPERATOR(/)

#undef FERRY_DETAIL_VECTORS
#undef FERRY_DETAIL_OPERATOR

}  // namespace ferry::inline FERRY_ABI::kernels
