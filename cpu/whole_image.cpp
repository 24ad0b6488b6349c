#include <atomic>

#include "core/plan/instruction.h"
#include "cpu/cpu_backend.h"
#include "cpu/filters.h"
#include "cpu/parallel.h"

namespace warplight {
namespace {

void on_all_cores(const PassJob& job, Rect region, const std::function<void(Rect)>& work) {
  for_each_band(strips_of(region, cpu_threads()), job.stop,
                [&](std::size_t /*index*/, Rect strip) { work(strip); });
}

std::optional<float> run_opencv(const HistogramMap& filter, const cv::Mat& from, cv::Mat& to) {
  if (filter.finds_level()) {
    const int rule =
        filter.rule == HistogramMap::Rule::otsu ? cv::THRESH_OTSU : cv::THRESH_TRIANGLE;
    return static_cast<float>(
        cv::threshold(from, to, 0, filter.type.white, static_cast<int>(filter.type.kind) | rule));
  }
  if (filter.rule == HistogramMap::Rule::equalize) {
    cv::equalizeHist(from, to);
  } else {
    // The clip limit from which OpenCV arrives at this cap. One that caps nothing is 0.
    const auto area = static_cast<double>(filter.tile.area());
    const double clip = filter.cap < area ? (filter.cap + 0.5) * HistogramMap::bins / area : 0;
    cv::createCLAHE(clip, {filter.tiles, filter.tiles})->apply(from, to);
  }
  return std::nullopt;
}

/// OpenCV's loops on all cores. They have no rule for samples that are not finite, and no alpha.
bool run_opencv(Normalize filter, const PassJob& job) {
  if (filter.task != Task::all || job.input.shape.format.alpha) return false;
  const auto over_strips = [&](Rect region, const auto& work) { on_all_cores(job, region, work); };
  std::atomic<bool> is_ordinary = true;
  Counts counts(Normalize::layout.size);
  merge_strips(job.input.shape.bounds(), Normalize::layout, counts.data(), over_strips,
               [&](Rect strip, Counts& own) {
                 if (!is_within(job.input.part(strip), any_finite)) is_ordinary = false;
                 double least = 0;
                 double greatest = 0;
                 cv::minMaxIdx(mat_within(job.input, strip).reshape(1), &least, &greatest);
                 const Extremes found{static_cast<float>(least), static_cast<float>(greatest)};
                 std::ranges::copy(found.as_counts(), own.begin());
               });
  if (!is_ordinary) return false;
  filter.settle(counts.data());
  over_strips(job.output.region(), [&](Rect strip) {
    mat_within(job.input, strip)
        .convertTo(mat_of(job.output.rows.part(strip)), -1, filter.scale, filter.shift);
  });
  return true;
}

}  // namespace

std::optional<Finding> run_whole_image_filter(const PassJob& job) {
  throw_if_stopped(job.stop);
  const Filter& filter = *filter_of(job.pass);
  // OpenCV has these for all of an 8-bit gray image, and runs them on all cores itself.
  if (job.pass.sees_whole_image() &&
      job.input.shape.format.as_data() == Format{Depth::u8, false, false} &&
      job.output.region() == job.input.shape.bounds()) {
    cv::Mat to = mat_of(job.output.rows);
    if (const auto* map = std::get_if<HistogramMap>(&filter)) {
      const std::optional<float> level = run_opencv(*map, mat_of(job.input), to);
      return level ? std::optional(finding_of(job.pass.stages.front().step, *level)) : std::nullopt;
    }
    if (const auto* canny = std::get_if<Canny>(&filter)) {
      cv::Canny(mat_of(job.input), to, canny->low, canny->high);
      return std::nullopt;
    }
  }
  if (const auto* normalize = std::get_if<Normalize>(&filter);
      normalize != nullptr && run_opencv(*normalize, job))
    return std::nullopt;
  return define_filter(job, job.output.region(),
                       [&](Rect region, const auto& work) { on_all_cores(job, region, work); });
}

}  // namespace warplight
