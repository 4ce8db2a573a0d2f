#pragma once

#include "picture/resize/gpu/tile.kernel.h"

// The first half of filtering: a piece of the source is summed down its columns into the band's four rows.
FERRY_KERNELS_BEGIN

/// How many loads an item starts before it uses any. More pay where a band has many rows.
enum { FewRowsInFlight = 8, ManyRowsInFlight = 16 };

/// Four bytes of each of a piece's rows.
typedef struct {
  FERRY_GLOBAL const uchar* top;
  int pitch;
  /// From the first of them to the end of the piece's row.
  int bytes;
} QuadColumn;

/// It touches only aligned words that hold a byte of the piece.
FERRY_FUNCTION uint loadQuadAt(FERRY_GLOBAL const uchar* at, int bytes, bool aligned) {
  if (aligned) {
    return loadUnit(at, 0, 4).x;
  }
  const int phase = (int)((ulong)at & 3U);
  return funnelShift(loadUnit(at - phase, 0, 4).x, phase > 0 && phase + bytes > 4 ? loadUnit(at - phase, 1, 4).x : 0U,
                     8 * phase);
}

FERRY_FUNCTION float valueInQuad(const FrameShape* shape, int type, uint quad, int cell) {
  if (type == CellByte) {
    return faintValue(pickBytes(quad, 0U, 0x4440U + (uint)cell));
  }
  const uint bits = quad >> (16 * cell);
  // The words of a frame all have one mask.
  return type == CellWord ? faintValue(bits & shape->components[0].mask) : valueOfCell(shape, type, 0, bits);
}

/// `cellBytes`, `aligned` and `inFlight` are constants.
FERRY_FUNCTION void sumQuadColumn(float4* sums, FERRY_SHARED const float4* rowWeights, const FrameShape* shape,
                                  int type, int cellBytes, bool aligned, int inFlight, QuadColumn column, int rows) {
  FERRY_KEEP_LOOP
  for (int row = 0; row < rows; row += inFlight) {
    uint quads[ManyRowsInFlight];
    FERRY_UNROLL
    for (int index = 0; index < inFlight; ++index) {
      quads[index] = index < rows - row ? loadQuadAt(column.top, column.bytes, aligned) : 0U;
      column.top = ferry_advance(column.top, 1, column.pitch);
    }
    FERRY_UNROLL
    for (int index = 0; index < inFlight; ++index) {
      // A row past the last reads as zeros, so it is enough to look at every other one.
      if (index > 0 && index % 2 == 0 && index >= rows - row) {
        break;
      }
      const float4 weights = rowWeights[row + index];
      FERRY_UNROLL
      for (int cell = 0; cell < 4 / cellBytes; ++cell) {
        sums[cell] = addWeighted(sums[cell], valueInQuad(shape, type, quads[index], cell), weights,
                                 holdsFloats(type) && shape->keepsFloats != 0);
      }
    }
  }
}

typedef struct {
  /// As in Lanes.
  int step, count;
  /// For each cell of a texel, in a hex digit, its lane.
  uint order;
} CellLanes;

/// For cell `index` of a piece's row.
FERRY_FUNCTION int slotOfCell(CellLanes lanes, int plane, int index) {
  // Dividing a small number by 3 is multiplying it.
  const int sample = lanes.step == 3 ? index * 21846 >> 16 : index >> (lanes.step >> 1);
  const int cell = index - sample * lanes.step;
  const int lane = lanes.step == 1 ? plane : (int)(lanes.order >> (4 * cell) & 3U);
  return lane * slotsOfLane(lanes.count) + slotOf(sample);
}

/// Each item takes four bytes of a row at a time, whatever components they are.
FERRY_FUNCTION void sumCellsDown(FERRY_SHARED float4* slots, FERRY_SHARED const float4* weights,
                                 FERRY_SHARED const PlaneRows* planes, const FrameShape* shape, int type, int cellBytes,
                                 int inFlight, CellLanes lanes, Piece piece) {
  const int step = lanes.step;
  const int rowBytes = piece.columns * step * cellBytes;
  const int quads = (rowBytes + 3) >> 2;
  const int planeCount = step == 1 ? lanes.count : 1;
  FERRY_KEEP_LOOP
  for (int index = (int)indexInGroup(); index < planeCount * quads; index += itemsOfGroup(FilterItems)) {
    int plane = 0;
    FERRY_UNROLL
    for (int later = 1; later < 4; ++later) {
      plane += (int)(later < planeCount && index >= later * quads);
    }
    const int quad = index - plane * quads;
    const QuadColumn column = {ferry_advance(planes->tops[plane] + (uint)(piece.left * step * cellBytes + 4 * quad),
                                             piece.top, planes->pitches[plane]),
                               planes->pitches[plane], rowBytes - 4 * quad};
    float4 sums[4];
    FERRY_FOR_EACH_PIXEL(4 / cellBytes) { sums[pixel] = make_float4(0.0f, 0.0f, 0.0f, 0.0f); }
    if ((((ulong)column.top | (ulong)column.pitch) & 3U) == 0U && !piece.continues) {
      sumQuadColumn(sums, weights, shape, type, cellBytes, true, inFlight, column, piece.rows);
    } else {
      FERRY_FOR_EACH_PIXEL(4 / cellBytes) {
        sums[pixel] = piece.continues ? slots[slotOfCell(lanes, plane, quad * (4 / cellBytes) + pixel)] : sums[pixel];
      }
      sumQuadColumn(sums, weights, shape, type, cellBytes, false, FewRowsInFlight, column, piece.rows);
    }
    FERRY_FOR_EACH_PIXEL(4 / cellBytes) {
      slots[slotOfCell(lanes, plane, quad * (4 / cellBytes) + pixel)] = sums[pixel];
    }
  }
}

