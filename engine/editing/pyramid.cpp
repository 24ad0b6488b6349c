#include "engine/editing/pyramid.h"

#include "cpu/parallel.h"
#include "engine/raw/binning.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

template <class Sample, int channels>
void halve_row(const Rows& from, const Rows& to, int y) {
  const auto* upper = from.at<const Sample>(0, 2 * y);
  const auto* lower = from.at<const Sample>(0, std::min(2 * y + 1, from.window.height - 1));
  auto* out = to.at<Sample>(0, y);
  const auto load = [](const Sample* row, std::ptrdiff_t x) {
    const Pixel pixel = load_samples(row + x * channels, channels);
    return channels == 4 ? premultiplied(pixel) : pixel;
  };
  const int last = from.window.width - 1;
  for (int left = 0; left <= last; left += 2, out += channels) {
    const int right = std::min(left + 1, last);
    const auto mean = [&](Pixel sum, const Sample* row) {
      constexpr auto quarter = [](float total, float value) { return total + value / 4; };
      for (const Pixel pixel : {load(row, left), load(row, right)}) {
        sum = sum.map(pixel, quarter);
        sum.a = quarter(sum.a, pixel.a);
      }
      return sum;
    };
    const Pixel sum = mean(mean({}, upper), lower);
    store_samples(out, channels, channels == 4 ? unpremultiplied(sum) : sum);
  }
}

Image halved(const Image& image, const std::stop_token& stop) {
  const auto [size, format] = image.shape();
  Image half({{divide_up(size.width, 2), divide_up(size.height, 2)}, format});
  const auto halve = with_sample_type(format.depth, [channels = format.channels()]<class Sample>() {
    return channels == 1   ? halve_row<Sample, 1>
           : channels == 3 ? halve_row<Sample, 3>
                           : halve_row<Sample, 4>;
  });
  for_each_band(strips_of(half.shape().bounds(), 64), stop, [&](std::size_t /*index*/, Rect band) {
    for (int y = band.y; y < band.bottom(); ++y) halve(image.rows(), half.rows(), y);
  });
  return half;
}

Image part_of(const Image& image, Rect part) {
  if (part == image.shape().bounds()) return image;
  Image copy({part.size(), image.shape().format});
  Rows rows = packed_rows(image.shape(), part);
  rows.data = copy.rows().data;
  copy_rows(image.rows(), rows);
  return copy;
}

std::vector<Image> halvings_of(const Image& image, const std::stop_token& stop) {
  std::vector<Image> levels{image};
  while (levels.back().shape().size.area() > 1) levels.push_back(halved(levels.back(), stop));
  return levels;
}

}  // namespace

Pyramid::Pyramid(const Image& image, const std::stop_token& stop)
    : Pyramid(halvings_of(image, stop)) {}

Pyramid::Pyramid(std::vector<Image> levels)
    : size_(levels.front().shape().size),
      most_halvings_(static_cast<int>(levels.size()) - 1),
      levels_(std::move(levels)) {}

int Pyramid::halvings_for(double zoom) const {
  return zoom >= 1 ? 0 : std::min(std::ilogb(1 / zoom), most_halvings());
}

PyramidTile Pyramid::tile(Rect part, int halvings) const {
  part = part.clamped(Rect::of(size()));
  const int block = 1 << halvings;
  const Rect window = Rect::between(part.x / block, part.y / block, divide_up(part.right(), block),
                                    divide_up(part.bottom(), block));
  return {part_of(levels_.at(halvings), window),
          halvings,
          {window.x * block, window.y * block, window.width * block, window.height * block}};
}

Image reduced_by(Image image, int halvings, const std::stop_token& stop) {
  const auto [width, height] = picture_shape(image).size;
  if (image.shape().format.is_raw() && halvings > 0)
    return binned(image, {divide_up(width, 1 << halvings), divide_up(height, 1 << halvings)});
  const std::shared_ptr<const Metadata> metadata = image.metadata;
  for (int i = 0; i < halvings; ++i) image = halved(image, stop);
  image.metadata = metadata;
  return image;
}

Image reduced_towards(const Image& image, int side, const std::stop_token& stop) {
  const auto [width, height] = picture_shape(image).size;
  int halvings = 0;
  while (divide_up(std::max(width, height), 1 << halvings) >= 2 * side) ++halvings;
  return reduced_by(image, halvings, stop);
}

}  // namespace warplight
