#pragma once

#include <ferry/frame_kernel.hpp>

// From one frame's red, green and blue signals to another's, through light: undo the transfer function, map tones,
// change the gamut, and apply the other function. Each step goes over arrays, which are registers on a GPU and a piece
// of a row on the CPU, so that no branch is left inside a loop.
FERRY_KERNELS_BEGIN

/// In the order of TransferFunction.
enum { CurveUnspecified, CurveBt1886, CurveSrgb, CurveLinear, CurvePq, CurveHlg };

enum { ToneTerms = 8 };

/// In stops, which are logarithms to base 2. Light above the knee is moved to `knee + t * rise(t)`, where t runs from 0
/// at the knee to 1 at the peak.
typedef struct {
  /// A polynomial, from its highest power down.
  float rise[ToneTerms];
  float knee, inverseSpan;
} ToneCurve;

/// On either side, light is 1 at the top of its curve.
typedef struct {
  /// From the resulting signals to the destination's shares.
  ColourMap after;
  /// It also changes the unit.
  float4 gamut[3];
  ToneCurve tones;
  int from, to;
  /// Whether the source's signals have been weighed by alpha, and the result's are to be.
  int fromWeighed, toWeighed;
  /// Whether each side is linear floats, which keep any value.
  int fromUnbounded, toUnbounded;
} Light;

typedef struct {
  float *red, *green, *blue;
  int count;
} Signals;

FERRY_FUNCTION float* channelOf(Signals signals, int channel) {
  if (channel == 0) {
    return signals.red;
  }
  return channel == 1 ? signals.green : signals.blue;
}

#define FERRY_FOR_EACH_COLOUR(signals) \
  FERRY_DETAIL_INDEPENDENT             \
  for (int at = 0; at < (signals).count; ++at)

#define FERRY_FOR_EACH_CHANNEL \
  FERRY_UNROLL                 \
  for (int channel = 0; channel < 3; ++channel)

#define FERRY_MAP_SIGNALS(signals, function)                                                                \
  FERRY_FOR_EACH_COLOUR(signals) {                                                                          \
    FERRY_FOR_EACH_CHANNEL { channelOf(signals, channel)[at] = function(channelOf(signals, channel)[at]); } \
  }

FERRY_FUNCTION float fastPower(float base, float exponent) { return ferry_exp2(ferry_log2(base) * exponent); }
FERRY_FUNCTION float largestOf(const float* three) { return fmax(fmax(three[0], three[1]), three[2]); }

/// How many stops light of that many is moved by.
FERRY_FUNCTION float toneGain(const ToneCurve* curve, float stops) {
  const float over = fmax(stops - curve->knee, 0.0f);
  const float along = saturate(over * curve->inverseSpan);
  float rise = curve->rise[0];
  FERRY_UNROLL
  for (int term = 1; term < ToneTerms; ++term) {
    rise = fma(rise, along, curve->rise[term]);
  }
  return fma(rise, along, -over);
}

// The transfer functions. Each takes a number from 0 to 1.

FERRY_FUNCTION float lightOfBt1886(float signal) { return fastPower(signal, 2.4f); }
FERRY_FUNCTION float bt1886OfLight(float light) { return fastPower(light, 1.0f / 2.4f); }

FERRY_FUNCTION float lightOfSrgb(float signal) {
  const float curved = fastPower(fma(signal, 1.0f / 1.055f, 0.055f / 1.055f), 2.4f);
  return signal <= 0.04045f ? signal * (1.0f / 12.92f) : curved;
}

FERRY_FUNCTION float srgbOfLight(float light) {
  const float curved = fma(bt1886OfLight(light), 1.055f, -0.055f);
  return light <= 0.0031308f ? light * 12.92f : curved;
}

/// The standard's formula takes five special functions, which are a GPU's scarcest instructions. This fit takes one,
/// and is within 0.003% of its light down to 0.01 nits. Its odd degree takes zero to minus infinity.
FERRY_FUNCTION float stopsOfPq(float x) {
  const float t = ferry_log2(x);
  const float high = fma(fma(x, 0.554880373f, -1.14677158f), x, 2.00431796f);
  const float ofSignal = fma(fma(fma(high, x, -0.211647141f), x, 5.69850387f), x, -6.8992497f);
  return fma(fma(fma(t, 0.00489328434f, 0.137570207f), t, 2.98629973f), t, ofSignal);
}

FERRY_FUNCTION float pqOfLight(float light) {
  const float root = fastPower(light, 0.1593017578125f);
  return fastPower(fma(root, 18.8515625f, 0.8359375f) / fma(root, 18.6875f, 1.0f), 78.84375f);
}

/// HLG's curve is between the signal and the scene's light. BT.2100's constants are folded into these.
FERRY_FUNCTION float sceneOfHlg(float x) {
  const float curved = fma(ferry_exp2(fma(x, 8.06728548f, -4.51695970f)), 1.0f / 12.0f, 0.28466892f / 12.0f);
  return x <= 0.5f ? x * x * (1.0f / 3.0f) : curved;
}

