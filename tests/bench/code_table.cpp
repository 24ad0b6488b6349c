#include "bench/floor_cells.h"
#include "bench/tables.h"
#include "support/images.h"
#include "support/own_code.h"

namespace warplight {

void print_code_table(Report& report) {
  constexpr double goal = 1.1;
  const FreshHome home;
  DeviceTimer timer;
  Pictures pictures;
  Report::heading("A pixel function beside the built-in step that it equals",
                  FloorCells::columns({"× built in", "Goal"}), 2);
  const auto print = [&](const std::string& built_in, const std::string& code, Format format,
                         DeviceRoute route, std::optional<double> most) {
    const std::string way = route == DeviceRoute::to_surface    ? ", to the texture"
                            : route == DeviceRoute::from_packed ? ", packed"
                                                                : "";
    Work work = pictures.work(built_in, {{full_size, format}});
    const Image truth = reference_result(work);
    const FloorCells rival(report, timer, Report::code(built_in) + way, work, route, truth);
    Report::row(rival.cells);
    work.chain = typed(code);
    work.plan = plan_chain(work.chain, work.input.shape());
    FloorCells ours(report, timer, "as `code`", work, route, truth);
    const double ratio = ours.cuda_ms.value_or(NAN) / rival.cuda_ms.value_or(NAN);
    ours.cells.insert(ours.cells.end(), {fixed_text(ratio, 2), Report::at_most(ratio, most)});
    Report::row(ours.cells);
  };
  const std::string inverting = "code pixel='return {1 - p.r, 1 - p.g, 1 - p.b, p.a};'";
  for (const Format format : {gray8, rgb8, rgba8, Format{Depth::u16}, Format{Depth::f32}})
    print("invert", inverting, format, DeviceRoute::rows, goal);
  for (const DeviceRoute route : {DeviceRoute::from_packed, DeviceRoute::to_surface})
    print("invert", inverting, rgb8, route, goal);
  print("box size=5",
        "code radius=2 pixel='Pixel sum; for (int v = -2; v <= 2; ++v) for (int u = -2; u <= 2; "
        "++u) sum += in(u, v); return sum / 25;'",
        rgb8, DeviceRoute::rows, {});
}

}  // namespace warplight
