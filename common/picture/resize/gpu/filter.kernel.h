#pragma once

#include "picture/resize/gpu/grid_job.kernel.h"
#include "picture/resize/gpu/sum_down.kernel.h"

// Resampling through a filter of any width. For each band of its tile, a group sums the source down its columns into
// group memory, and then each item sums across for one column of the band. A source that does not fit the group memory
// goes in pieces, so any ratio works.
FERRY_KERNELS_BEGIN

/// Adds to the pixels, and gives the sum of the weights with `inside`. `components` is a constant unless the build is
/// general.
FERRY_FUNCTION float sumAcross(Pixels* pixels, float inside, FERRY_SHARED const FilterTile* tile,
                               FERRY_SHARED const GridJob* job, int components, bool anyFloats, Piece piece) {
  const Profile profile = job->across;
  Footprint footprint = job->columns[indexInGroup()].footprint;
  footprint.last = min(footprint.last, piece.left + piece.columns - 1);
  FERRY_KEEP_LOOP
  for (footprint.first = max(footprint.first, piece.left); footprint.first <= footprint.last;
       footprint.first += TapsAtOnce) {
    float weights[TapsAtOnce];
    weighSamples(weights, TapsAtOnce, profile, footprint, footprint.first);
    FERRY_UNROLL
    for (int tap = 0; tap < TapsAtOnce; ++tap) {
      const float weight = weights[tap];
      inside += weight;
      // With no weight a tap may read any sample, so that there is no branch.
      FERRY_SHARED const float4* slots = tile->sums + slotOf(min(footprint.first + tap, footprint.last) - piece.left);
      FERRY_FOR_EACH_COMPONENT(components) {
        const float4 sums = slots[job->lanes[component]];
        FERRY_FOR_EACH_PIXEL(BandRows) {
          float* total = pixels->at[component] + pixel;
          *total = anyFloats ? addUnlessWeightless(*total, elementOf(sums, pixel), weight)
                             : fma(elementOf(sums, pixel), weight, *total);
        }
      }
    }
  }
  return inside;
}

FERRY_FUNCTION float sumAnyAcross(Pixels* pixels, float inside, FERRY_SHARED const FilterTile* tile,
                                  FERRY_SHARED const GridJob* job, bool general, Piece piece) {
  const int components = job->components;
  if (general) {
    return sumAcross(pixels, inside, tile, job, components, true, piece);
  }
  if (components == FirstComponent) {
    return sumAcross(pixels, inside, tile, job, FirstComponent, false, piece);
  }
  if (components == ChromaComponents) {
    return sumAcross(pixels, inside, tile, job, ChromaComponents, false, piece);
  }
  return components == ColourComponents ? sumAcross(pixels, inside, tile, job, ColourComponents, false, piece)
                                        : sumAcross(pixels, inside, tile, job, AllComponents, false, piece);
}

/// One row more if there is room, since `sumQuadColumn` may use its weights.
FERRY_FUNCTION void weighRows(FERRY_SHARED FilterTile* tile, FERRY_SHARED const GridJob* job, int band, Piece piece,
                              float boost) {
  const uint count = (uint)(BandRows * min(piece.rows + 1, (int)WeightedRows));
  FERRY_KEEP_LOOP
  for (uint index = indexInGroup(); index < count; index += (uint)itemsOfGroup(FilterItems)) {
    float weight;
    weighSamples(&weight, 1, job->down, job->rows[band + (int)(index % BandRows)].footprint,
                 piece.top + (int)(index / BandRows));
    ((FERRY_SHARED float*)tile->weights)[index] = weight * boost;
  }
}

FERRY_FUNCTION void tallyRow(FERRY_SHARED FilterTile* tile, FERRY_SHARED const Reach* reach, int row, Piece piece,
                             bool faint) {
  const float before = piece.continues ? ((FERRY_SHARED const float*)&tile->inside)[row] : 0.0f;
  const float inside = sumOfRowWeights((FERRY_SHARED const float*)tile->weights + row, piece.rows, before, faint);
  const Normalisation normalisation = normalisationOf(inside, reach->outside, reach->share);
  ((FERRY_SHARED float*)&tile->inside)[row] = inside;
  ((FERRY_SHARED float*)&tile->factors)[row] = normalisation.factor * laterBoost(faint);
  ((FERRY_SHARED float*)&tile->coverages)[row] = normalisation.coverage;
}

/// Says whether the pixels have any padding.
FERRY_FUNCTION bool normaliseSums(Pixels* pixels, const Input* input, int components, Normalisation across,
                                  float4 factors, float4 coverages) {
  bool padded = false;
  FERRY_FOR_EACH_PIXEL(BandRows) {
    pixels->coverage[pixel] = across.coverage * elementOf(coverages, pixel);
    padded = padded | (pixels->coverage[pixel] != 1.0f);
  }
  scaleSums(pixels, components, across.factor, factors);
  if (padded) {
    addVoid(pixels, BandRows, input, components);
  }
  return padded;
}

