#pragma once

#include "picture/resize/gpu/tile.kernel.h"

// What a group of the filtering kernel works out once for its tile.
FERRY_KERNELS_BEGIN

FERRY_FUNCTION Reach reachOfSample(Axis axis, Profile profile, int index) {
  const Footprint footprint = footprintOf(axis, profile, nearestInPicture(axis, index));
  const Reach reach = {footprint, crossesEdge(axis) ? weightOutside(axis, profile, footprint) : 0.0f,
                       shareInPicture(axis, index)};
  return reach;
}

FERRY_FUNCTION void describePlanes(FERRY_SHARED GridJob* job, const FrameIn* frame, const Input* input,
                                   const Grid* grid, bool general) {
  bool byPixels = general && readsByPixels(input);
  FERRY_FOR_EACH_COMPONENT(general ? grid->components : 0) {
    byPixels = byPixels || frame->shape.components[component].pitch != (int)frame->shape.components[component].pitch;
  }
  const Lanes lanes = lanesOf(&frame->shape, grid->components, byPixels);
  job->components = grid->components;
  job->byPixels = byPixels;
  job->shiftX = grid->shiftX;
  job->shiftY = grid->shiftY;
  job->step = lanes.step;
  job->laneCount = lanes.count;
  FERRY_FOR_EACH_COMPONENT(AllComponents) { job->lanes[component] = lanes.of[component] * slotsOfLane(lanes.count); }
  describePlaneRows(&job->planes, frame, grid->components, lanes);
}

/// All of the group's items call it, each with its own column `x`. The tile has `width` columns, from row `top` on.
FERRY_FUNCTION void prepareGrid(FERRY_SHARED GridJob* job, const FrameIn* frame, const Input* input, const Pass* pass,
                                const Grid* grid, bool general, int x, int width, int top) {
  const int own = (int)indexInGroup();
  const Profile across = profileOf(grid->axes.across, pass->filter, pass->ofPixels);
  if (own < width) {
    const Reach column = reachOfSample(grid->axes.across, across, x);
    job->columns[own] = column;
    if (own == 0) {
      job->planes.left = max(column.footprint.first, 0) & ~3;
    }
    if (own == width - 1) {
      job->planes.right = min(column.footprint.last, grid->axes.across.size - 1);
    }
  }
  // The rest is spread over the group's last items, which are the likeliest to have no column.
  FERRY_FOR_OWN_ITEMS(FilterItems) {
    const int row = ownItem() - (FilterItems - BandRows * MaxBands);
    if (row >= 0) {
      const Profile down = profileOf(grid->axes.down, pass->filter, pass->ofPixels);
      job->rows[row] = reachOfSample(grid->axes.down, down, top + row);
      if (row == 0) {
        job->across = across;
        job->down = down;
        job->lastRow = grid->axes.down.size - 1;
      }
    } else if (row == -1) {
      describePlanes(job, frame, input, grid, general);
    }
  }
}

FERRY_KERNELS_END
