#include "cpu/filters.h"

namespace warplight {

void run_filter(const Demosaic& filter, const PassJob& job) {
  if (job.input.shape.format.depth == Depth::f32 ||
      std::min(filter.size.width, filter.size.height) < 3)
    return define_in_strips(job);
  // By where red lies.
  constexpr std::array codes = {cv::COLOR_BayerBG2RGB, cv::COLOR_BayerGB2RGB, cv::COLOR_BayerGR2RGB,
                                cv::COLOR_BayerRG2RGB};
  for_each_strip(job, 1, [&](Rect strip) {
    const Rect window = job.pass.needs(strip);
    const int red = 2 * ((filter.red_y + window.y) % 2) + (filter.red_x + window.x) % 2;
    cv::Mat colours;
    cv::cvtColor(mat_within(job.input, window), colours, codes.at(red));
    colours(place_in(window, strip)).copyTo(mat_of(job.output.rows.part(strip)));
  });
}

void run_filter(const DevelopMosaic& filter, const PassJob& job) {
  for_each_strip(job, 4,
                 [&](Rect strip) { filter.define(job.input, job.output.rows.part(strip)); });
}

void run_filter(const FromNv12& filter, const PassJob& job) {
  constexpr std::array codes = {cv::COLOR_YUV2RGB_NV12, cv::COLOR_YUV2BGR_NV12,
                                cv::COLOR_YUV2RGB_NV21, cv::COLOR_YUV2BGR_NV21};
  if (job.output.region() != job.output.rows.shape.bounds()) return define_in_strips(job);
  // It runs on all cores itself.
  cv::cvtColor(mat_of(job.input), mat_of(job.output.rows),
               codes.at((filter.v_first ? 2 : 0) + (filter.to_bgr ? 1 : 0)));
}

}  // namespace warplight
