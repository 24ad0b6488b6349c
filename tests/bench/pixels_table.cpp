#include "bench/floor_cells.h"
#include "bench/tables.h"
#include "support/images.h"

namespace warplight {
namespace {

struct Row {
  std::string chain;
  std::vector<Format> formats;
  std::optional<double> goal = {};  ///< The most that it may take, in copies of its bytes.
  std::string label = Report::code(chain);
};

std::vector<Row> rows() {
  constexpr double per_sample = 1.15;
  const std::vector<Format> all = {gray8, rgb8, rgba8};
  return {{"invert", all, per_sample},
          {"gamma value=2.2", all, per_sample},
          {"threshold", {rgb8}, per_sample},
          {"white-balance temperature=20", {rgb8}, per_sample},
          {"exposure stops=0.3 | brightness-contrast contrast=0.9 | levels black=4 white=250 | "
           "gamma value=1.1 | curves points=\"0,0; 100,110; 255,255\" | invert | "
           "brightness-contrast brightness=5 | gamma value=0.9 | exposure stops=-0.2 | invert",
           all, per_sample, "Ten per-sample steps"},
          {"exposure stops=0.5 | saturation amount=1.3 | gamma value=1.2 | hue degrees=20",
           {rgb8, rgba8},
           1.5},
          {"saturation amount=1.3", {rgb8}},
          {"vibrance amount=0.5", {rgb8}},
          {"vignette", {rgb8}},
          {"gray", {rgb8}},
          {"add image=noise", all},
          {"blend image=noise", {rgb8}},
          {"depth to=16", {gray8, rgb8}},
          {"gamma value=2.2", {{Depth::u16}, {Depth::f32}}},
          {"saturation amount=1.3", {{Depth::u16}, {Depth::f32}}}};
}

}  // namespace

void print_pixels_table(Report& report) {
  DeviceTimer timer;
  Pictures pictures;
  Report::heading("Per-pixel steps", FloorCells::columns({"Goal", "Met"}), 2);
  for (const Row& row : rows()) {
    if (!report.wants(row.label)) continue;
    for (const Format format : row.formats) {
      const Work work = pictures.work(row.chain, {.shape = {full_size, format}, .opaque = false});
      FloorCells ours(report, timer, row.label, work, DeviceRoute::rows, reference_result(work));
      std::string met;
      if (row.goal && ours.cuda_ms) met = *ours.cuda_ms <= *row.goal * ours.copy_ms ? "yes" : "no";
      ours.cells.insert(ours.cells.end(), {row.goal ? number_text(*row.goal) : "", met});
      Report::row(ours.cells);
    }
  }
}

}  // namespace warplight
