#include "bench/program_run.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "engine/run/forecast.h"
#include "kernels/runtime/device.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

void print_row(const std::string& chain, const Work& work) {
  const ScratchFolder folder;
  save_image(work.input, folder / "in.ppm");
  std::vector<std::string> steps;
  for (const Step& step : work.chain) steps.push_back(step_text(step));
  const auto apply_ms = [&](const char* backend) {
    return typical_run({"apply", folder / "in.ppm", "--chain", join(steps, "|"), "--backend",
                        backend, "-o", folder / "out.ppm"})
        .ms;
  };
  Forecast forecast;
  forecast.add(work.plan);
  const Timing cpu = repeat({.least = 1, .most = 5, .budget_ms = 200}, CpuRun(work));
  Report::row({Report::code(chain), to_text(work.input.shape().size), figure_text(forecast.cpu_ms),
               figure_text(cpu.median_ms), figure_text(apply_ms("cpu")),
               cuda_status().usable() ? figure_text(apply_ms("cuda")) : "",
               std::string(name_of(forecast.sooner()))});
}

}  // namespace

void print_auto_table(Report& report) {
  Pictures pictures;
  Report::heading(
      "What `auto` expects of RGB 8-bit noise, and what `apply` takes between PPM files",
      {"Work", "Image", "cpu estimated, ms", "cpu measured, ms", "`apply` on cpu, ms",
       "`apply` on cuda, ms", "`auto` takes"},
      2);
  const std::vector<std::pair<std::string, Size>> rows = {
      {"photo", {1920, 1280}},         {"photo", full_size},
      {"denoise", full_size},          {"document", full_size},
      {"blur sigma=10", full_size},    {"blur sigma=60", full_size},
      {"median size=15", full_size},   {"dilate size=63", full_size},
      {"bilateral size=25", full_size}};
  for (const auto& [chain, size] : rows) {
    if (!report.wants(chain)) continue;
    const Work work = pictures.work(chain, {{size, rgb8}});
    report.attempt(chain, std::bind_front(print_row, chain, work));
  }
}

}  // namespace warplight
