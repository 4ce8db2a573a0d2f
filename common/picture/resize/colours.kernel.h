#pragma once

#include <ferry/backend/image.hpp>

#include "picture/resize/pictures.kernel.h"
#include "picture/samples/elements.kernel.h"

// The colour of resampled pixels: from the source's values to what the output stores.
//
// It works on a few pixels at once. On a GPU they are a short column in registers, and `count` is a constant. On the
// CPU they are a piece of a row, and the loops are vectorised.
FERRY_KERNELS_BEGIN

enum { MaxPixels = FERRY_DETAIL_WIDEST_BLOCK };

typedef struct {
  /// Components that a pass does not read are zero.
  float at[4][MaxPixels];
  /// The share of each pixel that came from inside the frame.
  float coverage[MaxPixels];
} Pixels;

#define FERRY_FOR_EACH_PIXEL(count) \
  FERRY_DETAIL_INDEPENDENT          \
  for (int pixel = 0; pixel < (count); ++pixel)

#define FERRY_FOR_EACH_COMPONENT(components)          \
  FERRY_UNROLL                                        \
  for (int component = 0; component < 4; ++component) \
    if (hasComponent(components, component))

FERRY_FUNCTION void clearPixels(Pixels* pixels, int count) {
  FERRY_FOR_EACH_PIXEL(count) {
    pixels->coverage[pixel] = 0.0f;
    FERRY_FOR_EACH_COMPONENT(AllComponents) { pixels->at[component][pixel] = 0.0f; }
  }
}

FERRY_FUNCTION float saturatedIf(bool saturates, float share) { return saturates ? saturate(share) : share; }

FERRY_FUNCTION void mapTogether(Pixels* pixels, int count, const ColourMap* colours, bool anyFloats, bool saturates) {
  FERRY_FOR_EACH_PIXEL(count) {
    const float first = pixels->at[0][pixel];
    const float second = pixels->at[1][pixel];
    const float third = pixels->at[2][pixel];
    FERRY_UNROLL
    for (int component = 0; component < 3; ++component) {
      const float4 weights = colours->weights[component];
      pixels->at[component][pixel] =
          saturatedIf(saturates, anyFloats ? mapFloats(weights, first, second, third) + weights.w
                                           : mapColour(weights, first, second, third));
    }
  }
}

FERRY_FUNCTION void mapEach(Pixels* pixels, int count, const FrameShape* shape, int components, bool saturates) {
  FERRY_FOR_EACH_COMPONENT(components) {
    const float4 weights = shape->colours.weights[component];
    const float weight = elementOf(weights, component % 3);
    FERRY_FOR_EACH_PIXEL(count) {
      pixels->at[component][pixel] = saturatedIf(saturates, fma(pixels->at[component][pixel], weight, weights.w));
    }
  }
}

/// `saturates` is a constant, and is not for floats of any value.
FERRY_FUNCTION void mapToShares(Pixels* pixels, int count, const Input* input, int outputs, bool saturates) {
  if (input->mapping == MapEach) {
    mapEach(pixels, count, &input->shape, outputs & ColourComponents, saturates);
  } else if (input->shape.keepsFloats != 0) {
    mapTogether(pixels, count, &input->shape.colours, true, false);
  } else {
    mapTogether(pixels, count, &input->shape.colours, false, saturates);
  }
  mapEach(pixels, count, &input->shape, outputs & AlphaComponent, saturates);
}

FERRY_FUNCTION void scaleFromBlack(Pixels* pixels, int pixel, float4 black, float factor) {
  FERRY_UNROLL
  for (int component = 0; component < 3; ++component) {
    const float zero = elementOf(black, component);
    pixels->at[component][pixel] = fma(pixels->at[component][pixel] - zero, factor, zero);
  }
}

/// For MapFirst: makes the source's pixels what is to be weighed, for the `components` that the pass reads.
FERRY_FUNCTION void mapFirst(Pixels* pixels, int count, const Input* input, int components) {
  if (input->shape.keepsFloats != 0) {
    mapToShares(pixels, count, input, components, false);
  } else {
    mapToShares(pixels, count, input, components, true);
  }
  if (input->multipliesAlpha != 0) {
    FERRY_FOR_EACH_PIXEL(count) { scaleFromBlack(pixels, pixel, input->black, pixels->at[3][pixel]); }
  }
}

/// Completes weighted sums that lack the share `1 - coverage`.
FERRY_FUNCTION void addVoid(Pixels* pixels, int count, const Input* input, int components) {
  FERRY_FOR_EACH_COMPONENT(components) {
    FERRY_FOR_EACH_PIXEL(count) {
      pixels->at[component][pixel] = addUnlessWeightless(
          pixels->at[component][pixel], elementOf(input->voidValues, component), 1.0f - pixels->coverage[pixel]);
    }
  }
}

/// The same for blended values, which the nearest samples inside have made whole, given the coverage along each axis.
FERRY_FUNCTION void coverBlended(Pixels* pixels, int count, const Input* input, int components, const float* across,
                                 float down) {
  FERRY_FOR_EACH_PIXEL(count) { pixels->coverage[pixel] = across[pixel] * down; }
  FERRY_FOR_EACH_COMPONENT(components) {
    FERRY_FOR_EACH_PIXEL(count) { pixels->at[component][pixel] *= pixels->coverage[pixel]; }
  }
  addVoid(pixels, count, input, components);
}

