#include <set>

#include "bench/device_timer.h"
#include "bench/tables.h"
#include "engine/editing/scaling.h"
#include "engine/files/chain_file.h"
#include "support/backend_test.h"
#include "support/checkout.h"

namespace warplight {
namespace {

/// The size that the chains' corners and cameras are for.
constexpr Size hd{1920, 1080};

/// The sample, darkened, with a grid of discs of which some have moved.
Image scene(const Image& photograph, int moved) {
  constexpr int spacing = 130;
  constexpr std::array<Pixel, 3> colours = {{{70, 200, 80}, {230, 150, 120}, {240, 220, 90}}};
  Image image = Runner(BackendKind::cpu).run("multiply value=90", photograph);
  const Size size = image.shape().size;
  for_each_pixel({0, 0, size.width / spacing, size.height / spacing}, [&](int column, int row) {
    const int index = column + 7 * row;
    const int radius = 19 + index % 8;
    const Rect centre{column * spacing + 50 + (index % 10 == 0 ? moved : 0), row * spacing + 60, 1,
                      1};
    for_each_pixel(centre.grown(radius, radius), [&](int x, int y) {
      if (std::hypot(x - centre.x, y - centre.y) <= radius)
        store_pixel(image.rows(), x, y, colours.at(index % 3));
    });
  });
  return image;
}

class Scenes {
 public:
  explicit Scenes(Size size) {
    const Image photograph = photograph_of(size);
    now_ = scene(photograph, 24);
    files_ = {{"golden", scene(photograph, 0)},
              {"dark", Runner(BackendKind::cpu).run("multiply value=12", photograph)},
              {"flat", Runner(BackendKind::cpu).run("max value=150", photograph)}};
  }

  [[nodiscard]] Work work(const std::filesystem::path& path) const {
    Work work{load_chain(path), {}, now_, {}};
    for (Step& step : work.chain) {
      if (step.operation().name == "perspective" || step.operation().name == "undistort")
        step = with_lengths_scaled({step}, 1. * now_.shape().size.width / hd.width).front();
      change_files(step, [&](const Parameter& /*parameter*/, File& file) {
        file.content = std::make_shared<FileContent>(
            FileContent{files_.at(std::filesystem::path(file.path).stem())});
      });
    }
    work.plan = plan_frame(work.chain, files_.at("golden"));
    if (path.stem() == "detector_input") work.plan = in_planes(work.plan);
    return work;
  }

 private:
  Image now_;
  std::map<std::string, Image> files_;
};

struct Times {
  double resident;
  double streamed;
  double cpu;
};

Times times_of(const Work& work, DeviceTimer& timer, Streamer& streamer) {
  // A threshold turns the level that a blur may differ by into black and white.
  constexpr Tolerance after_thresholds{.levels = 5, .deep = 0.02, .stray_share = 0.005};
  CpuRun on_cpu(work);
  const Timing cpu = repeat({.least = 5, .most = 15, .budget_ms = 200}, std::ref(on_cpu));
  const DeviceRun resident = timer.time(work, DeviceRoute::from_packed);
  const OwnedRows result = resident.result(work.plan.output().bounds());
  check_rows(result.rows, on_cpu.result().rows(), after_thresholds);
  const Image landed(work.plan.output());
  const Timing streamed = repeat({.least = 5, .most = 15, .budget_ms = 200}, [&] {
    return elapsed_ms([&] { streamer.render({work.input, work.plan}, landed.rows()); });
  });
  check_rows(result.rows, landed.rows(), exact);
  return {resident.timing.median_ms, streamed.median_ms, cpu.median_ms};
}

}  // namespace

void print_pipelines_table(Report& report) {
  constexpr double goal = 30;
  std::set<std::filesystem::path> chains;
  for (const auto& entry : std::filesystem::directory_iterator(in_checkout("examples/pipelines"))) {
    if (entry.path().extension() == ".chain" && report.wants(entry.path().stem().string()))
      chains.insert(entry.path());
  }
  const std::array scenes = {Scenes(hd), Scenes(full_size)};
  DeviceTimer timer;
  Streamer streamer(processors_for(BackendKind::cuda));
  Report::heading("Vision pipelines, in ms",
                  {"Pipeline", "1080p resident", "host to host", "cpu", "× resident",
                   "24 MP resident", "host to host", "cpu", "× resident"},
                  1);
  std::array<double, 2> log_sums{};
  std::size_t count = 0;
  for (const std::filesystem::path& path : chains) {
    report.attempt(path.stem().string(), [&] {
      const std::array both = {times_of(scenes[0].work(path), timer, streamer),
                               times_of(scenes[1].work(path), timer, streamer)};
      std::vector<std::string> cells = {Report::code(path.stem().string())};
      for (std::size_t i = 0; i < both.size(); ++i) {
        const auto [resident, streamed, cpu] = both.at(i);
        cells.insert(cells.end(), {figure_text(resident), figure_text(streamed), figure_text(cpu),
                                   figure_text(cpu / resident)});
        log_sums.at(i) += std::log(cpu / resident);
      }
      Report::row(cells);
      ++count;
    });
  }
  const auto mean = [&](std::size_t i) {
    return std::exp(log_sums.at(i) / static_cast<double>(count));
  };
  if (count > 0)
    Report::row({concat("**Geometric mean of ", count, "**"), "", "", "",
                 concat("**", figure_text(mean(0)), "**"), "", "", "",
                 concat("**", figure_text(mean(1)), "** (", goal,
                        mean(1) >= goal ? ": met)" : ": missed)")});
}

}  // namespace warplight
