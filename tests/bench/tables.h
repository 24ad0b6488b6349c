#pragma once

#include "bench/report.h"

// The benchmark's tables, one file each.
namespace warplight {

/// `cuda` beside NPP's fastest call for the same work.
void print_npp_table(Report& report);
/// Per-pixel steps on `cuda` beside a device copy.
void print_pixels_table(Report& report);
/// `cuda` over ranges of parameters, formats, sizes and targets, to show cliffs.
void print_sweeps_table(Report& report);
/// `cpu` beside plain OpenCV calls. It needs no GPU.
void print_opencv_table(Report& report);

}  // namespace warplight
