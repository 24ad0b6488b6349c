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
  Report::heading("From a 24 MP DNG to a JPEG on `cpu`, beside `dcraw_emu -w -q 3` to a PPM",
                  {"Sensor", "Warplight, ms", "dcraw_emu, ms", "Times as fast"}, 1);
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
      const double libraw_ms = typical_run({"-w", "-q", "3", path}, 3, "dcraw_emu").ms;
      Report::row(
          {sensor, figure_text(own_ms), figure_text(libraw_ms), figure_text(libraw_ms / own_ms)});
    });
  }
}

}  // namespace warplight
