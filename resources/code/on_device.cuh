// The kernel round `user::pixel`. It follows the user's code, and a namespace `variant` that says
// what the images are.
//
// Without neighbours it is bound by memory, so a thread moves whole vectors, and has two rows'
// loads in flight before it computes. With them, a block converts its tile to floats once, in
// shared memory, unless the radius is too large for that.
namespace warplight {

using user::Pixel;

template <class Sample>
constexpr float full_scale = sizeof(Sample) == 1   ? 255.F
                             : sizeof(Sample) == 2 ? 65535.F
                                                   : 1.F;
constexpr float full = full_scale<variant::Sample>;
/// A float this large holds a whole number in its low bits, which is cheaper than a conversion.
constexpr float bias = 8388608.F;

template <class Sample>
__forceinline__ float to_unit(Sample sample) {
  if constexpr (sizeof(Sample) == 4) {
    return sample * (1 / full);
  } else {
    return ::fmaf(__uint_as_float(__float_as_uint(bias) | sample), 1 / full, -bias * (1 / full));
  }
}

__forceinline__ variant::Sample to_sample(float value) {
  if constexpr (sizeof(variant::Sample) == 4) {
    return value;
  } else {
    return static_cast<variant::Sample>(__float_as_uint(__saturatef(value) * full + bias));
  }
}

constexpr int alignment_of(int bytes) { return (bytes & -bytes) < 16 ? bytes & -bytes : 16; }

template <int Bytes>
struct Word;
template <>
struct Word<1> {
  using Type = unsigned char;
};
template <>
struct Word<2> {
  using Type = unsigned short;
};
template <>
struct Word<4> {
  using Type = unsigned;
};
template <>
struct Word<8> {
  using Type = uint2;
};
template <>
struct Word<16> {
  using Type = uint4;
};

/// Pixels side by side, from a column that is a multiple of their count. They move as the widest
/// words that their alignment allows.
template <class Sample, int Channels, int Count>
struct Run {
  static constexpr int pixel_bytes = Channels * sizeof(Sample);
  static constexpr int word_bytes = alignment_of(Count * pixel_bytes);
  static constexpr int word_count = Count * pixel_bytes / word_bytes;
  using Type = typename Word<word_bytes>::Type;

  static __forceinline__ Type* place(const PixelRows& rows, int x, int y) {
    return reinterpret_cast<Type*>(rows.data + (y - rows.top) * rows.pitch +
                                   static_cast<long long>(x - rows.left) * pixel_bytes);
  }
  __forceinline__ void load(const PixelRows& rows, int x, int y) {
#pragma unroll
    for (int i = 0; i < word_count; ++i) words[i] = __ldg(place(rows, x, y) + i);
  }
  __forceinline__ void store(const PixelCall& call, int x, int y) const {
#pragma unroll
    for (int i = 0; i < word_count; ++i) {
      if constexpr (variant::to_surface) {
        surf2Dwrite(words[i], call.surface, x * pixel_bytes + i * word_bytes, y);
      } else {
        __stwb(place(call.output, x, y) + i, words[i]);
      }
    }
  }

  __forceinline__ Pixel get(int index, bool has_alpha) const {
    const auto at = [&](int channel) { return to_unit(samples[index * Channels + channel]); };
    if constexpr (Channels == 1) return {at(0), at(0), at(0)};
    if constexpr (Channels > 1) return {at(0), at(1), at(2), has_alpha ? at(Channels - 1) : 1.F};
  }
  __forceinline__ void set(int index, Pixel p) {
    const float values[] = {p.r, variant::colour ? p.g : p.r, variant::colour ? p.b : p.r,
                            variant::alpha ? p.a : 1.F};
#pragma unroll
    for (int channel = 0; channel < Channels; ++channel)
      samples[index * Channels + channel] = to_sample(values[channel]);
  }

