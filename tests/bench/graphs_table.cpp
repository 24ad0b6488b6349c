#include "bench/device_timer.h"
#include "bench/tables.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

/// Wavy strokes of 20 points each, all over the picture. Every fifth erases.
std::string brush_step(int count) {
  Random random(count);
  const auto share = [&] { return between(0, 1000, random) / 1000.; };
  Strokes strokes(count);
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    const Spot start{share(), share()};
    for (int point = 0; point < 20; ++point)
      strokes[i].path.push_back({start.x + point / 200., start.y + share() / 50});
    strokes[i].erases = i % 5 == 4;
  }
  return concat("mask-brush size=0.04 as=m strokes=\"", strokes_text(strokes), '"');
}

struct Row {
  std::string label;
  std::string chain;
  std::optional<double> goal = {};        ///< In copies, besides the time of `allowed`.
  std::vector<std::string> allowed = {};  ///< Steps on a gray image.
};

std::vector<Row> rows() {
  const std::string exposure = " | exposure stops=1 mask=@m";
  return {{"`exposure` under `mask-radial`", concat("mask-radial as=m", exposure), 1.5},
          {"`exposure` under `mask-linear`", concat("mask-linear as=m", exposure)},
          {"`exposure` under `mask-range`", concat("mask-range low=100 hue=200 as=m", exposure)},
          {"`exposure` under 200 strokes, once drawn", concat(brush_step(200), exposure), 3},
          {"Drawing those strokes", brush_step(200)},
          {"`mask-refine`", "mask-radial as=rough | mask-refine image=@rough as=m"},
          {"A difference of Gaussians",
           "gray as=g | blur sigma=2 as=wide | blur sigma=1 from=@g | subtract image=@wide",
           1,
           {"blur sigma=2", "blur sigma=1"}}};
}

std::vector<Row> photographic_rows() {
  return {{"White balance, exposure, curves, saturation, vibrance and vignette",
           "white-balance temperature=10 | exposure stops=0.3 | curves points='0,0; 64,56; "
           "192,200; 255,255' | saturation amount=1.1 | vibrance amount=20 | vignette",
           2.5},
          {"`photo`", "photo"},
          {"`tone`", "tone highlights=-60 shadows=40"},
          {"`dehaze`", "dehaze amount=50"},
          {"`tone-map`", "tone-map"},
          {"`hsl`", "hsl blue-lightness=-30"},
          {"`grain`", "grain"},
          {"`heal`, two spots", "heal strokes='0.3,0.3; 0.6,0.7'"},
          {"`denoise`", "denoise"}};
}

void print_rows(Report& report, const char* title, const std::vector<Row>& rows) {
  DeviceTimer timer;
  Pictures pictures;
  const Shape photo{full_size, rgb8};
  const double copy_ms = timer.copy_ms(2 * full_size.area() * photo.format.padded_channels());
  Report::heading(title, {"Work", "cuda, ms", "× copy", "cpu, ms", "Goal, ms", "Met"}, 1);
  for (const Row& row : rows) {
    if (!report.wants(row.label)) continue;
    report.attempt(row.label, [&] {
      Work work = pictures.work(row.chain, {photo});
      work.plan = plan_to_last(work.chain, photo);
      const Image truth = reference_result(work);
      const DeviceRun run = timer.time(work, DeviceRoute::rows);
      check_rows(run.result(photo.bounds()).rows, truth.rows(),
                 tolerance_of(work.chain, BackendKind::cuda));
      CpuRun on_cpu(work);
      const Timing cpu = repeat({.least = 3, .most = 9, .budget_ms = 150}, std::ref(on_cpu));
      check_rows(on_cpu.result().rows(), truth.rows(), tolerance_of(work.chain, BackendKind::cpu));
      double goal_ms = row.goal.value_or(0) * copy_ms;
      for (const std::string& step : row.allowed)
        goal_ms += timer.time(pictures.work(step, {{full_size, gray8}}), DeviceRoute::rows)
                       .timing.median_ms;
      const char* met = run.timing.median_ms <= goal_ms ? "yes" : "no";
      Report::row({row.label, to_text(run.timing), fixed_text(run.timing.median_ms / copy_ms, 2),
                   to_text(cpu), row.goal ? figure_text(goal_ms) : "", row.goal ? met : ""});
    });
  }
}

}  // namespace

void print_graphs_table(Report& report) {
  print_rows(report, "Branches and masks", rows());
  print_rows(report, "Photographic steps", photographic_rows());
}

}  // namespace warplight
