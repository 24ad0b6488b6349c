#include "cpu/parallel.h"

#include <oneapi/tbb/parallel_for.h>

#include "core/error.h"

namespace warplight {

void for_each_band(const std::vector<Rect>& bands, const std::stop_token& stop,
                   const std::function<void(std::size_t, Rect)>& work) {
  tbb::parallel_for(std::size_t{0}, bands.size(), [&](std::size_t i) {
    if (!stop.stop_requested()) work(i, bands[i]);
  });
  throw_if_stopped(stop);
}

}  // namespace warplight
