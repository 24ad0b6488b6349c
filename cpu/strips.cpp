#include "cpu/strips.h"

#include <cmath>

#include "cpu/cpu_backend.h"
#include "cpu/estimate.h"
#include "cpu/parallel.h"

namespace warplight {

std::vector<Rect> strips_for_threads(Rect region, const StripWork& work, int threads) {
  constexpr std::int64_t cache_bytes = std::int64_t{512} << 10;
  constexpr std::int64_t rows_per_halo_row = 48;
  constexpr std::int64_t least_rows_per_halo_row = 8;
  const std::int64_t for_cache = divide_up(static_cast<std::int64_t>(work.bytes), cache_bytes);
  const std::int64_t for_halo =
      region.height / std::max<std::int64_t>(rows_per_halo_row * work.halo, 1);
  std::int64_t down = std::max<std::int64_t>(std::min(for_cache, for_halo), 1);
  if (work.halo > 0 || for_cache > 1) down = round_up<std::int64_t>(down, threads);

  // Where the threads would make strips thin beside their halo, some share a strip by columns. A
  // separable filter computes nothing twice at such a cut, and any other has less halo in all.
  std::int64_t across = 1;
  for (std::int64_t factor = 2; factor <= down;) {
    const std::int64_t rows = region.height / down;
    if (rows >= least_rows_per_halo_row * work.halo || rows * factor >= region.width / across)
      break;
    if (down % factor == 0) {
      down /= factor;
      across *= factor;
    } else {
      ++factor;
    }
  }

  // OpenCV's scalar loop for the end of a row may round unlike its vector loop. With widths of
  // whole vectors, only the region's last pixels take it, wherever the cuts are.
  constexpr int vector_pixels = 32;
  constexpr double longest_ns = 1e8;
  std::vector<Rect> strips;
  for (const Rect band : strips_of(region, down)) {
    const double columns = std::min(static_cast<double>(band.width) / static_cast<double>(across),
                                    longest_ns / (work.pixel_ns * band.height + 1));
    const int width = round_up(static_cast<int>(std::ceil(columns)), vector_pixels);
    for (int x = band.x; x < band.right(); x += width)
      strips.push_back({x, band.y, std::min(width, band.right() - x), band.height});
  }
  return strips;
}

void for_each_strip(const PassJob& job, int halo, const std::function<void(Rect)>& work) {
  const StripWork kind{job.bytes_moved(), halo, pixel_ns(job.pass)};
  for_each_band(strips_for_threads(job.output.region(), kind, cpu_threads()), job.stop,
                [&](std::size_t /*index*/, Rect strip) { work(strip); });
}

}  // namespace warplight
