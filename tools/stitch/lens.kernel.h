#pragma once

#include <ferry/kernel.hpp>

// Where a direction lies in a camera's picture.
FERRY_KERNELS_BEGIN

/// A fisheye camera. Axes are x right, y down and z forward, and pixel centres are whole numbers.
typedef struct Fisheye {
  /// The rows of the rotation from the rig's axes to the camera's.
  float4 toX, toY, toZ;
  float4 distortion;
  float2 focal, centre, lastPixel;
  /// How fast its weight rises: for each radian from the rim of the lens, and each pixel from the picture's edge.
  float rimSlope, edgeSlope;
  /// It sees nothing that has a smaller cosine with its axis.
  float leastCosine;
  float unused[3];
} Fisheye;

/// The weight fades to nothing at the rim of the lens and the edge of the picture, which feathers the overlaps. Where
/// it is zero the pixel is anywhere.
typedef struct {
  float2 pixel;
  float weight;
} Projection;

FERRY_FUNCTION float alongAxis(float4 axis, float4 ray) {
  return fma(axis.x, ray.x, fma(axis.y, ray.y, axis.z * ray.z));
}

FERRY_FUNCTION bool lensFaces(const Fisheye* lens, float4 ray) { return alongAxis(lens->toZ, ray) > lens->leastCosine; }

/// One over the square root of a number near 1, by two of Newton's steps.
FERRY_FUNCTION float inverseRootNearOne(float square) {
  const float guess = fma(square, -0.5f, 1.5f);
  return guess * fma(-0.5f * square, guess * guess, 1.5f);
}

/// An angle of up to 82 degrees over its sine, within 1e-6. This Chebyshev fit spares an arctangent and a division.
FERRY_FUNCTION float angleOverSine(float cosine) {
  const float weights[7] = {0.0137880904f, -0.0123606686f, 0.0233988421f, 0.02155036f,
                            0.0577185071f, 0.133301713f,   0.333333612f};
  const float versine = 1.0f - cosine;
  float sum = weights[0];
  FERRY_UNROLL
  for (int index = 1; index < 7; ++index) {
    sum = fma(sum, versine, weights[index]);
  }
  return fma(sum, versine, 1.0f);
}

FERRY_FUNCTION Projection projectRay(const Fisheye* lens, float4 ray) {
  const float right = alongAxis(lens->toX, ray);
  const float down = alongAxis(lens->toY, ray);
  const float forward = alongAxis(lens->toZ, ray);
  const float asideSquared = fma(right, right, down * down);
  // A rig's rotation need be right to only two decimals.
  const float shortening = inverseRootNearOne(fma(forward, forward, asideSquared));
  const float anglePerAside = shortening * angleOverSine(forward * shortening);
  const float angle = anglePerAside * sqrt(asideSquared);
  const float square = angle * angle;
  const float4 k = lens->distortion;
  const float bending = anglePerAside * fma(square, fma(square, fma(square, fma(square, k.w, k.z), k.y), k.x), 1.0f);
  const float x = fma(lens->focal.x * right, bending, lens->centre.x);
  const float y = fma(lens->focal.y * down, bending, lens->centre.y);
  const float margin = fmin(fmin(x, y), fmin(lens->lastPixel.x - x, lens->lastPixel.y - y));
  const float fade = saturate(fma(-angle, lens->rimSlope, 1.0f)) * saturate(margin * lens->edgeSlope);
  const Projection projection = {make_float2(x, y), forward > lens->leastCosine ? fade * fade : 0.0f};
  return projection;
}

FERRY_KERNELS_END