  union {
    Type words[word_count];
    Sample samples[Count * Channels];
  };
};

template <int Count>
using Input = Run<variant::Sample, variant::input_channels, Count>;
template <int Count>
using Other = Run<variant::OtherSample, variant::other_channels, Count>;
template <int Count>
using Output = Run<variant::Sample, variant::output_channels, Count>;

/// As core/ops/border.h has it. It is negative for a place that reads as zero.
__forceinline__ int border_index(int index, int length, int border) {
  enum { reflect101, replicate, reflect, zero };
  if (index >= 0 && index < length) return index;
  if (border == zero) return -1;
  if (border == replicate || length == 1) return index < 0 ? 0 : length - 1;
  const int repeated = border == reflect ? 1 : 0;
  const int period = 2 * (length - 1 + repeated);
  const int phase = (index < 0 ? -index - repeated : index) % period;
  return phase < length ? phase : period - repeated - phase;
}

__forceinline__ Pixel input_at(const PixelCall& call, int x, int y) {
  x = border_index(x, call.setting.width, call.border);
  y = border_index(y, call.setting.height, call.border);
  if (x < 0 || y < 0) return {0, 0, 0, variant::alpha ? 0 : 1};
  // A tile may overhang the rows that are there. No pixel of the region reads that part.
  const PixelRows& rows = call.input;
  Input<1> one;
  one.load(rows, user::clamp(x, rows.left, rows.right - 1),
           user::clamp(y, rows.top, rows.bottom - 1));
  return one.get(0, variant::alpha);
}

template <class Neighbours>
__forceinline__ Pixel result_at(const PixelCall& call, int x, int y, Pixel other, Neighbours in) {
  const PixelSetting& setting = call.setting;
  const int radius = variant::has_neighbours ? setting.radius : 0;
  const auto held = [&](int dx, int dy) {
    return in(user::clamp(dx, -radius, radius), user::clamp(dy, -radius, radius));
  };
  return user::pixel(in(0, 0), other, x, y, setting.width, setting.height, radius, held,
                     setting.sliders);
}

template <class Neighbours>
__forceinline__ void one_pixel(const PixelCall& call, int x, int y, Neighbours in) {
  const PixelRows& region = call.output;
  if (x < region.left || x >= region.right || y >= region.bottom) return;
  Other<1> other;
  if (variant::has_other) other.load(call.other, x, y);
  Output<1> result;
  result.set(0, result_at(call, x, y,
                          variant::has_other ? other.get(0, variant::other_alpha) : Pixel(), in));
  result.store(call, x, y);
}

template <int Count>
__forceinline__ void by_runs(const PixelCall& call, int across, int down) {
  const PixelRows& region = call.output;
  // A texture's sectors span two rows, so a warp takes 16 runs from each of two neighbouring rows,
  // and a thread's own rows are every second one.
  constexpr int row_step = 2;
  constexpr int tile_rows = pixel_block_threads / run_threads_across * run_rows;
  const int thread = threadIdx.x;
  const int x = call.first_column +
                (across * run_threads_across + thread % 16 + thread / 32 % 2 * 16) * Count;
  const int y = region.top + down * tile_rows + thread / 16 % 2 + thread / 64 * row_step * run_rows;
  if (x >= region.right) return;
  if (x < region.left || x + Count > region.right ||
      y + row_step * (run_rows - 1) >= region.bottom) {
#pragma unroll 1
    for (int i = 0; i < Count * run_rows; ++i) {
      const int column = x + i % Count;
      const int row = y + i / Count * row_step;
      one_pixel(call, column, row, [&](int, int) {
        Input<1> one;
        one.load(call.input, column, row);
        return one.get(0, variant::alpha);
      });
    }
    return;
  }
  Input<Count> inputs[run_rows];
  Other<Count> others[run_rows];
#pragma unroll
  for (int row = 0; row < run_rows; ++row) {
    inputs[row].load(call.input, x, y + row * row_step);
    if (variant::has_other) others[row].load(call.other, x, y + row * row_step);
  }
#pragma unroll
  for (int row = 0; row < run_rows; ++row) {
    Output<Count> results;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const Pixel other = variant::has_other ? others[row].get(i, variant::other_alpha) : Pixel();
      results.set(i, result_at(call, x + i, y + row * row_step, other,
                               [&](int, int) { return inputs[row].get(i, variant::alpha); }));
    }
    results.store(call, x, y + row * row_step);
  }
}

template <bool Shared>
__forceinline__ void by_tiles(const PixelCall& call, int across, int down) {
  extern __shared__ float4 tile[];
  const int radius = call.setting.radius;
  const int left = call.first_column + across * neighbour_tile_width;
  const int top = call.output.top + down * neighbour_tile_height;
  const int columns = neighbour_tile_width + 2 * radius;
  if constexpr (Shared) {
    for (int i = threadIdx.x; i < columns * (neighbour_tile_height + 2 * radius);
         i += pixel_block_threads) {
      const Pixel p = input_at(call, left - radius + i % columns, top - radius + i / columns);
      tile[i] = {p.r, p.g, p.b, p.a};
    }
    __syncthreads();
  }
#pragma unroll 1
  for (int i = threadIdx.x; i < neighbour_tile_width * neighbour_tile_height;
       i += pixel_block_threads) {
    const int x = i % neighbour_tile_width;
    const int y = i / neighbour_tile_width;
    one_pixel(call, left + x, top + y, [&](int dx, int dy) {
      if constexpr (Shared) {
        const float4 p = tile[(y + radius + dy) * columns + x + radius + dx];
        return Pixel(p.x, p.y, p.z, p.w);
      } else {
        return input_at(call, left + x + dx, top + y + dy);
      }
    });
  }
}

/// A template, so that only the method that is chosen is compiled.
template <bool HasNeighbours>
__forceinline__ void by_method(const PixelCall& call, int across, int down) {
  if constexpr (HasNeighbours) {
    by_tiles<variant::shares_tile>(call, across, down);
  } else {
    by_runs<variant::run_length>(call, across, down);
  }
}

extern "C" __global__ void __launch_bounds__(pixel_block_threads)
    warplight_pixels(const __grid_constant__ PixelCall call) {
  by_method<variant::has_neighbours>(call, blockIdx.x % call.tiles_across,
                                     blockIdx.x / call.tiles_across);
}

}  // namespace warplight
