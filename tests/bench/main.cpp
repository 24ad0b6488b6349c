// Times Warplight's kernels beside a device copy, the `cpu` backend and NPP, and prints a Markdown
// table. A time is shown only after its result has been checked.

#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/timing.h"
#include "engine/chain_file.h"
#include "engine/profile.h"
#include "support/backend_test.h"

namespace warplight {
namespace {

constexpr Size full_size{6000, 4000};

struct Row {
  std::string chain;
  Format format;
  std::string npp_job = {};
  Size size = full_size;
  /// Checked against `cpu`, which is OpenCV, where `reference` would take minutes.
  bool slow = false;
};

std::vector<Row> rows() {
  std::vector<Row> all;
  for (const char* step : {"invert", "brightness-contrast contrast=1.2", "gamma value=2.2",
                           "exposure stops=0.5", "threshold", "saturation amount=1.3", "gray",
                           "add image=noise", "subtract image=noise", "depth to=16"}) {
    all.push_back({step, rgb8});
  }
  all.insert(all.end(), {{"gamma value=2.2", gray8},
                         {"add image=noise", gray8},
                         {"blur sigma=1 border=replicate", rgba8, "blur-1"},
                         {"blur sigma=3 border=replicate", rgba8, "blur-3"},
                         {"blur sigma=10 border=replicate", rgba8, "blur-10"},
                         {"blur sigma=3", rgb8},
                         {"convolve kernel=\"0,-1,0; -1,5,-1; 0,-1,0\"", rgb8},
                         {"dilate size=7", gray8},
                         {"resize width=1920 filter=linear", rgb8},
                         {"resize width=1920 filter=area", rgb8},
                         {"inspection", rgb8, "inspection", {2592, 1944}},
                         {"inspection", rgb8, "inspection"}});
  for (const char* step : {"box size=3",
                           "box size=31",
                           "box size=1001",
                           "adaptive-threshold size=11",
                           "adaptive-threshold size=1001",
                           "dilate shape=rect size=31",
                           "dilate shape=rect size=101",
                           "dilate shape=rect size=255",
                           "dilate size=31",
                           "dilate size=63",
                           "dilate size=127",
                           "blur sigma=25",
                           "blur sigma=100",
                           "median size=3",
                           "median size=7",
                           "median size=15",
                           "median size=63",
                           "bilateral",
                           "clahe",
                           "canny"}) {
    all.push_back({step, gray8, {}, full_size, true});
  }
  return all;
}

Image input_for(const Row& row, Random& random) {
  Image image = noise_image({row.size, row.format}, random);
  for_each_pixel(image.shape().bounds(), [&](int x, int y) {
    auto* samples = image.rows().at<std::uint8_t>(x, y);
    // NPP does not weight by alpha, so the two agree only where it is opaque. Our work is the same.
    if (row.format.alpha) samples[3] = 255;
    // Plain noise would dilate to all white, and any result would pass. This leaves 2% of it
    // bright.
    if (row.chain == "inspection" && random() % 25 != 0) std::fill_n(samples, 3, samples[0] / 2);
  });
  return image;
}

std::string checked(const Timed& timed, const Tolerance& tolerance, const Image& truth,
                    std::string_view who) {
  if (const auto agrees = within(tolerance, timed.result, truth); !agrees) {
    throw Error(concat(who, " is wrong: ", agrees.message()));
  }
  return concat(figure_text(timed.median_ms), " ± ", figure_text(timed.spread_ms / 2));
}

std::string measure(const Row& row, const std::string& npp_program) {
  Random random(1);
  const Image input = input_for(row, random);
  const bool preset = row.chain == "inspection";
  const Chain chain =
      preset ? preset_named(row.chain)
             : with_file(row.chain, row.chain.ends_with("=noise") ? input_for(row, random) : input);
  const Plan plan = plan_chain(chain, input.shape());
  const Operation& last = chain.back().operation();
  const Tolerance cpu_tolerance = last.cpu_tolerance.value_or(last.tolerance);
  const Timed cpu = time_cpu(plan, input);
  const Image truth = row.slow ? cpu.result : reference_result(plan, input);

  const Timed cuda = time_cuda(plan, input, preset);
  const double copy_ms = time_device_copy(cuda.bytes);
  std::string line =
      concat("| `", row.chain, "` | ", to_text(input.shape()), " | ",
             checked(cuda, row.slow ? cpu_tolerance : last.tolerance, truth, "cuda"), " | ",
             figure_text(copy_ms), " | ", fixed_text(cuda.median_ms / copy_ms, 2), " | ",
             checked(cpu, cpu_tolerance, truth, "cpu"), " | ");
  if (row.npp_job.empty() || npp_program.empty()) return line + "| |";

  // NPP rounds between its passes, and its gray differs by a level, which a threshold magnifies.
  constexpr Tolerance npp_tolerance{.levels = 2, .stray_share = 0.02};
  const Timed npp = time_npp(npp_program, row.npp_job, input, plan.output());
  std::cerr << "NPP's fastest for " << row.npp_job << ": " << npp.call << '\n';
  return concat(line, checked(npp, npp_tolerance, truth, "NPP"), " | ",
                fixed_text(npp.median_ms / cuda.median_ms, 1), " |");
}

int run(int argc, char** argv) {
  std::string npp_program;
  std::string only;
  CLI::App app("Warplight's kernels beside a device copy, the cpu backend and NPP");
  app.add_option("--npp", npp_program, "The program built from npp_peer.cu")
      ->check(CLI::ExistingFile);
  app.add_option("--only", only, "Run the rows whose chain contains this");
  CLI11_PARSE(app, argc, argv);

  make_backend(BackendKind::cuda);
  const Machine machine = describe_machine();
  std::cout << machine.gpu << "; " << machine.cpu << ", " << machine.threads << " threads; "
            << machine.build << "\n\n"
            << "| Work | Image | cuda, ms | Copy, ms | × copy | cpu, ms | NPP, ms | × as fast |\n"
            << "|---|---|--:|--:|--:|--:|--:|--:|\n";
  int status = 0;
  for (const Row& row : rows()) {
    if (row.chain.find(only) == std::string::npos) continue;
    try {
      std::cout << measure(row, npp_program) << std::endl;
    } catch (const Error& error) {
      std::cerr << row.chain << ": " << error.what() << '\n';
      status = 1;
    }
  }
  return status;
}

}  // namespace
}  // namespace warplight

int main(int argc, char** argv) try {
  return warplight::run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
