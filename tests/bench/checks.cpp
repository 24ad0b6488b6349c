#include "bench/checks.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>

#include <cstring>

#include "cpu/cpu_backend.h"
#include "engine/comparison/allowance.h"
#include "engine/run/backends.h"
#include "engine/run/workspace.h"

namespace warplight {
namespace {

struct Errors {
  void add(const Errors& other) {
    pixels += other.pixels;
    strays += other.strays;
    sum += other.sum;
    if (other.strays > 0)
      stray_rows = {std::min(stray_rows[0], other.stray_rows[0]),
                    std::max(stray_rows[1], other.stray_rows[1])};
    if (other.worst > worst)
      std::tie(worst, worst_sample) = std::tie(other.worst, other.worst_sample);
  }

  void judge(const Tolerance& tolerance) const {
    if (static_cast<double>(strays) <=
        std::ceil(tolerance.stray_share * static_cast<double>(pixels)))
      return;
    throw Error(concat(strays, " of ", pixels, " pixels, in rows ", stray_rows[0], " to ",
                       stray_rows[1],
                       ", are too far off; the mean signed error of a pixel's worst "
                       "channel is ",
                       figure_text(sum / static_cast<double>(pixels)), "; ", worst_sample));
  }

  std::int64_t pixels = 0;
  std::int64_t strays = 0;
  std::array<int, 2> stray_rows = {std::numeric_limits<int>::max(), 0};
  double sum = 0;
  float worst = 0;
  std::string worst_sample;
};

template <class Sample>
Errors errors_in_row(const Rows& result, const Rows& truth, int y, float bound) {
  Errors errors{.pixels = truth.window.width, .stray_rows = {y, y}, .worst_sample = {}};
  const auto* got = result.at<const Sample>(truth.window.x, y);
  const auto* wanted = truth.at<const Sample>(truth.window.x, y);
  if (result.channels == truth.channels && std::memcmp(got, wanted, truth.row_bytes()) == 0) {
    return errors;
  }
  const int channels = std::min(result.channels, truth.channels);
  for (int x = truth.window.x; x < truth.window.right(); ++x) {
    float largest = 0;
    for (int c = 0; c < channels; ++c) {
      float error = static_cast<float>(got[c]) - static_cast<float>(wanted[c]);
      if (std::isnan(error)) error = std::numeric_limits<float>::max();
      if (std::abs(error) > std::abs(largest)) largest = error;
      if (std::abs(error) <= std::max(bound, errors.worst)) continue;
      errors.worst = std::abs(error);
      errors.worst_sample =
          concat("at ", x, ",", y, " channel ", c, " is ", got[c], " and should be ", wanted[c]);
    }
    errors.sum += largest;
    errors.strays += std::abs(largest) > bound ? 1 : 0;
    got += result.channels;
    wanted += truth.channels;
  }
  return errors;
}

Errors errors_in(const Rows& result, const Rows& truth, const Tolerance& tolerance) {
  const Depth depth = truth.shape.format.depth;
  const auto bound = static_cast<float>(tolerance.bound(depth));
  std::vector<Errors> rows(truth.window.height);
  with_sample_type(depth, [&]<class Sample>() {
    tbb::parallel_for(0, truth.window.height, [&](int i) {
      rows[i] = errors_in_row<Sample>(result, truth, truth.window.y + i, bound);
    });
  });
  Errors errors;
  for (const Errors& row : rows) errors.add(row);
  return errors;
}

void render(BackendKind kind, const Work& work, const Rows& output) {
  Workspace workspace(make_backend(kind), Workspace::Keep::nothing);
  workspace.set_source(work.input);
  workspace.render(work.plan, Target::host(output));
}

std::vector<Rect> spots_of(const Plan& plan) {
  constexpr std::int64_t window_pixels_per_column = 16384;
  const Size whole = plan.output().size;
  const Rect window = plan.needs({whole.width / 2, whole.height / 2, 1, 1});
  const auto rows =
      std::clamp<std::int64_t>(window_pixels_per_column / window.size().area(), 1, 16);
  const Size spot{std::min(40, whole.width), std::min(static_cast<int>(rows), whole.height)};
  const auto at = [&](int across, int down) {
    return Rect{(whole.width - spot.width) * across / 2, (whole.height - spot.height) * down / 2,
                spot.width, spot.height};
  };
  return {at(0, 0), at(2, 0), at(1, 1), at(0, 2), at(2, 2)};
}

}  // namespace

Fetch fetch_from(const Image& image) {
  return [image](Rect region) {
    return OwnedRows{image.rows().part(region), image.owned().buffer};
  };
}

Tolerance tolerance_of(const Chain& chain, BackendKind kind) {
  Tolerance sum{.floats_only = true};
  for (const Step& step : chain) {
    const Tolerance own = tolerance_of(step, kind);
    sum = {sum.levels + own.levels, sum.deep + own.deep, sum.stray_share + own.stray_share,
           sum.floats_only && (own.floats_only || own.deep == 0)};
  }
  return sum;
}

void check_rows(const Rows& result, const Rows& truth, const Tolerance& tolerance) {
  errors_in(result, truth, tolerance).judge(tolerance);
}

void check_spots(const Fetch& result, const Work& work, const Tolerance& tolerance) {
  std::vector<OwnedRows> truths;
  for (const Rect spot : spots_of(work.plan)) {
    OwnedRows& truth = truths.emplace_back(OwnedRows{packed_rows(work.plan.output(), spot), {}});
    truth.buffer = allocate_host_memory(truth.rows.bytes());
    truth.rows.data = truth.buffer.get();
  }
  tbb::parallel_for_each(
      truths, [&](const OwnedRows& truth) { render(BackendKind::reference, work, truth.rows); });
  Errors errors;
  for (const OwnedRows& truth : truths) {
    errors.add(errors_in(result(truth.rows.window).rows, truth.rows, tolerance));
  }
  errors.judge(tolerance);
}

Image reference_result(const Work& work) {
  Image result(work.plan.output());
  const bool whole = std::ranges::any_of(work.plan.passes, &Pass::sees_whole_image);
  tbb::parallel_for_each(
      strips_of(result.shape().bounds(), whole ? 1 : 4 * cpu_threads()),
      [&](Rect strip) { render(BackendKind::reference, work, result.rows().part(strip)); });
  return result;
}

Image cpu_result(const Work& work) {
  Image result(work.plan.output());
  render(BackendKind::cpu, work, result.rows());
  return result;
}

}  // namespace warplight
