#pragma once

// What Warplight hands to a compiled `code` step. This file is also the start of the text that is
// compiled, so it includes nothing.
namespace warplight {

constexpr int most_sliders = 32;

struct PixelSetting {
  int width;
  int height;
  int radius;
  float sliders[most_sliders];
};

/// On the host: a rectangle of float RGBA pixels, with 1 for full scale.
struct PixelTile {
  const float* input;  ///< Its first pixel. A halo of the radius lies round it.
  int input_columns;   ///< From one row to the next.
  const float* other;
  float* output;
  int left;
  int top;
  int columns;
  int rows;
  PixelSetting setting;
};

/// A window of an image in a device's memory.
struct PixelRows {
  char* data;
  long long pitch;
  int left;
  int top;
  int right;
  int bottom;
};

/// On a device: the one argument of the kernel.
struct PixelCall {
  PixelRows input;
  PixelRows other;
  PixelRows output;
  unsigned long long surface;  ///< It stands for the output's data, if it is a texture.
  int first_column;            ///< Of the first tile.
  int tiles_across;
  int border;  ///< A `Border`.
  PixelSetting setting;
};

constexpr int pixel_block_threads = 256;
/// Without neighbours, a thread takes a run of pixels from each of a few rows.
constexpr int run_threads_across = 32;
constexpr int run_rows = 2;
/// With them, a block takes a tile of this size.
constexpr int neighbour_tile_width = 32;
constexpr int neighbour_tile_height = 16;

}  // namespace warplight
