#include "bench/device_timer.h"
#include "bench/tables.h"
#include "support/images.h"

namespace warplight {
namespace {

constexpr Runs brief{.least = 3, .most = 11, .budget_ms = 8};

struct Column {
  std::string heading;
  std::string chain;
  bool deep = true;  ///< Whether 16-bit and float images get it too.
};

struct Line {
  NoiseImage picture;
  DeviceRoute route = DeviceRoute::rows;
};

/// Alpha is noise, so that filters must really weight by it.
Line line_of(Format format, Noise noise = Noise::uniform, Size size = full_size) {
  return {{.shape = {size, format}, .noise = noise, .opaque = false}};
}

std::vector<Line> every_format(Noise noise = Noise::uniform) {
  std::vector<Line> lines;
  for (const Format format : {gray8, rgb8, rgba8, Format{Depth::u16, false}, Format{Depth::u16},
                              Format{Depth::f32, false}, Format{Depth::f32}}) {
    lines.push_back(line_of(format, noise));
  }
  return lines;
}

struct Sweep {
  std::string title;
  std::vector<Column> columns;
  std::vector<Line> lines = every_format();
};

/// `values` are parted by spaces, and each completes `start`. A star marks those for every depth.
Sweep sweep_of(const std::string& start, std::string_view values, Noise noise = Noise::uniform) {
  Sweep sweep{Report::code(start), {}, every_format(noise)};
  for (std::string_view value : split(values, ' ')) {
    const bool deep = value.ends_with('*');
    if (deep) value.remove_suffix(1);
    sweep.columns.push_back({std::string(value), concat(start, value), deep});
  }
  return sweep;
}

Sweep convolutions() {
  Sweep sweep{"`convolve`", {}};
  for (const Size size : std::initializer_list<Size>{{2, 2},
                                                     {3, 3},
                                                     {4, 4},
                                                     {5, 5},
                                                     {7, 7},
                                                     {8, 8},
                                                     {9, 9},
                                                     {11, 11},
                                                     {15, 15},
                                                     {31, 31},
                                                     {63, 63},
                                                     {9, 1},
                                                     {1, 9},
                                                     {7, 3},
                                                     {3, 7},
                                                     {63, 1},
                                                     {1, 63}}) {
    const bool deep = size.width == size.height && size.width % 4 == 3 && size.width <= 15;
    sweep.columns.push_back({to_text(size), uneven_convolution(size), deep});
  }
  return sweep;
}

/// A chain of each family, at neighbouring widths and into a surface.
Sweep layouts() {
  Sweep sweep{"Widths and targets",
              {{"gamma", "gamma value=2.2"},
               {"vignette", "vignette"},
               {"blur 3", "blur sigma=3"},
               {"box 31", "box size=31"},
               {"convolve 5", uneven_convolution({5, 5})},
               {"dilate 7", "dilate size=7"},
               {"median 3", "median size=3"},
               {"bilateral 9", "bilateral size=9"},
               {"area 0.32", "resize scale=0.32 filter=area"},
               {"inspection", "inspection"}},
              {}};
  for (const Format format : {gray8, rgb8}) {
    for (const int width : {5999, 6001, 6000}) {
      sweep.lines.push_back(line_of(format, Noise::specks, {width, full_size.height}));
    }
    sweep.lines.push_back({sweep.lines.back().picture, DeviceRoute::to_surface});
  }
  for (const Depth depth : {Depth::u16, Depth::f32}) {
    for (const DeviceRoute route : {DeviceRoute::rows, DeviceRoute::to_surface}) {
      sweep.lines.push_back({line_of({depth}).picture, route});
    }
  }
  return sweep;
}

std::vector<Sweep> sweeps() {
  Sweep whole = sweep_of("", "otsu equalize clahe canny");
  whole.title = "Whole image";
  whole.lines = {line_of(gray8)};
  return {sweep_of("blur sigma=", "0.3 0.5 0.8 1* 1.5 2 2.5 3* 4 5 7 10* 11 15 25* 50 100 250"),
          sweep_of("sharpen sigma=", "0.5 1* 2 3* 5 10* 25"),
          sweep_of("box size=", "2 3* 4 5 7 9 15 16 17 31* 33 63 65 127 255* 257 501 1001*"),
          sweep_of("adaptive-threshold size=", "3 11* 31 101* 255 1001"),
          sweep_of("adaptive-threshold method=gaussian size=", "3 11* 31 101"),
          convolutions(),
          sweep_of("dilate shape=ellipse size=", "3* 4 5 7* 9 11 15 17 21 31* 33 47 63* 65 127 255",
                   Noise::tailed),
          sweep_of("dilate shape=rect size=", "3* 4 5 7* 9 15 17 31* 33 63 65 101 127 255*",
                   Noise::tailed),
          sweep_of("median size=", "3* 5* 7* 9* 11 13 15 17 21 31 45 63"),
          sweep_of("bilateral size=", "3* 5 7 9* 11 13 15* 21 31"),
          sweep_of("resize filter=nearest scale=", "0.1 0.32* 0.5 0.9 1.5*"),
          sweep_of("resize filter=linear scale=", "0.1 0.32* 0.5 0.9 1.1 1.5*"),
          sweep_of("resize filter=cubic scale=", "0.1 0.32* 0.5 0.9 1.1 1.5*"),
          sweep_of("resize filter=lanczos scale=", "0.1 0.32* 0.5 0.9 1.1 1.5*"),
          sweep_of("resize filter=area scale=", "0.01 0.05 0.1* 0.25 0.32* 0.5 0.51 0.9* 1.5"),
          sweep_of("rotate degrees=", "10* 45 90* 180"),
          whole,
          layouts()};
}

void check_cheaply(const Fetch& result, const Work& work) {
  const Tolerance tolerance = tolerance_of(work.chain, BackendKind::cuda);
  if (std::ranges::none_of(work.plan.passes, &Pass::sees_whole_image)) {
    return check_spots(result, work, tolerance);
  }
  // `reference` would go over the whole image for each spot.
  const Image truth = cpu_result(work);
  check_rows(result(truth.shape().bounds()).rows, truth.rows(), tolerance);
}

void print_line(Report& report, DeviceTimer& timer, Pictures& pictures, const Sweep& sweep,
                const Line& line, const std::string& name) {
  const Shape& shape = line.picture.shape;
  const std::size_t pixel_bytes = shape.format.padded_channels() * sample_bytes(shape.format.depth);
  std::vector<std::string> cells = {
      name, figure_text(timer.copy_ms(2 * pixel_bytes * shape.size.area()))};
  for (const Column& column : sweep.columns) {
    std::string& cell = cells.emplace_back();
    if (!column.deep && shape.format.depth != Depth::u8) continue;
    cell = "wrong";
    report.attempt(concat(sweep.title, " ", column.heading, ", ", name), [&] {
      const Work work = pictures.work(column.chain, line.picture);
      const DeviceRun run = timer.time(work, line.route, brief);
      check_cheaply(run.result, work);
      cell = figure_text(run.timing.median_ms);
    });
  }
  Report::row(cells);
}

}  // namespace

void print_sweeps_table(Report& report) {
  DeviceTimer timer;
  Pictures pictures;
  for (const Sweep& sweep : sweeps()) {
    std::vector<std::string> columns = {"Image", "Copy"};
    for (const Column& column : sweep.columns) columns.push_back(column.heading);
    bool headed = false;
    for (const Line& line : sweep.lines) {
      const std::string name =
          concat(to_text(line.picture.shape),
                 line.route == DeviceRoute::to_surface ? ", to a surface" : "");
      if (!report.wants(concat(sweep.title, " ", name))) continue;
      if (!std::exchange(headed, true)) Report::heading(sweep.title + ", ms", columns, 1);
      print_line(report, timer, pictures, sweep, line, name);
    }
  }
}

}  // namespace warplight
