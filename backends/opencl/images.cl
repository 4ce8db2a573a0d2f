// The kernel language's images in OpenCL C 1.2. A cubemap is one image, with its faces one below the other.
//
// With FERRY_EMULATED_FORMATS, two-channel texels and single halves may be kept in integer formats of the same size, as
// image.cpp lists them. Those are converted and filtered here.

#define SurfaceIn __read_only image2d_t
#define SurfaceOut __write_only image2d_t
#define CubemapIn SurfaceIn
#define CubemapOut SurfaceOut
#define surfaceWidth get_image_width
#define surfaceHeight get_image_height
#define cubemapLength get_image_width

// A CPU has no image instructions, and inlining its library at each use makes compiling many times slower.
#if FERRY_ON_GPU
#define FERRY_BULKY_FUNCTION FERRY_FUNCTION
#else
#define FERRY_BULKY_FUNCTION static __attribute__((noinline))
#endif

__constant sampler_t ferry_nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant sampler_t ferry_linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

FERRY_FUNCTION uint4 ferry_quantise(float4 texel, float white) {
  return convert_uint4_rte(fmin(fmax(texel, 0.0f), 1.0f) * white);
}

FERRY_FUNCTION ushort4 ferry_halves(float4 texel) {
  return (ushort4)(floatToHalf(texel.x), floatToHalf(texel.y), floatToHalf(texel.z), floatToHalf(texel.w));
}

FERRY_FUNCTION float4 ferry_floats(ushort4 halves) { return vload_half4(0, (const __private half*)&halves); }

FERRY_FUNCTION bool ferry_isEmulated(int type) {
  return FERRY_EMULATED_FORMATS && (type == CLK_UNSIGNED_INT16 || type == CLK_UNSIGNED_INT32 ||
                                    type == CLK_SIGNED_INT32 || type == CLK_SIGNED_INT16);
}

FERRY_FUNCTION float2 ferry_readEmulated(SurfaceIn surface, int2 at) {
  const int type = get_image_channel_data_type(surface);
  if (type == CLK_UNSIGNED_INT16 || type == CLK_UNSIGNED_INT32) {
    const uint bits = read_imageui(surface, ferry_nearest, at).x;
    return type == CLK_UNSIGNED_INT16 ? convert_float2(as_uchar4(bits).xy) / 255.0f
                                      : convert_float2(as_ushort2(bits)) / 65535.0f;
  }
  const int4 bits = read_imagei(surface, ferry_nearest, at);
  if (get_image_channel_order(surface) == CLK_RGBA) {
    return as_float2(convert_short4(bits));
  }
  return ferry_floats(as_ushort4(type == CLK_SIGNED_INT32 ? bits.xx : bits.xx & 0xFFFF)).xy;
}

FERRY_FUNCTION void ferry_writeEmulated(SurfaceOut surface, int2 at, float4 value) {
  const int type = get_image_channel_data_type(surface);
  if (type == CLK_UNSIGNED_INT16 || type == CLK_UNSIGNED_INT32) {
    const uint bits = type == CLK_UNSIGNED_INT16 ? 8 : 16;
    const uint4 levels = ferry_quantise(value, (float)((1 << bits) - 1));
    write_imageui(surface, at, (uint4)(levels.x | levels.y << bits));
  } else if (get_image_channel_order(surface) == CLK_RGBA) {
    write_imagei(surface, at, convert_int4(as_short4(value.xy)));
  } else {
    const ushort2 halves = ferry_halves(value).xy;
    write_imagei(surface, at, (int4)(type == CLK_SIGNED_INT32 ? as_int(halves) : as_short(halves.x)));
  }
}

FERRY_FUNCTION float4 readTexel(SurfaceIn surface, int x, int y) {
  if (ferry_isEmulated(get_image_channel_data_type(surface))) {
    return (float4)(ferry_readEmulated(surface, (int2)(x, y)), 0.0f, 1.0f);
  }
  return read_imagef(surface, ferry_nearest, (int2)(x, y));
}

