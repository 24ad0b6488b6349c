#include "cpu/filters.h"

// As OpenCV's own warps do, these work out a block's places and hand them to its remap. The places
// are the definition's, whatever the version of OpenCV.
namespace warplight {
namespace {

/// Whole pixels from the window's corner, and an index of the two fractions.
template <class Map>
WL_VECTORISED void find_places(Warp<Map> filter, Rect window, int left, int y, int count,
                               std::int16_t* __restrict wholes,
                               std::uint16_t* __restrict fractions) {
  constexpr int bits = WarpPlace::fraction_bits;
  constexpr int furthest = 32000;
  for (int i = 0; i < count; ++i, wholes += 2) {
    const WarpPlace place = filter.place(left + i, y);
    wholes[0] =
        static_cast<std::int16_t>(std::clamp((place.x >> bits) - window.x, -furthest, furthest));
    wholes[1] =
        static_cast<std::int16_t>(std::clamp((place.y >> bits) - window.y, -furthest, furthest));
    fractions[i] = (place.y & (WarpPlace::one - 1)) << bits | (place.x & (WarpPlace::one - 1));
  }
}

template <class Map>
bool opencv_can_run(const Warp<Map>& filter, const PassJob& job) {
  // Its places are 16 bits, so it cannot reflect those that lie far away.
  constexpr int longest_side = 30000;
  constexpr float largest_sample = 1e6;
  const Rect window = job.input.window;
  const bool is_opaque =
      !filter.by_alpha ||
      ((filter.border != Border::zero || filter.fill.a > 0) && is_opaque_in_parallel(job.input));
  return std::max(window.width, window.height) <= longest_side &&
         (filter.border == Border::zero || filter.border == Border::replicate) && is_opaque &&
         is_within(job.input, largest_sample);
}

template <class Map>
void run_warp(const Warp<Map>& filter, const PassJob& job) {
  if (!opencv_can_run(filter, job)) return define_in_strips(job);
  constexpr std::array<int, 3> rules = {cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC};
  static constexpr Size block{256, 32};
  const Pixel fill = filter.fill;
  for_each_strip(job, 1, [&](Rect strip) {
    cv::Mat wholes(block.height, block.width, CV_16SC2);
    cv::Mat fractions(block.height, block.width, CV_16UC1);
    for (int y = strip.y; y < strip.bottom(); y += block.height) {
      for (int x = strip.x; x < strip.right(); x += block.width) {
        const Rect part = strip.overlap({x, y, block.width, block.height});
        for (int row = 0; row < part.height; ++row)
          find_places(filter, job.input.window, x, y + row, part.width,
                      wholes.ptr<std::int16_t>(row), fractions.ptr<std::uint16_t>(row));
        const cv::Rect used = place_in(part, part);
        cv::remap(mat_of(job.input), mat_of(job.output.rows.part(part)), wholes(used),
                  filter.filter == ResizeFilter::nearest ? cv::Mat() : fractions(used),
                  rules.at(static_cast<std::size_t>(filter.filter)), cv_border(filter.border),
                  {fill.r, fill.g, fill.b, fill.a});
      }
    }
  });
}

/// The definition, for opaque colours of which it reads none past the edge.
WL_VECTORISED void correct_within(Lens filter, const Rows& input, const Rows& output) {
  filter.by_alpha = false;
  const auto* corner = reinterpret_cast<const float*>(input.data);
  const std::ptrdiff_t pitch = input.pitch / static_cast<std::ptrdiff_t>(sizeof(float));
  const auto source = [=, window = input.window](int x, int y) {
    return load_samples(corner + (y - window.y) * pitch + std::ptrdiff_t{3} * (x - window.x), 3);
  };
  for_each_pixel(output.window, [&](int x, int y) {
    store_samples(output.at<float>(x, y), 3, filter.at(source, x, y));
  });
}

}  // namespace

void run_filter(const Lens& filter, const PassJob& job) {
  static constexpr Size block{128, 32};
  for_each_strip(job, 1, [&](Rect strip) {
    for (int y = strip.y; y < strip.bottom(); y += block.height) {
      for (int x = strip.x; x < strip.right(); x += block.width) {
        const Rect part = strip.overlap({x, y, block.width, block.height});
        const Rect read = filter.needs(part);
        if (job.input.channels == 3 && read.overlap(job.input.window) == read) {
          correct_within(filter, job.input, job.output.rows.part(part));
        } else {
          define_filter(job, part);
        }
      }
    }
  });
}

void run_filter(const Warp<AffineMap>& filter, const PassJob& job) { run_warp(filter, job); }
void run_filter(const Warp<PerspectiveMap>& filter, const PassJob& job) { run_warp(filter, job); }
void run_filter(const Warp<LensMap>& filter, const PassJob& job) { run_warp(filter, job); }
void run_filter(const Remap& filter, const PassJob& job) {
  run_warp(beside(filter, job.others), job);
}

}  // namespace warplight