/// All of the group's items call it, for the band that starts at the tile's row `band`. An item that `works` has a
/// column, and is told whether that has any padding.
FERRY_FUNCTION bool filterBand(Pixels* pixels, FERRY_SHARED FilterTile* tile, FERRY_SHARED const GridJob* job,
                               bool general, const FrameIn* frame, const Input* input, int band, bool works) {
  const int top = max(job->rows[band].footprint.first, 0);
  const int bottom = min(job->rows[band + BandRows - 1].footprint.last, job->lastRow);
  const int right = top <= bottom ? job->planes.right : -1;
  const bool faint = !general || (job->byPixels == 0 && !holdsFloats(frame->shape.cellType));
  float inside = 0.0f;
  Piece piece;
  for (piece.left = job->planes.left; piece.left <= right; piece.left += samplesOfLane(job->laneCount)) {
    piece.columns = min(right + 1 - piece.left, samplesOfLane(job->laneCount));
    for (piece.top = top; piece.top <= bottom; piece.top += WeightedRows) {
      piece.rows = min(bottom + 1 - piece.top, (int)WeightedRows);
      piece.continues = piece.top > top;
      if (!general || job->byPixels == 0) {
        prefetchPiece(&job->planes, job->step * bytesOfCell(frame->shape.cellType), job->step == 1 ? job->laneCount : 1,
                      piece, piece.top, piece.top + piece.rows - 1);
      }
      weighRows(tile, job, band, piece, firstBoost(faint));
      groupBarrier();
      FERRY_FOR_OWN_ITEMS(FilterItems) {
        const int row = ownItem() - (FilterItems - BandRows);
        if (row >= 0) {
          tallyRow(tile, job->rows + band + row, row, piece, faint);
        }
      }
      sumDown(tile, job, frame, input, general, piece);
      groupBarrier();
    }
    if (works) {
      inside = sumAnyAcross(pixels, inside, tile, job, general, piece);
    }
  }
  if (!works) {
    return false;
  }
  const float4 none = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  const bool hasSource = job->planes.left <= right;
  FERRY_SHARED const Reach* column = job->columns + indexInGroup();
  const Normalisation across =
      normalisationOf(hasSource ? inside : 1.0f, hasSource ? column->outside : 0.0f, column->share);
  return normaliseSums(pixels, input, job->components, across, hasSource ? tile->factors : none,
                       hasSource ? tile->coverages : none);
}

/// The ints before `stored` are constants. A build that is not general reads bytes or words, and weighs no alpha.
FERRY_KERNEL void filterPictures(Item item, int registers, int general, int listing, int relights, int stored,
                                 FrameOut dst, Output output, Input oneInput, Picture onePicture,
                                 FERRY_GLOBAL const Input* inputs, FERRY_GLOBAL const Picture* pictures,
                                 FERRY_BUFFERS(buffers), GroupMemory memory) {
  (void)registers;
  FERRY_LOOK_UP_PICTURE(listing, item.z, oneInput, onePicture, inputs, pictures, buffers)
  if (general == 0) {
    assumePlain(&dst, &frame, &input, false, false, relights != 0);
    input.mapping = min(input.mapping, (int)MapTogether);
  }
  if (listing != OnePicture || output.normalises != 0) {
    moveToPicture(&dst, &output, picture.slot);
  }
  const bool chroma = item.y >= output.chromaItemRow;
  const Pass pass = passOf(&dst.shape, &output, &input, picture.axes, chroma);
  const int top = output.tileHeight * (chroma ? item.y - output.chromaItemRow : item.y);
  FERRY_SHARED FilterTile* tile = (FERRY_SHARED FilterTile*)memory.chunks;
  FERRY_FOR_EACH_PART_OF_TILE(output.tileWidth, pass.width) {
    const int x = left + (int)indexInGroup();
    // The first component's grid comes last, and leaves its coverage.
    const bool hasApart = (pass.inputs & input.apart) != 0;
    const bool meets = meetsPicture(pass.axes.across, min(left, pass.lastColumn), width);
    const int grids = meets ? (int)hasApart + (int)((pass.inputs & ~input.apart) != 0) : 0;
    FERRY_KEEP_LOOP
    for (int index = 0; index < grids; ++index) {
      const Grid grid = gridOf(&pass, &input, hasApart && index == 0);
      prepareGrid(tile->grids + index, &frame, &input, &pass, &grid, general != 0, min(x, pass.lastColumn), width, top);
    }
    groupBarrier();
    const int height = min(output.tileHeight, pass.height - top);
    FERRY_KEEP_LOOP
    for (int band = 0; band < height; band += BandRows) {
      Pixels pixels;
      clearPixels(&pixels, BandRows);
      bool padded = true;
      const int shown = meetsPicture(pass.axes.down, top + band, BandRows) ? grids : 0;
      FERRY_KEEP_LOOP
      for (int index = 0; index < shown; ++index) {
        padded = filterBand(&pixels, tile, tile->grids + index, general != 0, &frame, &input, band, x < left + width);
      }
      if (x < left + width) {
        const PixelLine line = {x, top + band, 0, 1, BandRows, height - band};
        finishPixels(&pixels, BandRows, &input, pass.outputs, padded);
        storeLine(&dst, stored, general != 0, &output, pass.outputs, line, &pixels);
      }
    }
  }
}

FERRY_KERNELS_END