FERRY_FUNCTION float hlgOfScene(float scene) {
  const bool dark = scene <= 1.0f / 12.0f;
  const float stops = ferry_log2(dark ? 3.0f * scene : fma(scene, 12.0f, -0.28466892f));
  const float root = ferry_exp2(0.5f * stops);
  return dark ? root : saturate(fma(stops, 0.123957433f, 0.55991073f));
}

/// Never the logarithm of zero, since HLG raises this to a negative power.
FERRY_FUNCTION float stopsOfLuminance(float red, float green, float blue) {
  return ferry_log2(fma(red, 0.2627f, fma(green, 0.678f, fma(blue, 0.0593f, 0x1p-100f))));
}

// The steps

FERRY_FUNCTION void decodePq(Signals signals, const ToneCurve* tones) {
  FERRY_FOR_EACH_COLOUR(signals) {
    float stops[3];
    FERRY_FOR_EACH_CHANNEL { stops[channel] = stopsOfPq(channelOf(signals, channel)[at]); }
    const float gain = toneGain(tones, largestOf(stops));
    FERRY_FOR_EACH_CHANNEL { channelOf(signals, channel)[at] = ferry_exp2(stops[channel] + gain); }
  }
}

/// A display of 1000 nits raises the scene's luminance to the power of 1.2.
FERRY_FUNCTION void decodeHlg(Signals signals, const ToneCurve* tones) {
  FERRY_FOR_EACH_COLOUR(signals) {
    float scene[3];
    FERRY_FOR_EACH_CHANNEL { scene[channel] = sceneOfHlg(channelOf(signals, channel)[at]); }
    const float shown = 0.2f * stopsOfLuminance(scene[0], scene[1], scene[2]);
    const float gain = ferry_exp2(shown + toneGain(tones, shown + ferry_log2(largestOf(scene))));
    FERRY_FOR_EACH_CHANNEL { channelOf(signals, channel)[at] = scene[channel] * gain; }
  }
}

FERRY_FUNCTION void encodeHlg(Signals signals) {
  FERRY_FOR_EACH_COLOUR(signals) {
    const float gain =
        ferry_exp2(stopsOfLuminance(signals.red[at], signals.green[at], signals.blue[at]) * (-1.0f / 6.0f));
    FERRY_FOR_EACH_CHANNEL { channelOf(signals, channel)[at] = hlgOfScene(channelOf(signals, channel)[at] * gain); }
  }
}

FERRY_FUNCTION void decodeSignals(Signals signals, const Light* light) {
  if (light->from == CurvePq) {
    decodePq(signals, &light->tones);
  } else if (light->from == CurveHlg) {
    decodeHlg(signals, &light->tones);
  } else if (light->from == CurveBt1886) {
    FERRY_MAP_SIGNALS(signals, lightOfBt1886)
  } else if (light->from == CurveSrgb) {
    FERRY_MAP_SIGNALS(signals, lightOfSrgb)
  } else if (light->fromUnbounded != 0) {
    FERRY_MAP_SIGNALS(signals, madeFinite)
  }
}

/// `saturates` is a constant.
FERRY_FUNCTION void changeGamut(Signals signals, const Light* light, bool saturates) {
  FERRY_FOR_EACH_COLOUR(signals) {
    const float from[3] = {signals.red[at], signals.green[at], signals.blue[at]};
    FERRY_FOR_EACH_CHANNEL {
      const float4 row = light->gamut[channel];
      const float sum = fma(from[0], row.x, fma(from[1], row.y, from[2] * row.z));
      channelOf(signals, channel)[at] = saturates ? saturate(sum) : sum;
    }
  }
}

FERRY_FUNCTION void encodeSignals(Signals signals, const Light* light) {
  if (light->to == CurveBt1886) {
    FERRY_MAP_SIGNALS(signals, bt1886OfLight)
  } else if (light->to == CurveSrgb) {
    FERRY_MAP_SIGNALS(signals, srgbOfLight)
  } else if (light->to == CurvePq) {
    FERRY_MAP_SIGNALS(signals, pqOfLight)
  } else if (light->to == CurveHlg) {
    encodeHlg(signals);
  }
}

/// A curve is for whole colours. So signals that have been multiplied by `weights` are first divided by them. With
/// `saturated`, the caller has clamped any that are not unbounded.
FERRY_FUNCTION void relight(Signals signals, const Light* light, bool saturated, const float* weights, bool divides,
                            bool multiplies) {
  if (divides) {
    FERRY_FOR_EACH_COLOUR(signals) {
      const float inverse = weights[at] > 0x1p-20f ? 1.0f / weights[at] : 0.0f;
      FERRY_FOR_EACH_CHANNEL { channelOf(signals, channel)[at] *= inverse; }
    }
  }
  if (light->fromUnbounded == 0 && (divides || !saturated)) {
    FERRY_MAP_SIGNALS(signals, saturate)
  }
  decodeSignals(signals, light);
  if (light->toUnbounded != 0) {
    changeGamut(signals, light, false);
  } else {
    changeGamut(signals, light, true);
    encodeSignals(signals, light);
  }
  if (multiplies) {
    FERRY_FOR_EACH_COLOUR(signals) {
      FERRY_FOR_EACH_CHANNEL { channelOf(signals, channel)[at] *= weights[at]; }
    }
  }
}

FERRY_KERNELS_END
