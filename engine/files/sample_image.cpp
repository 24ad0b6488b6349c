#include "engine/files/sample_image.h"

#include <cmath>
#include <future>

#include "cpu/cpu_backend.h"

namespace warplight {
namespace {

// Lengths are in picture heights, with x = 0 at the centre. Colours are sRGB levels, and the sun
// and its glow lie above 255.
constexpr float horizon = 0.63F;
constexpr float sun_x = 0.2F;
constexpr float sun_y = 0.405F;
constexpr int ridge_count = 5;

/// From 0 up to 1, the same for the same arguments.
float hash(int x, int y) {
  std::uint32_t bits =
      static_cast<std::uint32_t>(x) * 0x9E3779B1U ^ static_cast<std::uint32_t>(y) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return static_cast<float>(bits >> 8) / (1 << 24);
}

float smooth(float share) {
  share = clamp_to(share, 0, 1);
  return share * share * (3 - 2 * share);
}

float mix(float a, float b, float share) { return a + (b - a) * share; }

Pixel mix(Pixel a, Pixel b, float share) {
  return a.map(b, [=](float from, float to) { return mix(from, to, share); });
}

float noise(float x, float y) {
  const int column = static_cast<int>(x) - (x < 0 ? 1 : 0);
  const int row = static_cast<int>(y) - (y < 0 ? 1 : 0);
  const float across = smooth(x - static_cast<float>(column));
  const auto along = [&](int at) { return mix(hash(column, at), hash(column + 1, at), across); };
  return mix(along(row), along(row + 1), smooth(y - static_cast<float>(row)));
}

/// The skyline of each ridge, from the farthest to the nearest, which has fir trees.
using Skylines = std::array<float, ridge_count>;

Skylines skylines_at(float x) {
  Skylines tops{};
  for (int ridge = 0; ridge < ridge_count; ++ridge) {
    const auto depth = static_cast<float>(ridge);
    float height = 0;
    float frequency = 2.6F;
    float weight = 0.5F;
    for (int octave = 0; octave < 9; ++octave, frequency *= 2.1F, weight *= 0.47F) {
      height += weight * (1 - std::abs(2 * noise(x * frequency + 7.3F * depth, 11 * depth) - 1));
    }
    const float valley = 0.55F + 0.75F * smooth(std::abs(x - sun_x) * 1.3F);
    tops[ridge] = horizon - (0.31F - 0.062F * depth) * height * valley;
  }
  const float trees = x * 130;
  const float spire = 1 - 2 * std::abs(trees - std::floor(trees) - 0.5F);
  tops.back() -= 0.022F * spire * (0.3F + hash(static_cast<int>(std::floor(trees)), 3));
  return tops;
}

Pixel sky(float x, float y, float pixel) {
  const Pixel high = mix({16, 28, 74}, {112, 76, 148}, smooth(y / 0.34F));
  Pixel colour = mix(high, mix({240, 112, 104}, {255, 196, 112}, smooth((y - 0.33F) / 0.2F)),
                     smooth((y - 0.14F) / 0.3F));
  const float streaks = 0.65F * noise(3 * x + 4 * y, 26 * y) + 0.35F * noise(11 * x, 90 * y);
  colour =
      mix(colour, {255, 158, 132}, 0.55F * smooth((streaks - 0.52F) * 3.5F) * smooth(y * 3.2F));

  constexpr float cells = 90;
  const auto column = static_cast<int>((x + 64) * cells);
  const auto row = static_cast<int>(y * cells);
  if (y < 0.22F && hash(column, row) > 0.93F) {
    const float dx =
        (x + 64) * cells - static_cast<float>(column) - mix(0.2F, 0.8F, hash(row, column));
    const float dy = y * cells - static_cast<float>(row) - 0.5F;
    const float glint = smooth(1 - std::sqrt(dx * dx + dy * dy) * 9) * (1 - y / 0.22F);
    colour = mix(colour, {255, 255, 255}, glint);
  }
  const float distance = std::sqrt((x - sun_x) * (x - sun_x) + (y - sun_y) * (y - sun_y));
  // The clouds near the sun are lit from behind, and show only once the highlights are brought
  // back.
  colour = mix(colour, {330, 268, 168}, (0.62F + 0.6F * streaks) / (1 + 90 * distance * distance));
  return mix(colour, {520, 450, 330}, smooth((0.042F - distance) / (pixel + 0.002F)));
}

Pixel land_and_sky(float x, float y, const Skylines& tops, float pixel) {
  const auto cover = [&](int ridge) { return clamp_to((y - tops[ridge]) / pixel + 0.5F, 0, 1); };
  int first = ridge_count - 1;
  while (first >= 0 && cover(first) < 1) --first;
  Pixel colour = first < 0 ? sky(x, y, pixel) : Pixel{};
  for (int ridge = std::max(first, 0); ridge < ridge_count; ++ridge) {
    if (cover(ridge) == 0) continue;
    const float near = static_cast<float>(ridge) / (ridge_count - 1);
    const float below = y - tops[ridge];
    const float grain = noise(90 * x + 500 * below * (noise(14 * x, 9 * near) - 0.5F), 70 * y);
    Pixel rock = mix({150, 88, 128}, {12, 18, 38}, std::sqrt(near));
    rock = mix(rock, {236, 132, 116}, (1 - near) * 0.45F / (1 + 14 * (x - sun_x) * (x - sun_x)));
    rock = mix(rock, {10, 12, 40}, 0.16F * grain);
    rock = mix(rock, {190, 122, 146}, smooth(below * 7) * 0.55F * (1 - 0.8F * near));
    colour = mix(colour, rock, cover(ridge));
  }
  return colour;
}

Pixel scene(float x, float y, const Skylines& tops, float pixel) {
  if (y < horizon) return land_and_sky(x, y, tops, pixel);
  const float below = y - horizon;
  const float distance = 1 / (below + 0.05F);
  const float ripple = noise(5 * x * distance, 26 * distance) - 0.5F;
  const Pixel mirrored =
      land_and_sky(x + 0.1F * below * ripple, std::max(horizon - below * (1 + 0.16F * ripple), 0.F),
                   tops, pixel);
  // Water dims what it mirrors and keeps its colour, and the steeper the view the more of its own
  // shows.
  const float dimmed = 0.92F - 0.75F * below - 0.16F * ripple;
  const Pixel water = mirrored.map(
      Pixel{2, 18, 34}, [=](float sky, float own) { return sky * dimmed + own * 2 * below; });
  const float off_path = (x - sun_x) / (0.02F + 0.2F * below);
  const float glitter = smooth((noise(34 * x * distance, 130 * distance) - 0.62F) * 4) /
                        (1 + off_path * off_path * off_path * off_path);
  return mix(water, {380, 290, 160}, 0.7F * glitter * smooth(below * 9 - 0.4F));
}

}  // namespace

void draw_sample(const Rows& rows) {
  const Size size = rows.shape.size;
  const float pixel = 1.F / static_cast<float>(std::max(size.height, size.width / 8));
  const auto x_of = [&](int column) {
    return (static_cast<float>(column) - static_cast<float>(size.width - 1) / 2) * pixel;
  };
  std::vector<Skylines> skylines(size.width);
  for (int x = 0; x < size.width; ++x) skylines[x] = skylines_at(x_of(x));

  const float per_level = rows.shape.format.from_levels(1);
  const int threads = cpu_threads();
  const auto draw_rows = [&](int first) {
    for (int y = first; y < size.height; y += threads) {
      const float down = (static_cast<float>(y) + 0.5F) / static_cast<float>(size.height);
      for (int x = 0; x < size.width; ++x) {
        const float grain = 7 * (hash(x, y) - 0.5F);
        const Pixel colour = scene(x_of(x), down, skylines[x], pixel);
        store_pixel(rows, x, y,
                    colour.map([=](float v) { return std::max(v + grain, 0.F) * per_level; }));
      }
    }
  };
  std::vector<std::future<void>> work(threads);
  for (int i = 0; i < threads; ++i) work[i] = std::async(std::launch::async, draw_rows, i);
  for (std::future<void>& part : work) part.get();
}

}  // namespace warplight
