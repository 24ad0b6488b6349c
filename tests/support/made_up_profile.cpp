#include "support/made_up_profile.h"

namespace warplight {

Figure steady(double ms) { return Figure::of(std::vector(5, ms)); }

Profile made_up_profile(double transfer_ms, double kernel_ms, double cpu_ms) {
  Profile profile;
  profile.machine = {"A CPU", 8, "A GPU", "13.0", "a build"};
  profile.chain = "blur sigma=2";
  profile.input = profile.output = {{600, 400}, {}};
  profile.runs.resize(2);
  Run& gpu = profile.runs[0];
  gpu.backend = BackendKind::cuda;
  gpu.startup_ms = 300;
  gpu.resident_phases = {{SpanKind::kernel, "blur", 2'000'000, steady(kernel_ms)}};
  gpu.phases = {{SpanKind::upload, "upload", 720'000, steady(transfer_ms * 0.75)},
                gpu.resident_phases.front(),
                {SpanKind::download, "download", 720'000, steady(transfer_ms * 0.25)}};
  gpu.wall = steady(transfer_ms + kernel_ms);
  gpu.resident = steady(kernel_ms);
  Run& cpu = profile.runs[1];
  cpu.wall = steady(cpu_ms);
  cpu.phases = {{SpanKind::kernel, "blur", 1'440'000, cpu.wall}};
  gpu.first_run_ms = gpu.wall.median;
  cpu.first_run_ms = cpu_ms;
  profile.images = {{"a.png", to_text(profile.input), 3, {gpu.wall, cpu.wall}}};
  return profile;
}

Profile full_made_up_profile() {
  Profile profile = made_up_profile(8, 2, 40);
  profile.verdict = "A made-up verdict.";
  profile.notes = {"A note."};
  profile.warnings = {"A warning."};
  profile.runs[0].first_run_ms = 100;
  profile.runs[0].first_phases = {
      {SpanKind::allocate, "device memory", 4'000'000, Figure::of({100})}};
  profile.steps.floors = {100'000'000, steady(0.1), steady(0.005)};
  profile.steps.passes = {
      {"gamma | invert", {0, 1}, false, 200'000'000, 4, steady(0.25), steady(30)},
      {"gamma", {0}, true, 200'000'000, 3, steady(0.25), steady(25)},
      {"invert", {1}, true, 200'000'000, 1, steady(0.125), steady(9)},
      {"blur", {2}, false, 200'000'000, 40, steady(2), steady(10)}};
  profile.traces = {{"GPU",
                     3,
                     {{SpanKind::upload, "upload", 9, 1, 0, 1, 0},
                      {SpanKind::kernel, "blur", 9, 1, 0.9999999, 2, 0},
                      {SpanKind::upload, "upload", 9, 2, 1, 2, 1},
                      {SpanKind::download, "download", 9, 2, 2, 3, 1}}}};
  profile.sweep = {
      "size",
      "megapixels",
      {{"GPU", {{1, steady(2)}, {100, steady(20)}}}, {"CPU", {{1, steady(1)}, {100, steady(40)}}}},
      10,
      "A summary."};
  profile.transfers = {{"Upload", "pinned", megabyte, steady(0.02)},
                       {"RGB to RGBA, on the device", "word kernel", 700, steady(0.05)},
                       {"RGB to RGBA, on the device", "cudaMemcpy2D", 700, steady(15)}};
  return profile;
}

}  // namespace warplight
