// Stands in for the tables that need CUDA, in a build without it.

#include "bench/tables.h"
#include "kernels/runtime/device.h"

namespace warplight {

void print_npp_table(Report& /*report*/) { throw Error(cuda_status().problem, Blame::backend); }
void print_wider_npp_table(Report& report) { print_npp_table(report); }
void print_vision_npp_table(Report& report) { print_npp_table(report); }
void print_pipelines_table(Report& report) { print_npp_table(report); }
void print_raw_table(Report& report) { print_npp_table(report); }
void print_jpeg_table(Report& report) { print_npp_table(report); }
void print_launches_table(Report& report) { print_npp_table(report); }
void print_pixels_table(Report& report) { print_npp_table(report); }
void print_code_table(Report& report) { print_npp_table(report); }
void print_graphs_table(Report& report) { print_npp_table(report); }
void print_sweeps_table(Report& report) { print_npp_table(report); }
void print_streams_table(Report& report) { print_npp_table(report); }
void print_scale_table(Report& report) { print_npp_table(report); }

}  // namespace warplight
