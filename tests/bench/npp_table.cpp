#include "bench/npp_rows.h"
#include "bench/tables.h"

namespace warplight {
namespace {

using Row = NppRow;

/// The only border that NPP has.
constexpr const char* replicate = " border=replicate";

Row blur(int sigma) { return {concat("blur sigma=", sigma, replicate), concat("blur ", sigma), 3}; }

Row convolve(int side) {
  Row row{uneven_convolution({side, side}) + replicate, "convolve", 2};
  for (const double weight : uneven_weights({side, side})) row.job += concat(" ", weight);
  row.label = concat("`convolve` ", side, "×", side);
  return row;
}

Row selection(const std::string& name, int side, Noise noise, double goal) {
  return {concat(name, " size=", side, replicate),
          concat(name, " ", side),
          goal,
          {{full_size, gray8}, noise},
          exact};
}

Row resize(const std::string& filter) {
  return {concat("resize width=1920 filter=", filter), concat("resize-", filter, " 1920 1280"),
          0.95};
}

Row inspection(Size size, double goal) {
  // NPP's gray differs by a level, which the threshold magnifies.
  return {"inspection",
          "inspection",
          goal,
          {{size, rgb8}, Noise::specks},
          Tolerance{.levels = 2, .stray_share = 0.02}};
}

std::vector<Row> rows() {
  Row matrix{"color-matrix matrix=\"0.9,0.2,-0.1,4; 0.1,0.8,0.15,-6; -0.05,0.25,0.7,10\"",
             "color-matrix 0.9 0.2 -0.1 4 0.1 0.8 0.15 -6 -0.05 0.25 0.7 10", 1.2};
  matrix.label = "`color-matrix`";
  // Both sides read RGBA and write one channel. With real alpha ours would write four.
  Row gray{"gray", "gray", 0.95, {{full_size, rgb8}}};
  gray.route = DeviceRoute::rows;
  return {{"add image=noise", "add", 0.95, {{full_size, rgba8}}, exact},
          gray,
          matrix,
          blur(1),
          blur(3),
          blur(10),
          convolve(3),
          convolve(5),
          convolve(7),
          {concat("box size=31", replicate), "box 31", 4},
          selection("dilate", 7, Noise::tailed, 10),
          selection("dilate", 31, Noise::tailed, 30),
          selection("median", 3, Noise::uniform, 3),
          selection("median", 5, Noise::uniform, 2),
          selection("median", 15, Noise::uniform, 10),
          {concat("bilateral size=9", replicate), "bilateral 9 25 3", 3, {{full_size, rgb8}}},
          resize("linear"),
          resize("area"),
          inspection({2592, 1944}, 6),
          inspection(full_size, 8)};
}

std::vector<Row> wider_rows() {
  constexpr double goal = 0.95;
  std::vector<Row> all;
  for (const Size size : {full_size, Size{1920, 1080}}) {
    const Size small{size.width * 2 / 5, size.height * 2 / 5};
    const Row area{concat("resize width=", small.width, " filter=area"),
                   concat("resize-area ", small.width, " ", small.height), goal};
    for (const Row& shallow : {blur(3), convolve(5), area}) {
      for (const auto& [depth, suffix] : {std::pair(Depth::u16, "-16"), {Depth::f32, "-float"}}) {
        Row& row = all.emplace_back(shallow);
        row.job.insert(row.job.find(' '), suffix);
        row.goal = goal;
        row.picture = {{size, rgba8.at_depth(depth)}};
      }
    }
    // NPP does not blend the picture's edge with the black beyond it.
    all.push_back({"rotate degrees=10 expand=false filter=linear",
                   "rotate 10",
                   goal,
                   {{size, rgb8}},
                   Tolerance{.levels = 2, .stray_share = 0.01}});
    all.push_back({"equalize", "equalize", goal, {{size, gray8}, Noise::tailed}});
    // NPP's rule is not OpenCV's, and finds other edges in 8% of these pixels.
    all.push_back({"canny",
                   "canny 50 150",
                   goal,
                   {{size, gray8}, Noise::tailed},
                   Tolerance{.stray_share = 0.1}});
  }
  return all;
}

}  // namespace

void print_npp_table(Report& report) { print_npp_rows(report, "Against NPP", rows(), 6); }

void print_wider_npp_table(Report& report) {
  print_npp_rows(report, "Against NPP: more depths, sizes and operations", wider_rows(), 3);
}

}  // namespace warplight
