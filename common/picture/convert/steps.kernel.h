#pragma once

#include <ferry/frame_kernel.hpp>

#include "picture/convert/demosaic.kernel.h"
#include "picture/convert/regions.kernel.h"
#include "picture/convert/relight.kernel.h"
#include "picture/samples/surface_blocks.kernel.h"

// The middle of a conversion, between the reader and the writer: from a Window to Shares.
FERRY_KERNELS_BEGIN

/// How a pixel gets the colours that the source has no sample of there.
enum { ReadNearest, ReadInterpolated, ReadBilinearMosaic, ReadMalvarMosaic };
/// How the destination's subsampled chroma is made; or that it takes a source's floats unclamped. The last two
/// change the light first.
enum { WriteMean, WriteSited, WriteFloats, WriteLitMean, WriteLitSited };
enum { NoSurface, FromSurface, ToSurface };

/// What a build is specialised on.
typedef struct {
  int width;
  bool aligned;
  int reading, writing, surfaces;
} Steps;

typedef struct {
  Light light;
  DecimationWeights decimation;
  InterpolationWeights interpolation;
  AlphaChange alpha;
  SensorCorrection sensor;
  SurfacePlace surface;
  Regions regions;
  /// The layouts.
  int from, to;
} Conversion;

FERRY_FUNCTION bool readsMosaic(int reading) { return reading == ReadBilinearMosaic || reading == ReadMalvarMosaic; }

FERRY_FUNCTION bool writesSited(int writing) { return writing == WriteSited || writing == WriteLitSited; }
FERRY_FUNCTION bool writesLit(int writing) { return writing >= WriteLitMean; }

FERRY_FUNCTION int reachOf(int reading, int writing) {
  const int ofWriting = writesSited(writing) ? 1 : 0;
  if (readsMosaic(reading)) {
    return ofWriting + (reading == ReadMalvarMosaic ? 2 : 1);
  }
  return reading == ReadInterpolated ? 1 : ofWriting;
}

FERRY_FUNCTION void transform(Shares* shares, Window* window, Steps steps, const Conversion* job, const FrameShape* dst,
                              const FrameShape* src, Block block) {
  const bool sited = writesSited(steps.writing);
  if (readsMosaic(steps.reading)) {
    demosaic(window, src, &job->sensor, steps.reading == ReadMalvarMosaic, block);
  } else {
    if (steps.reading == ReadInterpolated) {
      interpolateChroma(window, job->interpolation, block);
    }
    // Alpha around the block would cost every sited conversion registers, so the few that need it have no interior.
    const bool hasAlpha = src->componentCount == 4 && dst->componentCount == 4;
    if (job->alpha.change != AlphaKept && hasAlpha && (!sited || !block.inRuns) && !writesLit(steps.writing)) {
      changeAlpha(window, src, &job->alpha, sited ? 1 : 0, block);
    }
  }
  if (writesLit(steps.writing)) {
    relightBlock(shares, window, dst, src, &job->light, sited, job->decimation, block);
  } else {
    recolour(shares, window, dst, src, sited, job->decimation, block);
  }
}

FERRY_KERNELS_END