/// Starts to fetch the piece's columns of some rows, 32 bytes for each item and a row for each 32 items.
FERRY_FUNCTION void prefetchPiece(FERRY_SHARED const PlaneRows* planes, int texelBytes, int planeCount, Piece piece,
                                  int top, int bottom) {
  const int byte = (int)(indexInGroup() % 32U) * 32;
  FERRY_KEEP_LOOP
  for (int plane = 0; plane < planeCount && byte < piece.columns * texelBytes; ++plane) {
    FERRY_GLOBAL const uchar* column = planes->tops[plane] + (uint)(piece.left * texelBytes + byte);
    const int pitch = planes->pitches[plane];
    FERRY_KEEP_LOOP
    for (int row = top + (int)(indexInGroup() / 32U); row <= bottom; row += FilterItems / 32) {
      prefetch(ferry_advance(column, row, pitch), 1);
    }
  }
}

/// The values of one sample of the grid, or with MapFirst what is to be weighed of a pixel.
FERRY_FUNCTION void readGridSample(Pixels* one, const FrameIn* frame, const Input* input, int components, int x,
                                   int y) {
  if (frame->shape.mosaic != NoMosaic) {
    const float4 values = readMosaicValues(frame, x, y);
    FERRY_FOR_EACH_COMPONENT(AllComponents) { one->at[component][0] = elementOf(values, component); }
  } else {
    FERRY_FOR_EACH_COMPONENT(AllComponents) {
      one->at[component][0] = hasComponent(components, component) ? readSample(frame, component, x, y) : 0.0f;
    }
  }
  if (input->mapping == MapFirst) {
    mapFirst(one, 1, input, components);
  }
}

/// Each item takes one column at a time, through the general reader.
FERRY_FUNCTION void sumPixelsDown(FERRY_SHARED FilterTile* tile, FERRY_SHARED const GridJob* job, const FrameIn* frame,
                                  const Input* input, Piece piece) {
  FERRY_KEEP_LOOP
  for (int column = (int)indexInGroup(); column < piece.columns; column += itemsOfGroup(FilterItems)) {
    FERRY_SHARED float4* slots = tile->sums + slotOf(column);
    float4 sums[4];
    FERRY_FOR_EACH_COMPONENT(AllComponents) {
      sums[component] = piece.continues ? slots[job->lanes[component]] : make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    }
    FERRY_KEEP_LOOP
    for (int row = 0; row < piece.rows; ++row) {
      const float4 weights = tile->weights[row];
      if (weights.x != 0.0f || weights.y != 0.0f || weights.z != 0.0f || weights.w != 0.0f) {
        Pixels one;
        readGridSample(&one, frame, input, job->components, (piece.left + column) << job->shiftX,
                       (piece.top + row) << job->shiftY);
        FERRY_FOR_EACH_COMPONENT(AllComponents) {
          sums[component] = addWeighted(sums[component], one.at[component][0], weights, frame->shape.keepsFloats != 0);
        }
      }
    }
    FERRY_FOR_EACH_COMPONENT(job->components) { slots[job->lanes[component]] = sums[component]; }
  }
}

FERRY_FUNCTION void sumDown(FERRY_SHARED FilterTile* tile, FERRY_SHARED const GridJob* job, const FrameIn* frame,
                            const Input* input, bool general, Piece piece) {
  const FrameShape* shape = &frame->shape;
  const int type = shape->cellType;
  const int inFlight = general ? FewRowsInFlight : ManyRowsInFlight;
  const CellLanes lanes = {job->step, job->laneCount, 0x3210U};
  if (general && job->byPixels != 0) {
    if (type == CellByte && shape->mosaic == NoMosaic) {
      FrameIn bytes = *frame;
      bytes.shape.cellType = CellByte;
      bytes.shape.mosaic = NoMosaic;
      bytes.shape.keepsFloats = 0;
      sumPixelsDown(tile, job, &bytes, input, piece);
    } else {
      sumPixelsDown(tile, job, frame, input, piece);
    }
  } else if (type == CellByte) {
    sumCellsDown(tile->sums, tile->weights, &job->planes, shape, CellByte, 1, inFlight, lanes, piece);
  } else if (!general || type == CellWord) {
    sumCellsDown(tile->sums, tile->weights, &job->planes, shape, CellWord, 2, inFlight, lanes, piece);
  } else if (type == CellFloat) {
    sumCellsDown(tile->sums, tile->weights, &job->planes, shape, CellFloat, 4, inFlight, lanes, piece);
  } else {
    sumCellsDown(tile->sums, tile->weights, &job->planes, shape, type == CellHalf ? CellHalf : CellBFloat, 2, inFlight,
                 lanes, piece);
  }
}

FERRY_KERNELS_END
