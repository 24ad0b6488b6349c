#include "bench/device_timer.h"
#include "bench/tables.h"
#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "engine/files/presets.h"
#include "engine/raw/developing.h"
#include "support/made_raws.h"
#include "support/scratch_folder.h"

namespace warplight {

void print_raw_table(Report& report) {
  DeviceTimer timer;
  const ScratchFolder folder;
  const MadeRaw::Scene scene = light_of(photograph_of(full_size), 1.3F);
  Report::heading("From a 24 MP mosaic to a 16-bit picture",
                  {"Sensor", "Work", "cuda, ms", "cpu, ms", "Goal"}, 2);
  const auto rows = [&](const char* sensor, std::string_view pattern,
                        const std::vector<std::string>& chains) {
    folder.write("a.dng", MadeRaw{.pattern = std::string(pattern)}.file(full_size, scene));
    const Image raw = load_image(folder / "a.dng");
    for (const std::string& text : chains) {
      if (!report.wants(text)) continue;
      report.attempt(text, [&] {
        const Chain chain =
            fitted_to(text == "photo" ? preset_named(text) : parse_chain(text), raw);
        const Work work{chain, plan_chain(chain, raw.shape()), raw, {}};
        const DeviceRun run = timer.time(work, DeviceRoute::rows);
        CpuRun on_cpu(work);
        const Timing cpu = repeat({.least = 3, .most = 5, .budget_ms = 150}, std::ref(on_cpu));
        // `sharpen` has a threshold, which makes levels of a last bit.
        check_rows(run.result(raw.shape().bounds()).rows, on_cpu.result().rows(),
                   {.deep = 1e-3, .stray_share = text == "photo" ? 1e-3 : 0});
        const bool has_goal = text == "develop" && pattern != x_trans;
        Report::row(
            {sensor, Report::code(text), to_text(run.timing), to_text(cpu),
             Report::at_most(run.timing.median_ms, has_goal ? std::optional(1.5) : std::nullopt)});
      });
    }
  };
  rows("Bayer", "RGGB",
       {"develop", "develop demosaic=fast", "photo",
        "lens profile=false distortion=20 red-fringe=20"});
  rows("X-Trans", x_trans, {"develop", "develop demosaic=fast"});
}

}  // namespace warplight
