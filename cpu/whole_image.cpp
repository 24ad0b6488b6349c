#include "core/plan/instruction.h"
#include "cpu/cpu_backend.h"
#include "cpu/filters.h"
#include "cpu/parallel.h"

namespace warplight {
namespace {

std::optional<float> run_opencv(const HistogramMap& filter, const cv::Mat& from, cv::Mat& to) {
  if (filter.rule == HistogramMap::Rule::otsu) {
    return static_cast<float>(cv::threshold(from, to, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU));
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

}  // namespace

std::optional<float> run_whole_image_filter(const PassJob& job) {
  throw_if_stopped(job.stop);
  const Filter& filter = *filter_of(job.pass);
  // OpenCV has these for all of an 8-bit gray image, and runs them on all cores itself.
  if (job.pass.sees_whole_image() &&
      job.input.shape.format.as_data() == Format{Depth::u8, false, false} &&
      job.output.region() == job.input.shape.bounds()) {
    cv::Mat to = mat_of(job.output.rows);
    if (const auto* map = std::get_if<HistogramMap>(&filter))
      return run_opencv(*map, mat_of(job.input), to);
    if (const auto* canny = std::get_if<Canny>(&filter)) {
      cv::Canny(mat_of(job.input), to, canny->low, canny->high);
      return std::nullopt;
    }
  }
  return define_filter(filter, job.input, job.output, [&](Rect region, const auto& work) {
    for_each_band(strips_of(region, cpu_threads()), job.stop,
                  [&](std::size_t /*index*/, Rect strip) { work(strip); });
  });
}

}  // namespace warplight
