#pragma once

#include <ferry/kernel/vector_maths.kernel.h>

// Square matrices of floats, by rows. Include <ferry/vector_kernel.hpp> for them. OpenCL C reserves names such as
// float3x3.
//
// `mul(m, v)` takes the vector as a column, and `mul(v, m)` as a row. `inverse` divides cofactors by the determinant,
// so a singular matrix gives infinities or NaNs.
FERRY_KERNELS_BEGIN

typedef struct Matrix2x2 {
  float2 rows[2];
} Matrix2x2;

typedef struct Matrix3x3 {
  float3 rows[3];
} Matrix3x3;

typedef struct Matrix4x4 {
  float4 rows[4];
} Matrix4x4;

// Two by two

FERRY_FUNCTION Matrix2x2 makeMatrix2x2(float2 first, float2 second) {
  const Matrix2x2 m = {{first, second}};
  return m;
}

FERRY_OVERLOAD float2 mul(Matrix2x2 m, float2 v) { return make_float2(dot(m.rows[0], v), dot(m.rows[1], v)); }
FERRY_OVERLOAD float2 mul(float2 v, Matrix2x2 m) { return v.x * m.rows[0] + v.y * m.rows[1]; }
FERRY_OVERLOAD Matrix2x2 mul(Matrix2x2 a, Matrix2x2 b) { return makeMatrix2x2(mul(a.rows[0], b), mul(a.rows[1], b)); }

FERRY_OVERLOAD Matrix2x2 transpose(Matrix2x2 m) {
  return makeMatrix2x2(make_float2(m.rows[0].x, m.rows[1].x), make_float2(m.rows[0].y, m.rows[1].y));
}

FERRY_OVERLOAD float determinant(Matrix2x2 m) { return m.rows[0].x * m.rows[1].y - m.rows[0].y * m.rows[1].x; }

FERRY_OVERLOAD Matrix2x2 inverse(Matrix2x2 m) {
  const float scale = 1.0f / determinant(m);
  return makeMatrix2x2(make_float2(m.rows[1].y, -m.rows[0].y) * scale, make_float2(-m.rows[1].x, m.rows[0].x) * scale);
}

// Three by three

FERRY_FUNCTION Matrix3x3 makeMatrix3x3(float3 first, float3 second, float3 third) {
  const Matrix3x3 m = {{first, second, third}};
  return m;
}

FERRY_OVERLOAD float3 mul(Matrix3x3 m, float3 v) {
  return make_float3(dot(m.rows[0], v), dot(m.rows[1], v), dot(m.rows[2], v));
}
FERRY_OVERLOAD float3 mul(float3 v, Matrix3x3 m) { return v.x * m.rows[0] + v.y * m.rows[1] + v.z * m.rows[2]; }
FERRY_OVERLOAD Matrix3x3 mul(Matrix3x3 a, Matrix3x3 b) {
  return makeMatrix3x3(mul(a.rows[0], b), mul(a.rows[1], b), mul(a.rows[2], b));
}

FERRY_OVERLOAD Matrix3x3 transpose(Matrix3x3 m) {
  return makeMatrix3x3(make_float3(m.rows[0].x, m.rows[1].x, m.rows[2].x),
                       make_float3(m.rows[0].y, m.rows[1].y, m.rows[2].y),
                       make_float3(m.rows[0].z, m.rows[1].z, m.rows[2].z));
}

FERRY_OVERLOAD float determinant(Matrix3x3 m) { return dot(m.rows[0], cross(m.rows[1], m.rows[2])); }

FERRY_OVERLOAD Matrix3x3 inverse(Matrix3x3 m) {
  const float scale = 1.0f / determinant(m);
  return transpose(makeMatrix3x3(cross(m.rows[1], m.rows[2]) * scale, cross(m.rows[2], m.rows[0]) * scale,
                                 cross(m.rows[0], m.rows[1]) * scale));
}

// Four by four

FERRY_FUNCTION Matrix4x4 makeMatrix4x4(float4 first, float4 second, float4 third, float4 fourth) {
  const Matrix4x4 m = {{first, second, third, fourth}};
  return m;
}

FERRY_OVERLOAD float4 mul(Matrix4x4 m, float4 v) {
  return make_float4(dot(m.rows[0], v), dot(m.rows[1], v), dot(m.rows[2], v), dot(m.rows[3], v));
}
FERRY_OVERLOAD float4 mul(float4 v, Matrix4x4 m) {
  return v.x * m.rows[0] + v.y * m.rows[1] + v.z * m.rows[2] + v.w * m.rows[3];
}
FERRY_OVERLOAD Matrix4x4 mul(Matrix4x4 a, Matrix4x4 b) {
  return makeMatrix4x4(mul(a.rows[0], b), mul(a.rows[1], b), mul(a.rows[2], b), mul(a.rows[3], b));
}

FERRY_OVERLOAD Matrix4x4 transpose(Matrix4x4 m) {
  return makeMatrix4x4(make_float4(m.rows[0].x, m.rows[1].x, m.rows[2].x, m.rows[3].x),
                       make_float4(m.rows[0].y, m.rows[1].y, m.rows[2].y, m.rows[3].y),
                       make_float4(m.rows[0].z, m.rows[1].z, m.rows[2].z, m.rows[3].z),
                       make_float4(m.rows[0].w, m.rows[1].w, m.rows[2].w, m.rows[3].w));
}

/// The cross product in four dimensions: its dot product with `v` is the determinant of the rows `v`, `a`, `b` and `c`.
FERRY_FUNCTION float4 ferry_cofactors(float4 a, float4 b, float4 c) {
  const float3 normal = cross(xyz(b), xyz(c));
  return withW(normal * a.w + cross(xyz(a), xyz(b) * c.w - xyz(c) * b.w), -dot(xyz(a), normal));
}

FERRY_OVERLOAD float determinant(Matrix4x4 m) {
  return dot(m.rows[0], ferry_cofactors(m.rows[1], m.rows[2], m.rows[3]));
}

FERRY_OVERLOAD Matrix4x4 inverse(Matrix4x4 m) {
  const float scale = 1.0f / determinant(m);
  const float4 first = ferry_cofactors(m.rows[1], m.rows[2], m.rows[3]);
  const float4 second = -ferry_cofactors(m.rows[0], m.rows[2], m.rows[3]);
  const float4 third = ferry_cofactors(m.rows[0], m.rows[1], m.rows[3]);
  const float4 fourth = -ferry_cofactors(m.rows[0], m.rows[1], m.rows[2]);
  return transpose(makeMatrix4x4(first * scale, second * scale, third * scale, fourth * scale));
}

FERRY_KERNELS_END
