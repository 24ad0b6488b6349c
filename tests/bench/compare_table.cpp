#include "bench/tables.h"
#include "bench/timing.h"
#include "engine/comparison/comparison.h"
#include "engine/files/image_file.h"
#include "engine/files/presets.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

constexpr Runs runs{.least = 3, .most = 9, .budget_ms = 2000};

void print_row(const std::string& preset, const Image& source) {
  const Chain chain = preset_named(preset);
  const BackendPair pair = usual_pair(cuda_status().usable());
  ChainRunner first(pair[0]);
  ChainRunner second(pair[1]);
  ImagePair results;
  Comparison comparison;
  const auto time = [](const auto& work) { return repeat(runs, [&] { return elapsed_ms(work); }); };
  const Timing running = time([&] {
    results[0].image = first.run(source, chain, {});
    results[1].image = second.run(source, chain, {});
  });
  const Timing figures = time([&] { comparison = compare_images(results); });
  const Timing steps =
      time([&] { comparison.trail = follow_steps(first, second, source, chain, results); });
  if (comparison.agreement() == Agreement::differs) throw Error("a step is past its tolerance");
  Report::row({Report::code(preset), concat(name_of(pair[0]), ", ", name_of(pair[1])),
               concat(comparison.whole.differing), to_text(running), to_text(figures),
               Report::at_most(running.median_ms + figures.median_ms, 1000), to_text(steps)});
}

}  // namespace

void print_compare_table(Report& report) {
  Report::heading("Comparing two backends on the sample at 6000×4000",
                  {"Preset", "Pair", "Differing pixels", "Both results, ms", "The figures, ms",
                   "Goal for the two", "Step by step, ms"},
                  2);
  const Image source = load_image("sample:6000x4000");
  for (const std::string preset : {"photo", "denoise", "document"}) {
    if (report.wants(preset)) report.attempt(preset, std::bind_front(print_row, preset, source));
  }
}

}  // namespace warplight
