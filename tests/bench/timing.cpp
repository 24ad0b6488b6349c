#include "bench/timing.h"

#include "engine/run/backends.h"

namespace warplight {

std::string to_text(Timing timing) {
  return concat(figure_text(timing.median_ms), " ± ", figure_text(timing.spread_ms / 2));
}

CpuRun::CpuRun(const Work& work)
    : plan_(work.plan),
      workspace_(make_backend(BackendKind::cpu), Workspace::Keep::source),
      result_(plan_.output()) {
  workspace_.set_source(work.input);
}

double CpuRun::operator()() {
  return elapsed_ms([&] { workspace_.render(plan_, Target::host(result_.rows())); });
}

}  // namespace warplight
