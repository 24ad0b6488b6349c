#include "cpu/strips.h"

#include "cpu/cpu_backend.h"
#include "cpu/estimate.h"
#include "cpu/parallel.h"

namespace warplight {

void for_each_strip(const PassJob& job, int halo, const std::function<void(Rect)>& work) {
  constexpr std::int64_t cache_bytes = std::int64_t{512} << 10;
  constexpr std::int64_t rows_per_halo_row = 48;
  const Rect region = job.output.region();
  const auto bytes = static_cast<std::int64_t>(job.bytes_moved());
  const std::int64_t for_cache = divide_up(bytes, cache_bytes);
  const std::int64_t for_halo = region.height / std::max<std::int64_t>(rows_per_halo_row * halo, 1);
  std::int64_t count = std::min(for_cache, for_halo);
  if (halo > 0 || for_cache > 1) {
    count = round_up<std::int64_t>(std::max<std::int64_t>(count, 1), cpu_threads());
  }
  const double ns = pixel_ns(job.pass);
  for_each_band(strips_of(region, count), job.stop, [&](std::size_t /*index*/, Rect strip) {
    // By columns, because a separable filter then computes nothing twice.
    constexpr double piece_ns = 1e8;
    constexpr double narrowest = 32;
    const auto width = static_cast<int>(std::clamp<double>(
        piece_ns / (ns * strip.height + 1), std::min<double>(narrowest, strip.width), strip.width));
    for (int x = strip.x; x < strip.right() && !job.stop.stop_requested(); x += width) {
      work({x, strip.y, std::min(width, strip.right() - x), strip.height});
    }
  });
}

}  // namespace warplight
