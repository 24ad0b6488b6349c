#include "bench/npp_rows.h"
#include "bench/tables.h"
#include "support/backend_test.h"

namespace warplight {
namespace {

constexpr NoiseImage gray{{full_size, gray8}};
constexpr NoiseImage rgb{{full_size, rgb8}};
constexpr NoiseImage rgba{{full_size, rgba8}};
constexpr NoiseImage floats{{full_size, {Depth::f32, false}}};
constexpr double goal = 0.95;

std::vector<NppRow> bound_by_memory() {
  return {{"min image=noise", "min", goal, gray, exact},
          {"max image=noise", "max", goal, gray, exact},
          {"and image=noise", "and", goal, gray, exact},
          {"or image=noise", "or", goal, gray, exact},
          {"xor image=noise", "xor", goal, gray, exact},
          // NPP gives white where the divisor is 0.
          {"divide image=noise scale=256", "divide", goal, gray,
           Tolerance{.levels = 1, .stray_share = 0.005}},
          {"abs", "abs", goal, floats, exact},
          {"threshold type=trunc", "truncate 128", goal, gray, exact},
          {"convert code=rgb2bgr", "swap", goal, rgba, exact},
          {"convert code=rgb2ycrcb", "ycrcb", goal, rgba},
          {"split", "split", goal, rgb, exact},
          {"pad size=50 fill=114", "pad 50 114", goal, gray, exact},
          {"scharr output=y border=replicate", "scharr", goal, floats, std::nullopt}};
}

/// Noise would turn the last bit of a place into several levels.
NppRow on_photograph(NppRow row) {
  row.npp_tolerance = {.levels = 3, .stray_share = 0.01};
  row.label = Report::code(row.chain.substr(0, row.chain.find(' '))) + ", linear";
  row.prepare = [](Work& work) {
    const Image photograph = photograph_of(full_size);
    work.input =
        Runner(BackendKind::cpu).run(work.input.shape().format.colour ? "" : "gray", photograph);
  };
  return row;
}

/// The same waves as npp_peer's.
NppRow remap() {
  NppRow row = on_photograph({"invert", "remap", goal, rgb});
  row.label = "`remap`, linear";
  row.prepare = [photograph = row.prepare](Work& work) {
    photograph(work);
    work.chain = parse_chain("remap");
    for (const bool across : {true, false}) {
      const Image map(floats.shape);
      for_each_pixel(map.shape().bounds(), [&](int x, int y) {
        *map.rows().at<float>(x, y) =
            static_cast<float>((across ? x : y) + 10 * std::sin((across ? y : x) / 100.));
      });
      work.chain[0].set(across ? "x" : "y",
                        File{across ? "x" : "y", std::make_shared<FileContent>(FileContent{map})});
    }
    work.plan = plan_chain(work.chain, work.input.shape());
  };
  return row;
}

NppRow on_blobs(NppRow row) {
  row.prepare = [](Work& work) {
    work.input = Runner(BackendKind::cpu).run("blur sigma=12 | otsu", work.input);
  };
  return row;
}

std::vector<NppRow> bound_by_work() {
  const std::string affine = "affine matrix='0.95,0.17,-100; -0.15,1.02,380'";
  const std::string numbers = " 0.95 0.17 -100 -0.15 1.02 380";
  // Only its table is wanted, so its picture is one pixel.
  NppRow measure{
      "measure | crop width=1 height=1", "measure", goal, gray, std::nullopt, "`measure`"};
  NppRow drawn{
      "dilate element='1,0,1,0,1; 0,1,0,1,0; 1,0,1,0,1; 0,1,0,1,0; 1,0,1,0,1' border=replicate",
      "dilate-checks 5",
      goal,
      gray,
      exact,
      "`dilate`, a drawn 5×5"};
  return {
      {"in-range low='35,80,60' high='185,255,200'", "in-range 35 80 60 185 255 200", goal, rgb,
       exact, "`in-range`"},
      {"normalize", "normalize", goal, {gray.shape, Noise::tailed}},
      {"convert code=rgb2hsv", "to-hsv", goal, rgba, std::nullopt},
      {"convert code=hsv2rgb", "from-hsv", goal, rgba, std::nullopt},
      {"convert code=rgb2hls", "to-hls", goal, rgba, std::nullopt},
      {"convert code=hls2rgb", "from-hls", goal, rgba, std::nullopt},
      {"convert code=bgr2lab", "to-lab", goal, rgb, std::nullopt},
      {"convert code=lab2bgr", "from-lab", goal, rgb, std::nullopt},
      {"convert code=bayerrggb2rgb", "bayer", goal, gray, std::nullopt},
      {"convert code=yuv2rgb_nv12", "nv12", goal, {{{6000, 6000}, gray8}}, std::nullopt},
      on_photograph({affine, "affine" + numbers, goal, rgb}),
      on_photograph({affine, "affine-gray" + numbers, goal, gray}),
      on_photograph({"perspective matrix='1.1,0.17,-300; -0.05,1.2,80; 0.00002,0.00003,1'",
                     "perspective 1.1 0.17 -300 -0.05 1.2 80 0.00002 0.00003 1", goal, rgb}),
      remap(),
      {"box width=25 height=3 border=replicate", "oblong-box 25 3", goal, gray},
      {"dilate width=25 height=1 shape=rect", "oblong-dilate 25 1", goal, gray, exact},
      drawn,
      {"tophat size=9 shape=rect", "tophat 9", goal, gray, exact},
      {"blackhat size=9 shape=rect", "blackhat 9", goal, gray, exact},
      {"gradient size=3 shape=rect", "gradient 3", goal, gray, exact},
      on_blobs({"distance", "distance", goal, gray, Tolerance{.deep = 1e-4, .stray_share = 0.001}}),
      on_blobs({"components", "components", goal, gray, std::nullopt}),
      measure};
}

}  // namespace

void print_vision_npp_table(Report& report) {
  print_npp_rows(report, "Vision steps against NPP: bound by memory", bound_by_memory(), goal);
  print_npp_rows(report, "Vision steps against NPP: the rest", bound_by_work(), 2);
}

}  // namespace warplight
