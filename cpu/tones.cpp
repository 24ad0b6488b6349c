#include "cpu/tones.h"

#include <mutex>

#include "cpu/parallel.h"

namespace warplight {

ToneCounts count_tones(const Rows& rows, const std::stop_token& stop) {
  ToneCounts total;
  std::mutex mutex;
  for_each_band(strips_of(rows.window, 64), stop, [&](std::size_t /*index*/, Rect band) {
    ToneCounts own;
    with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
      const Format format{depth_of<Sample>, rows.shape.format.colour, rows.shape.format.alpha};
      for (int y = band.y; y < band.bottom(); ++y) {
        const Sample* sample = rows.at<const Sample>(band.x, y);
        for (int left = band.width, channels = rows.channels; left > 0;
             --left, sample += channels) {
          ToneCounts::tally(load_samples(sample, channels), format,
                            [&](int slot) { ++own.counts[slot]; });
        }
      }
    });
    const std::lock_guard lock(mutex);
    for (int slot = 0; slot < ToneCounts::slot_count; ++slot)
      total.counts[slot] += own.counts[slot];
  });
  return total;
}

}  // namespace warplight
