#include "core/ops/raw/mosaic.h"

namespace warplight {
namespace {

/// Its loops run along rows and have no branches, so that they are vectorised.
template <class Kind>
struct HostTile : MosaicTile<Kind, 128, 64> {
  void load(float* light) const {
    const Rect all = this->area.grown(this->reach, this->reach);
    const Rect within = all.overlap(input.window);
    for (int y = all.y; y < all.bottom(); ++y) {
      float* row = light + this->index(all.x, y);
      const bool is_within = y >= within.y && y < within.bottom();
      const auto load_each = [&](int from, int to) {
        for (int x = from; x < to; ++x)
          row[x - all.x] = filter.balanced(filter.value_at(input, x, y), this->colour(x, y));
      };
      load_each(all.x, is_within ? within.x : all.right());
      if (!is_within) continue;
      const int loaded = load_runs(within.x, y, within.width, row + (within.x - all.x));
      load_each(within.x + loaded, all.right());
    }
  }

  template <class Visit>
  void each(int margin, Visit visit) const {
    const Rect all = this->area.grown(margin, margin);
    for (int y = all.y; y < all.bottom(); ++y) {
      const int first = this->index(all.x, y);
      WL_INDEPENDENT
      for (int n = 0; n < all.width; ++n) visit(first + n, all.x + n, y);
    }
  }

  template <class Visit>
  void each_of_a_phase(int margin, Visit visit) const {
    each(margin, [&](int i, int x, int y) { visit(std::array{i}, x, y); });
  }

  /// Doing the green places too is quicker than stepping over them.
  template <class Visit>
  void each_off_green(int margin, Visit visit) const {
    each(margin, [&](int i, int /*x*/, int /*y*/) { visit(i); });
  }

  template <class Colours>
  void give(Colours colours) const {
    constexpr int channels = std::is_same_v<Kind, WithoutFilters> ? 1 : 3;
    const Rect own = this->area;
    for (int y = own.y; y < own.bottom(); ++y) {
      float* to = output.at<float>(own.x, y);
      const int first = this->index(own.x, y);
      WL_INDEPENDENT
      for (int n = 0; n < own.width; ++n) {
        store_samples(to + std::ptrdiff_t{n} * channels, channels,
                      filter.finish(colours(first + n, own.x + n, y)));
      }
    }
  }

  /// As many as make whole runs. Returns how many that is.
  int load_runs(int x, int y, int count, float* to) const {
    constexpr int run = 4 * FilterPattern::side;
    std::array<float, run> blacks{};
    std::array<float, run> gains{};
    for (int n = 0; n < run; ++n) {
      blacks[n] = filter.black.channel(this->colour(x + n, y));
      gains[n] = filter.gains.channel(this->colour(x + n, y));
    }
    const auto* from = input.at<const std::uint16_t>(x, y);
    int done = 0;
    for (; done + run <= count; done += run) {
      for (int n = 0; n < run; ++n)
        to[done + n] = (static_cast<float>(from[done + n]) - blacks[n]) * gains[n];
    }
    return done;
  }

  DevelopMosaic filter;
  Rows input;
  Rows output;
};

template <class Kind>
WL_VECTORISED void develop_tile(HostTile<Kind> tile) {
  tile.filter.template run<Kind>(tile);
}

}  // namespace

void DevelopMosaic::define(const Rows& input, const Rows& output) const {
  with_method([&]<class Kind>() {
    constexpr Size size = HostTile<Kind>::size;
    std::vector<float> planes(HostTile<Kind>::floats);
    const Rect region = output.window;
    for (int y = region.y; y < region.bottom(); y += size.height) {
      for (int x = region.x; x < region.right(); x += size.width) {
        const Rect area = region.overlap({x, y, size.width, size.height});
        develop_tile<Kind>({{planes.data(), area, pattern, constants}, *this, input, output});
      }
    }
  });
}

}  // namespace warplight
