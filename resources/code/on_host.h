// Runs `user::pixel` over a tile. It follows the user's code.
namespace warplight {

struct Neighbours {
  user::Pixel operator()(int dx, int dy) const {
    reach = user::max(reach, user::max(user::abs(dx), user::abs(dy)));
    return centre[user::clamp(dy, -radius, radius) * columns + user::clamp(dx, -radius, radius)];
  }

  const user::Pixel* centre;
  int columns;
  int radius;
  int& reach;
};

/// Returns how far the code asked to reach.
extern "C" __attribute__((visibility("default"))) int warplight_tile(const PixelTile* given) {
  const PixelTile tile = *given;
  const PixelSetting& setting = tile.setting;
  const auto* __restrict__ input = reinterpret_cast<const user::Pixel*>(tile.input);
  const auto* __restrict__ other = reinterpret_cast<const user::Pixel*>(tile.other);
  auto* __restrict__ output = reinterpret_cast<user::Pixel*>(tile.output);
  int reach = 0;
  for (int y = 0; y < tile.rows; ++y) {
    for (int x = 0; x < tile.columns; ++x) {
      const Neighbours in{input + y * tile.input_columns + x, tile.input_columns, setting.radius,
                          reach};
      const int place = y * tile.columns + x;
      output[place] =
          user::pixel(*in.centre, other[place], tile.left + x, tile.top + y, setting.width,
                      setting.height, setting.radius, in, setting.sliders);
    }
  }
  return reach;
}

}  // namespace warplight
