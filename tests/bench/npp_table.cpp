#include "bench/floor_cells.h"
#include "bench/npp_calls.h"
#include "bench/tables.h"
#include "core/plan/instruction.h"
#include "support/images.h"

namespace warplight {
namespace {

/// A row that is this close to a copy of its bytes has met its goal, whatever NPP takes.
constexpr double floor_margin = 1.1;

/// NPP truncates, and does so between its passes too.
constexpr Tolerance npp_arithmetic{.levels = 2, .deep = 1e-4};

struct Row {
  std::string chain;
  std::string job;  ///< As npp_peer takes it.
  double goal;
  /// Opaque, since NPP does not weight colour by alpha.
  NoiseImage picture = {{full_size, rgba8}};
  Tolerance npp_tolerance = npp_arithmetic;
  std::string label = Report::code(chain.substr(0, chain.find(" border=")));
  DeviceRoute route = DeviceRoute::from_packed;
};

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
          {.levels = 2, .stray_share = 0.02}};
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
                   {.levels = 2, .stray_share = 0.01}});
    all.push_back({"equalize", "equalize", goal, {{size, gray8}, Noise::tailed}});
    // NPP's rule is not OpenCV's, and finds other edges in 8% of these pixels.
    all.push_back(
        {"canny", "canny 50 150", goal, {{size, gray8}, Noise::tailed}, {.stray_share = 0.1}});
  }
  return all;
}

/// The same work with its RGB input as the device holds it.
Work padded(Work work) {
  const Image rgb = std::exchange(work.input, Image({work.input.shape().size, rgba8}));
  for_each_pixel(rgb.shape().bounds(), [&](int x, int y) {
    *std::copy_n(rgb.rows().at(x, y), 3, work.input.rows().at(x, y)) = std::byte{255};
  });
  return work;
}

Image truth_of(const Work& work) {
  const Filter* filter = filter_of(work.plan.passes.front());
  const bool selects = filter != nullptr && (std::holds_alternative<Median>(*filter) ||
                                             std::holds_alternative<Morphology>(*filter));
  if (!selects) return reference_result(work);
  // `reference` would take minutes over all of these, and `cpu` is exact on them.
  Image truth = cpu_result(work);
  check_spots(fetch_from(truth), work, exact);
  return truth;
}

/// Prints a row, and returns how many times as fast as NPP it is, if both were right.
std::optional<double> print_row(Report& report, DeviceTimer& timer, const Row& row,
                                const Work& work) {
  const Image truth = truth_of(work);
  FloorCells ours(report, timer, row.label, work, row.route, truth);
  std::optional<NppCall> npp;
  if (const std::string& program = report.options().npp_program; !program.empty()) {
    report.attempt(row.label, [&] {
      npp =
          fastest_right_call(program, row.job, row.route == DeviceRoute::rows ? padded(work) : work,
                             [&](const Rows& result) {
                               if (row.job.starts_with("bilateral"))
                                 return check_npp_bilateral(result, work);
                               check_rows(result, truth.rows(), row.npp_tolerance);
                             });
    });
  }
  std::optional<double> ratio;
  if (npp && ours.cuda_ms) ratio = npp->timing.median_ms / *ours.cuda_ms;
  std::string met = ratio ? "no" : "";
  if (ours.cuda_ms && *ours.cuda_ms <= floor_margin * ours.copy_ms) met = "by the copy";
  if (ratio >= row.goal) met = "yes";
  ours.cells.insert(ours.cells.end(),
                    {npp ? to_text(npp->timing) : "", ratio ? fixed_text(*ratio, 2) : "",
                     number_text(row.goal), met, npp ? npp->name : ""});
  Report::row(ours.cells);
  return ratio;
}

void print_rows(Report& report, const char* title, const std::vector<Row>& all, double mean_goal) {
  DeviceTimer timer;
  Pictures pictures;
  Report::heading(title,
                  FloorCells::columns({"NPP, ms", "× as fast", "Goal", "Met", "NPP's fastest"}), 2);
  std::vector<double> ratios;
  for (const Row& row : all) {
    if (!report.wants(row.label)) continue;
    report.attempt(row.label, [&] {
      if (const auto ratio = print_row(report, timer, row, pictures.work(row.chain, row.picture)))
        ratios.push_back(*ratio);
    });
  }
  if (ratios.empty()) return;
  std::ranges::sort(ratios);
  const std::size_t count = ratios.size();
  double log_sum = 0;
  for (const double ratio : ratios) log_sum += std::log(ratio);
  const double mean = std::exp(log_sum / static_cast<double>(count));
  const double median = (ratios[(count - 1) / 2] + ratios[count / 2]) / 2;
  const char* met = mean >= mean_goal ? "yes" : "no";
  Report::row({concat("**Geometric mean and median of ", count, "**"), "", "", "", "", "", "",
               concat("**", fixed_text(mean, 2), ", ", fixed_text(median, 2), "**"),
               number_text(mean_goal), count == all.size() ? met : "", ""});
}

}  // namespace

void print_npp_table(Report& report) { print_rows(report, "Against NPP", rows(), 6); }

void print_wider_npp_table(Report& report) {
  print_rows(report, "Against NPP: more depths, sizes and operations", wider_rows(), 3);
}

}  // namespace warplight
