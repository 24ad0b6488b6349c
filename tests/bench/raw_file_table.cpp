#include "bench/program_run.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "engine/files/image_file.h"
#include "support/made_raws.h"
#include "support/scratch_folder.h"

namespace warplight {

void print_raw_file_table(Report& report) {
  const ScratchFolder folder;
  const MadeRaw::Scene scene = light_of(photograph_of(full_size), 1.3F);
  Report::heading("From a 24 MP DNG to a JPEG on `cpu`, beside LibRaw to pixels in memory",
                  {"Sensor", "Warplight, ms", "LibRaw, ms", "Times as fast"}, 1);
  for (const auto& [sensor, pattern] :
       {std::pair<std::string, std::string>("Bayer", "RGGB"), {"X-Trans", std::string(x_trans)}}) {
    if (!report.wants(sensor)) continue;
    const std::string path = folder / "a.dng";
    folder.write("a.dng", MadeRaw{.pattern = pattern}.file(full_size, scene));
    report.attempt(sensor, [&, &sensor = sensor] {
      const double own_ms =
          typical_run({"apply", path, "--backend", "cpu", "-o", folder / "a.jpg"}).ms;
      if (load_image(folder / "a.jpg").shape().size != full_size)
        throw Error("the JPEG has another size");
      const Timing libraw = repeat({.least = 1, .most = 3, .budget_ms = 5000},
                                   [&] { return elapsed_ms([&] { developed_by_libraw(path); }); });
      Report::row({sensor, figure_text(own_ms), figure_text(libraw.median_ms),
                   figure_text(libraw.median_ms / own_ms)});
    });
  }
}

}  // namespace warplight
