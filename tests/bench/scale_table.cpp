#include <cstring>

#include "bench/checks.h"
#include "bench/peak.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "engine/run/streamer.h"
#include "support/backend_test.h"

namespace warplight {
namespace {

void print_growth(Report& report, const std::string& chain) {
  std::optional<double> before_ms;
  for (const Size size : {Size{1897, 1265}, full_size, Size{18974, 12649}}) {
    report.attempt(chain, [&] {
      const Work work = Pictures().work(chain, {{size, rgb8}});
      const Image result(work.plan.output());
      Streamer streamer(processors_for(BackendKind::cuda));
      const Timing timing = repeat({.least = 7, .most = 21, .budget_ms = 300}, [&] {
        return elapsed_ms([&] { streamer.render({work.input, work.plan}, result.rows()); });
      });
      check_rows(result.rows(), Runner(BackendKind::cuda).run(work.chain, work.input).rows(),
                 exact);
      const double ratio = timing.median_ms / before_ms.value_or(1);
      Report::row({Report::code(chain), to_text(size), to_text(timing),
                   before_ms ? fixed_text(ratio, 1) : "",
                   before_ms ? Report::at_most(ratio, 11) : ""});
      before_ms = timing.median_ms;
    });
  }
}

/// The chains are ones that `cpu` computes exactly, so that every pixel can be checked.
void print_huge(Report& report, Pictures& pictures, const std::string& chain) {
  constexpr std::size_t budget = 512 * megabyte;
  const Work work = pictures.work(chain, {{{30'000, 30'000}, rgb8}});
  const Image result(work.plan.output());
  std::memset(result.rows().data, 0xCD, result.rows().bytes());
  const auto gauge = make_backend(BackendKind::cuda);
  const auto render = [&] {
    Streamer(processors_for(BackendKind::cuda, {.gpu_memory = budget}))
        .render({work.input, work.plan}, result.rows());
  };
  const double ms = elapsed_ms(render);
  // By now the kernels are loaded, so all that the driver still hands out is Warplight's.
  const std::size_t free = gauge->free_bytes();
  const Peak taken([&] { return free - std::min(free, gauge->free_bytes()); });
  render();
  report.attempt(chain, [&] {
    check_rows(result.rows(), cpu_result(work).rows(), exact);
    const std::size_t peak_mb = divide_up(taken.so_far(), megabyte);
    Report::row({Report::code(chain), figure_text(ms), concat(peak_mb),
                 Report::at_most(static_cast<double>(peak_mb), 512)});
  });
}

}  // namespace

void print_scale_table(Report& report) {
  Report::heading("Ten times the pixels, from ordinary memory to ordinary memory",
                  {"Work", "RGB 8-bit", "ms", "× the row above", "Goal"}, 2);
  for (const char* chain : {"invert", "photo"}) {
    if (report.wants(chain)) print_growth(report, chain);
  }
  Report::heading("30000×30000 RGB 8-bit under `--gpu-memory 512`",
                  {"Work", "ms, one cold run", "Peak by the driver, MB", "Goal"}, 1);
  Pictures pictures;
  for (const char* chain : {"invert | median size=3", "gray | equalize | dilate size=5"}) {
    if (report.wants(chain)) print_huge(report, pictures, chain);
  }
}

}  // namespace warplight