FERRY_FUNCTION void divideByAlpha(Pixels* pixels, int count, const Input* input) {
  FERRY_FOR_EACH_PIXEL(count) {
    const float alpha = pixels->at[3][pixel];
    scaleFromBlack(pixels, pixel, input->black, alpha > 0x1p-100f ? 1.0f / alpha : 0.0f);
    pixels->at[3][pixel] = input->dropsAlpha != 0 ? 1.0f : alpha;
  }
}

/// A sum that lacks some alpha or some coverage is that much of a colour.
FERRY_FUNCTION void relightSums(Pixels* pixels, int count, const Light* light, bool padded) {
  float weights[MaxPixels];
  FERRY_FOR_EACH_PIXEL(count) {
    const float coverage = padded ? pixels->coverage[pixel] : 1.0f;
    weights[pixel] = light->fromWeighed != 0 ? pixels->at[3][pixel] : coverage;
  }
  const Signals signals = {pixels->at[0], pixels->at[1], pixels->at[2], count};
  const bool weighed = padded || light->fromWeighed != 0;
  relight(signals, light, false, weights, weighed, weighed);
}

/// All that the commonest pixels do not need.
FERRY_FUNCTION void finishRarePixels(Pixels* pixels, int count, const Input* input, int outputs, bool padded) {
  const bool relights = input->relights != 0;
  const bool needsAlpha = input->dividesAlpha != 0 || (relights && input->light.fromWeighed != 0);
  const int needed = outputs | (relights ? (int)ColourComponents : 0) | (needsAlpha ? (int)AlphaComponent : 0);
  if (input->mapping != MapFirst) {
    mapToShares(pixels, count, input, needed, false);
  }
  if (relights) {
    relightSums(pixels, count, &input->light, padded);
  }
  FERRY_FOR_EACH_COMPONENT(padded ? needed : 0) {
    FERRY_FOR_EACH_PIXEL(count) {
      pixels->at[component][pixel] = addUnlessWeightless(
          pixels->at[component][pixel], elementOf(input->outside, component), 1.0f - pixels->coverage[pixel]);
    }
  }
  if (input->dividesAlpha != 0) {
    divideByAlpha(pixels, count, input);
  }
  if (relights) {
    mapTogether(pixels, count, &input->light.after, false, false);
  }
  FERRY_FOR_EACH_COMPONENT(outputs) {
    FERRY_FOR_EACH_PIXEL(count) {
      const float share = pixels->at[component][pixel];
      const float kept = input->saturates != 0 ? clamp(share, 0.0f, 1.0f) : share;
      pixels->at[component][pixel] =
          padded && pixels->coverage[pixel] == 0.0f ? elementOf(input->padding, component) : kept;
    }
  }
}

/// From weighted sums to the shares of the `outputs`. Unless they are `padded`, every coverage is 1 and need not be
/// set.
FERRY_FUNCTION void finishPixels(Pixels* pixels, int count, const Input* input, int outputs, bool padded) {
  if (input->mapping == MapFirst && !readsAlpha(&input->shape)) {
    FERRY_FOR_EACH_PIXEL(count) { pixels->at[3][pixel] = 1.0f; }
  }
  if (padded || input->dividesAlpha != 0 || input->shape.keepsFloats != 0 || input->saturates == 0 ||
      input->relights != 0) {
    finishRarePixels(pixels, count, input, outputs, padded);
  } else if (input->mapping != MapFirst) {
    mapToShares(pixels, count, input, outputs, true);
  } else {
    FERRY_FOR_EACH_COMPONENT(outputs) {
      FERRY_FOR_EACH_PIXEL(count) { pixels->at[component][pixel] = saturate(pixels->at[component][pixel]); }
    }
  }
}

FERRY_FUNCTION void fillWithPadding(Pixels* pixels, int count, const Input* input) {
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    FERRY_FOR_EACH_PIXEL(count) { pixels->at[component][pixel] = elementOf(input->padding, component); }
  }
}

/// For an output that `normalises`: from shares to a tensor's values, which for bytes are still shares.
FERRY_FUNCTION void normalisePixels(Pixels* pixels, int count, const Output* output, int outputs, bool toFloats) {
  FERRY_FOR_EACH_COMPONENT(outputs) {
    FERRY_FOR_EACH_PIXEL(count) {
      const float value =
          fma(pixels->at[component][pixel], elementOf(output->gain, component), elementOf(output->bias, component));
      pixels->at[component][pixel] = toFloats ? value : clamp(value, 0.0f, 1.0f);
    }
  }
}

FERRY_FUNCTION bool hasCellForEachSample(const FrameShape* shape) {
  return !holdsWholePixels(shape->cellType) && shape->cellType != CellV210;
}

/// Stores sample (x, y) of each of the `outputs`, in any format.
FERRY_FUNCTION void storeAnySamples(const FrameOut* dst, int outputs, int x, int y, const Pixels* pixels, int pixel) {
  const FrameShape* shape = &dst->shape;
  uint cells[4];
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    cells[component] =
        cellOfShare(shape, shape->cellType, component, pixels->at[component][pixel], shape->topLevels[component]);
  }
  if (holdsWholePixels(shape->cellType)) {
    storeCells(dst, x, y, cells);
    return;
  }
  FERRY_FOR_EACH_COMPONENT(outputs) {
    const ComponentShape own = shape->components[component];
    storeSample(dst, component, x << own.shiftX, y << own.shiftY, cells[component]);
  }
}

FERRY_KERNELS_END
