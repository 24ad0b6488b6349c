#pragma once

#include "bench/report.h"

// The benchmark's tables, one file each.
namespace warplight {

/// `cuda` beside NPP's fastest call for the same work.
void print_npp_table(Report& report);
/// The same on deep samples, at 1080p, and for rotation, histograms and edges.
void print_wider_npp_table(Report& report);
/// The same for the steps of vision pipelines.
void print_vision_npp_table(Report& report);
/// The chains of examples/pipelines on `cuda` beside `cpu`.
void print_pipelines_table(Report& report);
/// Developing a camera RAW on `cuda` beside `cpu`.
void print_raw_table(Report& report);
/// From a RAW's file to a JPEG on `cpu`, beside LibRaw. It needs no GPU.
void print_raw_file_table(Report& report);
/// The GPU's JPEG codec beside nvJPEG and libjpeg-turbo.
void print_jpeg_table(Report& report);
/// Chains on small images, launched pass by pass and as a CUDA graph.
void print_launches_table(Report& report);
/// Per-pixel steps on `cuda` beside a device copy.
void print_pixels_table(Report& report);
/// The user's pixel functions beside the built-in steps that they equal.
void print_code_table(Report& report);
/// Chains that branch or use masks, beside a device copy.
void print_graphs_table(Report& report);
/// `cuda` over ranges of parameters, formats, sizes and targets, to show cliffs.
void print_sweeps_table(Report& report);
/// `cpu` beside plain OpenCV calls. It needs no GPU.
void print_opencv_table(Report& report);
/// Streamed strips beside bare copies.
void print_streams_table(Report& report);
/// Streaming as images grow, and past the memory that it may use.
void print_scale_table(Report& report);
/// `warplight batch` on `cuda` beside `cpu`.
void print_batch_table(Report& report);
/// The estimate that `--backend auto` goes by, beside what happens.
void print_auto_table(Report& report);
/// What a comparison of two backends takes.
void print_compare_table(Report& report);
/// The real window: its latency, its stalls and its memory. It needs a display.
void print_editor_table(Report& report);

}  // namespace warplight
