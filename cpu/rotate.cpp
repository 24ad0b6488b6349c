#include "cpu/filters.h"

// OpenCV's warps round positions to 1/32 of a pixel, which is several levels on fine detail, so a
// free rotation runs its definition, with the layout and the filter made constants.
namespace warplight {
namespace {

/// A source for pixels whose taps all lie inside the image.
template <class Sample, int Channels>
struct Interior {
  Pixel operator()(int x, int y) const {
    const std::byte* row = rows.data + (y - rows.window.y) * rows.pitch;
    return load_samples(
        reinterpret_cast<const Sample*>(row) + std::ptrdiff_t{x - rows.window.x} * Channels,
        Channels);
  }

  Rows rows;
};

/// Gives the columns from `x` on for as long as they are interior, and returns the next.
template <class Sample, int Channels, ResizeFilter Filter>
WL_VECTORISED int rotate_interior(Rotate rotate, const Rows& input, const Rows& output, int x,
                                  int y) {
  constexpr int reach = Taps::most_weights / 2;
  const Size size = input.shape.size;
  const Interior<Sample, Channels> source{input};
  rotate.filter = Filter;
  rotate.by_alpha = Channels == 4;
  auto* out = output.at<Sample>(x, y);
  for (const int end = output.window.right(); x < end; ++x, out += Channels) {
    const int across = Rotate::whole_of(rotate.source_x(x, y));
    const int down = Rotate::whole_of(rotate.source_y(x, y));
    if (across < reach || across >= size.width - reach || down < reach ||
        down >= size.height - reach)
      break;
    const Pixel pixel = rotate.at(source, x, y);
    for (int c = 0; c < Channels; ++c) out[c] = to_sample<Sample>(pixel.channel(c));
  }
  return x;
}

using RotateInterior = int (*)(Rotate, const Rows&, const Rows&, int, int);

template <class Sample, int Channels>
RotateInterior interior_for(ResizeFilter filter) {
  using enum ResizeFilter;
  if (filter == nearest) return rotate_interior<Sample, Channels, nearest>;
  if (filter == linear) return rotate_interior<Sample, Channels, linear>;
  if (filter == cubic) return rotate_interior<Sample, Channels, cubic>;
  return rotate_interior<Sample, Channels, lanczos>;
}

bool misses_image(const Rotate& rotate, Size size, int x, int y) {
  constexpr int reach = Taps::most_weights / 2 + 1;
  const int across = Rotate::whole_of(rotate.source_x(x, y));
  const int down = Rotate::whole_of(rotate.source_y(x, y));
  return across < -reach || across > size.width + reach || down < -reach ||
         down > size.height + reach;
}

}  // namespace

void run_filter(const Rotate& filter, const PassJob& job) {
  const RotateInterior interior = with_layout(job.input, [&]<class Sample, int Channels>() {
    return interior_for<Sample, Channels>(filter.filter);
  });
  const BorderedRows source{job.input, Rotate::border};
  for_each_strip(job, 1, [&](Rect strip) {
    const Rows output = job.output.rows.part(strip);
    for (int y = strip.y; y < strip.bottom(); ++y) {
      for (int x = strip.x; x < strip.right(); ++x) {
        if (misses_image(filter, job.input.shape.size, x, y)) {
          store_pixel(output, x, y, {});
        } else if (const int next = interior(filter, job.input, output, x, y); next > x) {
          x = next - 1;
        } else {
          store_pixel(output, x, y, filter.at(source, x, y));
        }
      }
    }
  });
}

}  // namespace warplight