FERRY_FUNCTION float4 readFace(CubemapIn cubemap, int face, int x, int y) {
  const int side = cubemapLength(cubemap);
  return readTexel(cubemap, x, clamp(face, 0, 5) * side + clamp(y, 0, side - 1));
}

FERRY_FUNCTION float4 filterTexels(SurfaceIn surface, float x, float y) {
  if (!ferry_isEmulated(get_image_channel_data_type(surface))) {
    return read_imagef(surface, ferry_linear, (float2)(x, y));
  }
  const float2 corner = floor((float2)(x, y) - 0.5f);
  const float2 weight = (float2)(x, y) - 0.5f - corner;
  float2 texels[4];
  for (int index = 0; index < 4; ++index) {
    texels[index] = ferry_readEmulated(surface, convert_int2(corner) + (int2)(index & 1, index >> 1));
  }
  return (float4)(mix(mix(texels[0], texels[1], weight.x), mix(texels[2], texels[3], weight.x), weight.y), 0.0f, 1.0f);
}

/// For a value that the texel holds exactly.
FERRY_FUNCTION void ferry_store(SurfaceOut surface, int2 at, float4 value) {
  if (ferry_isEmulated(get_image_channel_data_type(surface))) {
    ferry_writeEmulated(surface, at, value);
  } else {
    write_imagef(surface, at, value);
  }
}

FERRY_FUNCTION void writeTexel(SurfaceOut surface, int x, int y, float4 value) {
  if (x < 0 || x >= surfaceWidth(surface) || y < 0 || y >= surfaceHeight(surface)) {
    return;
  }
  // OpenCL leaves the rounding to the device, so it is done here.
  const int type = get_image_channel_data_type(surface);
  if (type == CLK_UNORM_INT8) {
    value = convert_float4(ferry_quantise(value, 255.0f)) * (1.0f / 255.0f);
  } else if (type == CLK_UNORM_INT16) {
    value = convert_float4(ferry_quantise(value, 65535.0f)) * (1.0f / 65535.0f);
  } else if (type == CLK_HALF_FLOAT) {
    value = ferry_floats(ferry_halves(value));
  }
  ferry_store(surface, (int2)(x, y), value);
}

FERRY_FUNCTION void writeFace(CubemapOut cubemap, int face, int x, int y, float4 value) {
  const int side = cubemapLength(cubemap);
  if (face >= 0 && face < 6 && y >= 0 && y < side) {
    writeTexel(cubemap, x, face * side + y, value);
  }
}

FERRY_FUNCTION int ferry_columnOf(TexelRun run) { return run.xBytes >> (31 - clz(run.texelBytes)); }

/// Halves are never read.
FERRY_BULKY_FUNCTION uint4 readBits(SurfaceIn surface, TexelRun run) {
  const float4 texel = readTexel(surface, ferry_columnOf(run), run.y);
  if (run.channelBytes == 4) {
    return as_uint4(texel);
  }
  // Adding 2^23 leaves the rounded level in the low bits, and is faster than a conversion.
  const uint4 levels = as_uint4(fma(texel, (float4)(run.channelBytes == 1 ? 255.0f : 65535.0f), (float4)(0x1p23f)));
  return run.channelBytes == 1 ? (uint4)(as_uint(convert_uchar4(levels)), 0, 0, 0)
                               : (uint4)(as_uint2(convert_ushort4(levels)), 0, 0);
}

FERRY_BULKY_FUNCTION void writeBits(SurfaceOut surface, TexelRun run, uint4 bits) {
  float4 texel = as_float4(bits);
  if (run.channelBytes == 1) {
    texel = convert_float4(as_uchar4(bits.x)) * (1.0f / 255.0f);
  } else if (run.channelBytes == 2) {
    const int type = get_image_channel_data_type(surface);
    texel = type == CLK_UNORM_INT16 || type == CLK_UNSIGNED_INT32
                ? convert_float4(as_ushort4(bits.xy)) * (1.0f / 65535.0f)
                : ferry_floats(as_ushort4(bits.xy));
  }
  ferry_store(surface, (int2)(ferry_columnOf(run), run.y), texel);
}
