#pragma once

// Kernels that between them use the language of docs/kernels.md.

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

FERRY_TABLE int kTentWeights[] = {1, 2, 1};

typedef struct {
  float4 gain;
  float lift[2];
  int channel;
} ToneSettings;

FERRY_KERNEL void numberItems(Item item, FERRY_GLOBAL int* out, int columns, int rows) {
  out[(item.z * rows + item.y) * columns + item.x] = 100 * item.z + 10 * item.y + item.x;
}

FERRY_KERNEL void widenScalars(Item item, FERRY_GLOBAL long* out, uchar a, short b, ushort c, uint d, long e, ulong f,
                               int2 pair) {
  const long values[] = {a, b, c, d, e, (long)f, pair.x, pair.y};
  out[item.x] = values[item.x];
}

FERRY_KERNEL void applyTone(Item item, FERRY_GLOBAL float4* out, FERRY_GLOBAL const ToneSettings* each,
                            ToneSettings all) {
  out[item.x] = each[item.x].gain * all.gain + all.lift[each[item.x].channel];
}

FERRY_FUNCTION int tentAt(FERRY_GLOBAL const int* row, int x, int width) {
  int sum = 0;
  FERRY_UNROLL
  for (int tap = 0; tap < 3; ++tap) {
    sum += kTentWeights[tap] * row[clamp(x + tap - 1, 0, width - 1)];
  }
  return sum;
}

FERRY_KERNEL void tentRows(Item item, FERRY_PLANE(int) dst, FERRY_CONST_PLANE(int) src, int gain) {
  dst.data[item.y * dst.pitch + item.x] = gain * tentAt(src.data + item.y * src.pitch, item.x, src.width);
}

FERRY_KERNEL void invertUpsideDown(Item item, Plane dst, ConstPlane src) {
  dst.data[item.y * dst.pitch + item.x] = (uchar)(255 - src.data[(src.height - 1 - item.y) * src.pitch + item.x]);
}

FERRY_KERNEL void integerMaths(Item item, FERRY_GLOBAL uint* out, int three, uint bits) {
  const bool isFirst = item.x == 0;
  const uint results[] = {isFirst ? 1U : 0U,
                          (uint)min(three, 2),
                          (uint)max(three, 2),
                          (uint)clamp(three, 4, 9),
                          abs(-three),
                          popcount(bits),
                          funnelShift(bits, 0x55U, 8),
                          pickBytes(bits, 0x88776655U, 0x7401U),
                          as_uint((float)three),
                          floatToHalf((float)three)};
  FERRY_VECTORISE
  for (int index = 0; index < 10; ++index) {
    out[index] = results[index];
  }
}

FERRY_KERNEL void exactMaths(Item item, FERRY_GLOBAL float* out, float x) {
  const float2 pair = make_float2(x, 2.0f);
  const float4 quad = make_float4(x, 1.0f, 2.0f, 3.0f);
  const float results[] = {fabs(-x),
                           fmin(x, 1.0f),
                           fmax(x, 1.0f),
                           clamp(x, 0.0f, 2.0f),
                           saturate(x),
                           floor(x),
                           ceil(x),
                           rint(x),
                           sqrt(x * x),
                           fma(x, 2.0f, 1.0f),
                           mix(0.5f, x, 0.25f),
                           mix(pair, pair * 3.0f, 0.5f).y,
                           dot(pair, pair),
                           dot(quad, quad),
                           as_float(0x40400000U),
                           halfToFloat((ushort)0xC000)};
  out[item.x] = results[item.x];
}

FERRY_KERNEL void roundedMaths(Item item, FERRY_GLOBAL float* out, float x) {
  const float results[] = {sin(x),         cos(x),         tan(x), asin(x), acos(x),     atan(x),
                           atan2(x, 2.0f), hypot(x, 2.0f), exp(x), log(x),  pow(x, 1.5f)};
  out[item.x] = results[item.x];
}

FERRY_KERNEL void vectorMaths(Item item, FERRY_PLANE(int4) fours, FERRY_GLOBAL int2* twos,
                              FERRY_CONST_PLANE(uchar4) pixels) {
  const uchar4 pixel = pixels.data[item.x] + make_uchar4(1, 1, 1, 1);
  const ushort4 words = convert_ushort4(pixel) * make_ushort4(1, 2, 3, 4);
  const short4 shorts = convert_short4(words) - make_short4(10, 10, 10, 10);
  float4 floats = 2.0f * convert_float4(shorts) / 4.0f;
  floats += make_float4(8.0f, 8.0f, 8.0f, 8.0f);
  floats *= 2.0f;
  const uint4 sums = convert_uint4(convert_uchar4(floats)) + make_uint4(0U, 0U, 0U, 100U);
  fours.data[item.x] = convert_int4(sums) - make_int4(1, 0, 0, 0);

  const ushort2 pair = convert_ushort2(make_uchar2(pixel.x, pixel.y)) + make_ushort2(pixel.z, pixel.w);
  const uint2 scaled = convert_uint2(convert_short2(pair) * make_short2(3, 5)) / make_uint2(2U, 4U);
  int2 result = convert_int2(convert_float2(convert_uchar2(scaled)) - 1.0f);
  result -= make_int2(0, 1);
  result /= 2;
  twos[item.x] = result;
}

FERRY_KERNEL void turnTexels(Item item, SurfaceOut dst, SurfaceIn src) {
  const float4 texel = readTexel(src, surfaceWidth(src) - 1 - item.x, surfaceHeight(dst) - 1 - item.y);
  writeTexel(dst, item.x, item.y, texel);
}

FERRY_KERNEL void sampleRow(Item item, FERRY_GLOBAL float* out, SurfaceIn row, Sampler given) {
  const Sampler clamped = {FilterNearest, AddressClamp, AddressClamp};
  const Sampler bordered = {FilterNearest, AddressBorder, AddressBorder};
  const float results[] = {sample(row, clamped, -5.0f, 0.5f).x, sample(row, bordered, -5.0f, 0.5f).x,
                           sample(row, given, 1.0f, 0.5f).x, sample(row, given, 0.0f, 0.5f).x};
  out[item.x] = results[item.x];
}

FERRY_KERNEL void numberFaces(Item item, CubemapOut sky) {
  writeFace(sky, item.z, item.x, item.y, make_float4((float)(10 * cubemapLength(sky) + item.z), 0.0f, 0.0f, 1.0f));
}

FERRY_KERNEL void lookAround(Item item, FERRY_GLOBAL float* out, CubemapIn sky) {
  const float results[] = {readFace(sky, 1, 0, 0).x, sampleCubemap(sky, FilterNearest, 0.0f, -1.0f, 0.0f).x,
                           sampleCubemap(sky, FilterLinear, 0.0f, 0.0f, 1.0f).x};
  out[item.x] = results[item.x];
}

FERRY_KERNELS_END
