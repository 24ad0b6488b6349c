#include "core/ops/measuring/components.h"

#include <numeric>

#include "core/plan/lowering.h"

namespace warplight {
namespace {

/// The columns from `first` up to but not including `end`.
struct Run {
  int first;
  int end;
};

std::vector<Run> runs_in(std::string_view row) {
  std::vector<Run> runs;
  for (std::size_t end = 0;;) {
    const std::size_t first = row.find_first_not_of('\0', end);
    if (first == std::string_view::npos) return runs;
    end = std::min(row.find('\0', first), row.size());
    runs.push_back({static_cast<int>(first), static_cast<int>(end)});
  }
}

/// A root is the first run of its blob.
class Forest {
 public:
  explicit Forest(std::size_t runs) : parents_(runs) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::uint32_t root(std::uint32_t run) {
    while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
    return run;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    a = root(a);
    b = root(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

/// `starts` numbers each row's first run. Runs touch if they come within `slack` of each other.
Forest joined(const std::vector<std::vector<Run>>& rows, const std::vector<std::uint32_t>& starts,
              int slack) {
  Forest forest(starts.back());
  for (std::size_t y = 1; y < rows.size(); ++y) {
    for (std::uint32_t i = 0, j = 0; i < rows[y - 1].size() && j < rows[y].size();) {
      const Run above = rows[y - 1][i];
      const Run own = rows[y][j];
      if (above.first < own.end + slack && own.first < above.end + slack)
        forest.join(starts[y - 1] + i, starts[y] + j);
      ++(above.end < own.end ? i : j);
    }
  }
  return forest;
}

}  // namespace

Operation Components::declare() {
  const auto area = [](std::string_view name, std::string_view help, std::string_view initial) {
    return Parameter{.name = name,
                     .help = help,
                     .kind = ParameterKind::integer,
                     .initial = initial,
                     .range = {0, 2e9},
                     .usual = {0, 1000},
                     .unit = "px²"};
  };
  return {.name = "components",
          .group = Group::measuring,
          .help = "Finds and counts blobs, and gives each one's area, box and centroid",
          .meaning =
              "Of gray, as OpenCV's connectedComponentsWithStats: a blob is a connected set of "
              "pixels that are not black. Each that is kept has a row, in the order in which their "
              "first pixels are read, and the background has none. With a mask it takes only the "
              "pixels where that is not black.",
          .parameters = {area("min-area", "Smaller blobs are dropped", "0"),
                         area("max-area", "Larger blobs are dropped", ""),
                         {.name = "connectivity",
                          .help = "With 8, pixels that touch only at a corner are joined too",
                          .kind = ParameterKind::choice,
                          .initial = "8",
                          .choices = {"8", "4"}},
                         {.name = "output",
                          .help = "The picture: the blobs that are kept in white, or each as its "
                                  "label in float",
                          .kind = ParameterKind::choice,
                          .initial = "mask",
                          .choices = {"mask", "labels"}}},
          .sees = Sees::data};
}

void Components::lower(const Step& step, Lowering& stages) {
  const std::uint32_t least = step.integer("min-area");
  const std::uint32_t most = step.has("max-area") ? step.integer("max-area") : ~0U;
  if (least > most) throw Error("min-area is above max-area, so no blob could be kept");
  const Format format{stages.format().depth, false};
  AsBinary::convert(stages);
  if (step.has("mask")) Min::with(AsBinary::mask_of(step, stages), stages);
  const bool labels = step.text("output") == "labels";
  stages.add(Components{{}, step.text("connectivity") == "8", labels, least, most, format.full()},
             labels ? format.at_depth(Depth::f32) : format);
}

Measurement Components::table_of(std::span<const Blob> blobs) const {
  Measurement table{{"label", "area", "x", "y", "width", "height", "centroid_x", "centroid_y"}};
  double label = 0;
  for (const Blob& blob : blobs) {
    if (!keeps(blob.area)) continue;
    const double area = blob.area;
    const double x = ~blob.edges[0];
    const double y = ~blob.edges[1];
    table.cells.insert(
        table.cells.end(),
        {++label, area, x, y, blob.edges[2] - x, blob.edges[3] - y,
         static_cast<double>(blob.sum_x) / area, static_cast<double>(blob.sum_y) / area});
  }
  return table;
}

std::vector<float> Components::shades_of(std::span<const Blob> blobs) const {
  constexpr std::uint32_t most_labels = 1 << 24;
  std::vector<float> shades(blobs.size());
  std::uint32_t label = 0;
  for (std::size_t i = 0; i < blobs.size(); ++i) {
    if (keeps(blobs[i].area)) shades[i] = paints_labels ? static_cast<float>(++label) : white;
  }
  if (label > most_labels) {
    throw Error(concat("components found ", label, " blobs, and a float can tell only ",
                       most_labels, " labels apart; give a min-area, or output=mask"));
  }
  return shades;
}

Measurement Components::define(const Rows& input, const Rows& output,
                               const OverStrips& over_strips) const {
  const Size size = input.shape.size;
  std::vector<std::vector<Run>> rows(size.height);
  over_strips(input.shape.bounds(), [&](Rect strip) {
    for (int y = strip.y; y < strip.bottom(); ++y)
      rows[y] = runs_in({input.at<const char>(0, y), input.row_bytes()});
  });
  std::vector<std::uint32_t> starts = {0};
  for (const std::vector<Run>& row : rows) starts.push_back(starts.back() + row.size());
  Forest forest = joined(rows, starts, joins_corners ? 1 : 0);

  std::vector<Blob> blobs;
  std::vector<std::uint32_t> owners;
  for (int y = 0; y < size.height; ++y) {
    for (const Run run : rows[y]) {
      const std::uint32_t root = forest.root(owners.size());
      if (root == owners.size()) blobs.emplace_back();
      owners.push_back(root == owners.size() ? blobs.size() - 1 : owners[root]);
      blobs[owners.back()].add(Blob::of_run(run.first, run.end, y));
    }
  }

  const std::vector<float> shades = shades_of(blobs);
  over_strips(output.window, [&](Rect strip) {
    with_sample_type(output.shape.format.depth, [&]<class Sample>() {
      for (int y = strip.y; y < strip.bottom(); ++y) {
        std::fill_n(output.at<Sample>(strip.x, y), strip.width, Sample{0});
        for (std::size_t i = 0; i < rows[y].size(); ++i) {
          const Rect part =
              strip.overlap(Rect::between(rows[y][i].first, y, rows[y][i].end, y + 1));
          if (part.width > 0)
            std::fill_n(output.at<Sample>(part.x, y), part.width,
                        static_cast<Sample>(shades[owners[starts[y] + i]]));
        }
      }
    });
  });
  return table_of(blobs);
}

}  // namespace warplight
