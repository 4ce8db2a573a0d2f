#pragma once

#include <ferry/vector_kernel.hpp>

// It must still compile afterwards: it has members named as OpenCL's functions are, and calls `saturate`.
#include <ferry/frame_kernel.hpp>

FERRY_KERNELS_BEGIN

typedef struct VectorInputs {
  /// From -2 to 2, but `positive` from 0.1 to 1.
  float4 a, b, positive;
} VectorInputs;

enum { ExactByLane = 33, InexactByLane = 13, GeometryResults = 5 };

typedef struct VectorResults {
  float3 exact[ExactByLane];
  float3 inexact[InexactByLane];
  /// For vectors of two, three and four.
  float4 geometry[3][GeometryResults];
  float4 crossed, scalars;
} VectorResults;

FERRY_FUNCTION void applyExactly(FERRY_GLOBAL float3* out, float3 a, float3 b, float3 p) {
  const int3 wholes = clamp(-convert_int3(a * 8.0f), make_int3(-12, -12, -12), make_int3(5, 5, 5));
  float3 updated = a;
  updated += b;
  updated *= 3.0f;
  *out++ = updated;
  *out++ = -a;
  *out++ = a * b - p / 4.0f;
  *out++ = 2.0f / p;
  *out++ = fabs(a);
  *out++ = floor(a);
  *out++ = ceil(a);
  *out++ = trunc(a);
  *out++ = rint(a);
  *out++ = round(a);
  *out++ = fract(a);
  *out++ = sign(a);
  *out++ = saturate(a);
  *out++ = sqrt(p);
  *out++ = rsqrt(p);
  *out++ = radians(a);
  *out++ = degrees(a);
  *out++ = fmin(a, b) + fmax(a, 0.5f);
  *out++ = fmax(a, b) + fmin(a, 0.5f);
  *out++ = min(a, b) + max(a, 0.5f);
  *out++ = max(a, b) + min(a, 0.5f);
  *out++ = clamp(a, -p, p);
  *out++ = clamp(a, -0.5f, 1.5f);
  *out++ = fmod(a, p);
  *out++ = copysign(a, b);
  *out++ = step(b, a);
  *out++ = step(0.5f, a);
  *out++ = fma(a, b, p);
  *out++ = mix(a, b, p);
  *out++ = mix(a, b, 0.25f);
  *out++ = smoothstep(-1.0f, 1.5f, a);
  *out++ = smoothstep(-p, p + 1.0f, a);
  *out = convert_float3(max(wholes, -wholes));
}

FERRY_FUNCTION void applyInexactly(FERRY_GLOBAL float3* out, float3 a, float3 b, float3 p) {
  *out++ = sin(a);
  *out++ = cos(a);
  *out++ = tan(p);
  *out++ = asin(p);
  *out++ = acos(p);
  *out++ = atan(a);
  *out++ = atan2(a, b);
  *out++ = hypot(a, b);
  *out++ = exp(a);
  *out++ = exp2(a);
  *out++ = log(p);
  *out++ = log2(p);
  *out = pow(p, a);
}

FERRY_OVERLOAD float4 widened(float2 v) { return make_float4(v.x, v.y, 0.0f, 0.0f); }
FERRY_OVERLOAD float4 widened(float3 v) { return withW(v, 0.0f); }
FERRY_OVERLOAD float4 widened(float4 v) { return v; }

#define FERRY_TEST_GEOMETRY(out, a, b)                                \
  (out)[0] = make_float4(dot(a, b), length(a), distance(a, b), 0.0f); \
  (out)[1] = widened(normalize(a));                                   \
  (out)[2] = widened(normalize((a) * 0.0f));                          \
  (out)[3] = widened(reflect(a, normalize(b)));                       \
  (out)[4] = widened(smoothstep(0.0f, 1.0f, saturate(-(a))))

FERRY_KERNEL void applyVectorMaths(Item item, FERRY_GLOBAL VectorResults* results,
                                   FERRY_GLOBAL const VectorInputs* inputs) {
  const VectorInputs in = inputs[item.x];
  FERRY_GLOBAL VectorResults* out = results + item.x;
  applyExactly(out->exact, xyz(in.a), xyz(in.b), xyz(in.positive));
  applyInexactly(out->inexact, xyz(in.a), xyz(in.b), xyz(in.positive));
  FERRY_TEST_GEOMETRY(out->geometry[0], make_float2(in.a.x, in.a.y), make_float2(in.b.x, in.b.y));
  FERRY_TEST_GEOMETRY(out->geometry[1], xyz(in.a), xyz(in.b));
  FERRY_TEST_GEOMETRY(out->geometry[2], in.a, in.b);
  out->crossed = cross(in.a, in.b);
  out->scalars = make_float4(smoothstep(-1.0f, 1.5f, in.a.x), fract(-0x1p-30f * in.positive.x),
                             min(in.a.x, in.b.x) + max(in.a.y, in.b.y), saturate(in.a.x));
}

