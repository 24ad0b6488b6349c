#include "bench/floor_cells.h"

namespace warplight {

std::vector<std::string> FloorCells::columns(const std::vector<std::string>& more) {
  std::vector<std::string> all = {"Work", "Image", "cuda, ms", "Copy, ms", "× copy", "cpu, ms"};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

FloorCells::FloorCells(Report& report, DeviceTimer& timer, const std::string& label,
                       const Work& work, DeviceRoute route, const Image& truth) {
  const std::string image = to_text(work.input.shape());
  std::string cuda = "wrong";
  report.attempt(concat(label, ", ", image, ", cuda"), [&] {
    const DeviceRun run = timer.time(work, route);
    copy_ms = timer.copy_ms(run.bytes);
    check_rows(run.result(truth.shape().bounds()).rows, truth.rows(),
               tolerance_of(work.chain, BackendKind::cuda));
    cuda_ms = run.timing.median_ms;
    cuda = to_text(run.timing);
  });
  std::string cpu;
  if (!report.options().no_cpu) {
    cpu = "wrong";
    report.attempt(concat(label, ", ", image, ", cpu"), [&] {
      CpuRun run(work);
      const Timing timing = repeat({.least = 3, .most = 9, .budget_ms = 150}, std::ref(run));
      check_rows(run.result().rows(), truth.rows(), tolerance_of(work.chain, BackendKind::cpu));
      cpu = to_text(timing);
    });
  }
  cells = {
      label, image, cuda, figure_text(copy_ms), cuda_ms ? fixed_text(*cuda_ms / copy_ms, 2) : "",
      cpu};
}

}  // namespace warplight
