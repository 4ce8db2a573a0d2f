#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

FERRY_KERNEL void countVisits(Item item, FERRY_GLOBAL uint* cells, int width, int height) {
  const long cell = ((long)item.z * height + item.y) * width + item.x;
  cells[cell] += (uint)cell + 1U;
}

typedef struct {
  uchar tag;
  float4 scale;
  int table[5];
  long offset;
} Settings;

FERRY_KERNEL void useValues(Item item, FERRY_GLOBAL long* out, uchar small, Settings settings, short2 pair, long big) {
  out[item.x] = small + settings.tag + (long)settings.scale.w + settings.table[item.x] + settings.offset + pair.y + big;
}

typedef struct TaggedName {
  long value;
} Tagged;

FERRY_TABLE int kPrimes[] = {2, 3, 5};

FERRY_KERNEL void useTheRest(Item item, FERRY_GLOBAL ulong* out, Tagged tagged, uint large) {
  out[item.x] = abs(tagged.value) + abs(large) + (ulong)kPrimes[item.x];
}

enum { Add, Multiply };

FERRY_KERNEL void combine(Item item, int operation, FERRY_GLOBAL int* out, FERRY_GLOBAL const int* in, int operand) {
  out[item.x] = operation == Add ? in[item.x] + operand : in[item.x] * operand;
}

FERRY_KERNEL void mirrorPlane(Item item, FERRY_PLANE(float2) dst, FERRY_CONST_PLANE(ushort) src) {
  const float value = (float)src.data[(src.height - 1 - item.y) * src.pitch + src.width - 1 - item.x];
  dst.data[item.y * dst.pitch + item.x] = make_float2(value, (float)dst.width);
}

enum { ExactResults = 12, ApproximateResults = 11 };

FERRY_KERNEL void exactMaths(Item item, FERRY_GLOBAL float* out, FERRY_GLOBAL const float4* in) {
  const float4 v = in[item.x];
  out += item.x * ExactResults;
  out[0] = v.x * v.y + v.z;
  out[1] = fma(v.x, v.y, v.z);
  out[2] = v.x / v.y;
  out[3] = sqrt(fabs(v.x));
  out[4] = floor(v.x) + ceil(v.y) + rint(v.z);
  out[5] = clamp(v.x, -1.0f, 1.0f);
  out[6] = mix(v.x, v.y, v.z);
  out[7] = dot(v, v);
  out[8] = (2.0f * v - v / 3.0f).w;
  out[9] = (float)(convert_int4(v).x + (int)abs(min((int)v.y, 3)));
  out[10] = fmax(v.x, fmin(v.y, v.z));
  out[11] = as_float(funnelShift(as_uint(v.x), 0x3FU, 8));
}

FERRY_KERNEL void approximateMaths(Item item, FERRY_GLOBAL float* out, FERRY_GLOBAL const float4* in) {
  const float4 v = in[item.x];
  out += item.x * ApproximateResults;
  out[0] = sin(v.x);
  out[1] = cos(v.x);
  out[2] = tan(v.x);
  out[3] = asin(v.x);
  out[4] = acos(v.x);
  out[5] = atan(v.x);
  out[6] = atan2(v.x, v.y);
  out[7] = hypot(v.x, v.y);
  out[8] = exp(v.x);
  out[9] = log(v.y);
  out[10] = pow(v.y, v.x);
}

FERRY_KERNEL void widenHalves(Item item, FERRY_GLOBAL float* out) { out[item.x] = halfToFloat((ushort)item.x); }

FERRY_KERNEL void narrowFloats(Item item, FERRY_GLOBAL ushort* out, FERRY_GLOBAL const float* in) {
  out[item.x] = floatToHalf(in[item.x]);
}

FERRY_KERNELS_END
