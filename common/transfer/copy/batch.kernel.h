#pragma once

#include <ferry/kernel.hpp>

#include "transfer/copy/chunks.kernel.h"

FERRY_KERNELS_BEGIN

/// What fits in the 1 KiB of arguments that every OpenCL device takes.
enum { MaxBatchedCopies = 16 };

typedef struct {
  /// Bytes from where the first copy starts on the same side; may be negative.
  long offset;
  long pitch;
} BatchedRows;

typedef struct {
  BatchedRows dst, src;
  int widthBytes, itemsPerRow, height;
} BatchedCopy;

typedef struct {
  BatchedCopy copies[MaxBatchedCopies];
} BatchedCopies;

/// Row y of the range is copy y, whose items are counted row after row.
FERRY_KERNEL void copyBatch(Item item, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, BatchedCopies batch) {
  // An index that is not a constant could make every item copy the whole argument.
  BatchedCopy copy = batch.copies[0];
  FERRY_UNROLL
  for (int index = 1; index < MaxBatchedCopies; ++index) {
    if (index == item.y) {
      copy = batch.copies[index];
    }
  }
  item.y = item.x / copy.itemsPerRow;
  item.x -= item.y * copy.itemsPerRow;
  if (item.y < copy.height) {
    copyInRow(item, dst + copy.dst.offset + item.y * copy.dst.pitch, src + copy.src.offset + item.y * copy.src.pitch,
              copy.widthBytes);
  }
}

FERRY_KERNELS_END