typedef struct Matrices {
  Matrix2x2 two;
  Matrix3x3 three;
  Matrix4x4 four;
} Matrices;

typedef struct MatrixResults {
  Matrices product, transposed, inverted;
  /// For each size: the matrix times a vector, the vector times the matrix, and the determinant.
  float4 values[3][3];
} MatrixResults;

#define FERRY_TEST_MATRIX(size, index, vector)          \
  out->product.size = mul(a.size, b.size);              \
  out->transposed.size = transpose(a.size);             \
  out->inverted.size = inverse(a.size);                 \
  out->values[index][0] = widened(mul(a.size, vector)); \
  out->values[index][1] = widened(mul(vector, a.size)); \
  out->values[index][2] = make_float4(determinant(a.size), 0.0f, 0.0f, 0.0f)

FERRY_KERNEL void applyMatrices(Item item, FERRY_GLOBAL MatrixResults* results, FERRY_GLOBAL const Matrices* inputs,
                                Matrices b, float4 v) {
  const Matrices a = inputs[item.x];
  FERRY_GLOBAL MatrixResults* out = results + item.x;
  FERRY_TEST_MATRIX(two, 0, make_float2(v.x, v.y));
  FERRY_TEST_MATRIX(three, 1, xyz(v));
  FERRY_TEST_MATRIX(four, 2, v);
}

/// The columns are uchar, short, ushort, int and uint.
typedef struct Saturated {
  /// Rounded towards zero and then to nearest, each in vectors and alone.
  long ofFloat[4][5];
  /// From an int, a uint, a long and a ulong.
  long ofIntegers[4][5];
} Saturated;

#define FERRY_TEST_SATURATE(row, suffix, one, two, three, four) \
  (row)[0] = convert_uchar4##suffix(four).w;                    \
  (row)[1] = convert_short3##suffix(three).z;                   \
  (row)[2] = convert_ushort##suffix(one);                       \
  (row)[3] = convert_int2##suffix(two).y;                       \
  (row)[4] = convert_uint4##suffix(four).w
#define FERRY_TEST_SATURATE_AS(row, suffix, T, value)                                               \
  FERRY_TEST_SATURATE(row, suffix, value, make_##T##2((T)1, value), make_##T##3((T)1, (T)2, value), \
                      make_##T##4((T)1, (T)2, (T)3, value))
#define FERRY_TEST_SATURATE_SCALAR(row, suffix, value) \
  (row)[0] = convert_uchar##suffix(value);             \
  (row)[1] = convert_short##suffix(value);             \
  (row)[2] = convert_ushort##suffix(value);            \
  (row)[3] = convert_int##suffix(value);               \
  (row)[4] = convert_uint##suffix(value)

FERRY_KERNEL void convertSaturating(Item item, FERRY_GLOBAL Saturated* results, FERRY_GLOBAL const float* floats,
                                    FERRY_GLOBAL const long* integers) {
  FERRY_GLOBAL Saturated* out = results + item.x;
  const float value = floats[item.x];
  const long whole = integers[item.x];
  FERRY_TEST_SATURATE_AS(out->ofFloat[0], _sat, float, value);
  FERRY_TEST_SATURATE_SCALAR(out->ofFloat[1], _sat, value);
  FERRY_TEST_SATURATE_AS(out->ofFloat[2], _sat_rte, float, value);
  FERRY_TEST_SATURATE_SCALAR(out->ofFloat[3], _sat_rte, value);
  FERRY_TEST_SATURATE_AS(out->ofIntegers[0], _sat, int, (int)whole);
  FERRY_TEST_SATURATE_AS(out->ofIntegers[1], _sat, uint, (uint)whole);
  FERRY_TEST_SATURATE_SCALAR(out->ofIntegers[2], _sat, whole);
  FERRY_TEST_SATURATE_SCALAR(out->ofIntegers[3], _sat, (ulong)whole);
}

/// Its members have the names of functions.
typedef struct Ray {
  uchar3 colour;
  float3 direction;
  float length;
  short3 distance;
} Ray;

FERRY_KERNEL void passThrees(Item item, FERRY_PLANE(float3) out, FERRY_GLOBAL const float3* starts, uchar3 bytes,
                             float3 offset, Ray ray) {
  const float3 wholes = convert_float3(bytes + ray.colour) + convert_float3(-ray.distance);
  out.data[item.y * out.pitch + item.x] = starts[item.x] + offset + ray.direction * ray.length + wholes;
}

FERRY_KERNELS_END
