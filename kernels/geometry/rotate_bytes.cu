// Turning opaque 8-bit pixels with the linear or the cubic filter, which is bound by instructions.
// So places are in 32 bits, counted from the corner of a tile, and tiles lie on the image's own
// multiples of their side, which gives a region the same bits as the whole. Along a row one
// instruction takes two taps, with weights of 13 bits, and stays within a tenth of a level.

#include "core/ops/rotate.h"
#include "kernels/access/quads.cuh"
#include "kernels/access/writer.cuh"

namespace warplight {
namespace {

constexpr int tile_side = 2 * warp_threads;
constexpr int warps = block_threads / warp_threads;
/// A place's fraction is then a float's.
constexpr int fraction_bits = 23;

__host__ __device__ int shortened(Rotate::Fixed place) {
  constexpr int dropped = Rotate::fraction_bits - fraction_bits;
  return static_cast<int>((place + (1 << (dropped - 1))) >> dropped);
}

/// The source pixels under a tile, and how they lie in shared memory.
struct Box {
  Box(const Rotate& filter, int texel_bytes)
      : cos(shortened(filter.cos)),
        sin(shortened(filter.sin)),
        side(filter.spread(tile_side - 1) + 2 * reach + 1) {
    // A warp reads along a slanted line. Where that is nearly level, each column has a bank to
    // itself. Otherwise a step to the next row moves on by one bank, as a step sideways does.
    const int skew = filter.is_nearly_level() && texel_bytes == 4 ? 0
                     : filter.reads_upwards()                     ? -1
                                                                  : 1;
    pitch = round_up(texel_bytes * (side + 8) / 4 - skew, warp_threads) + skew;
  }

  /// The cubic's two pixels, and one for the rounding of a corner.
  static constexpr int reach = 3;

  int cos;
  int sin;
  int side;
  int pitch;  ///< In words.
};

template <int Count>
struct Weights {
  __device__ __forceinline__ explicit Weights(int place) {
    const float f = __uint_as_float((place & ((1 << fraction_bits) - 1)) | __float_as_uint(1)) - 1;
    const float g = 1 - f;
    if constexpr (Count == 2) {
      at[0] = g;
      at[1] = f;
    } else {
      // `cubic_weight`, factored.
      const float both = -0.75F * f * g;
      at[0] = both * g;
      at[3] = both * f;
      at[2] = fmaf(f * f, fmaf(-2, f, 3), -at[0]);
      at[1] = 1 - both - at[2];
    }
  }

  float at[Count];
};

/// `row` and `column` are those of the top left tap.
template <int Count, class T>
__device__ __forceinline__ T interpolate(const std::uint32_t* row, int column, int pitch,
                                         const Weights<Count>& across, const Weights<Count>& down) {
  constexpr int colours = T::channels == 1 ? 1 : 3;
  constexpr float unit = 1 << 13;
  // Whole numbers that are added to these bits can be read as floats. The weights down add up to 1,
  // so it is taken away only once.
  constexpr float bias = 1.5F * rounding_bias;
  std::uint32_t pairs[Count / 2];
#pragma unroll
  for (int i = 0; i < Count; i += 2) {
    pairs[i / 2] = __byte_perm(__float_as_uint(fmaf(across.at[i], unit, bias)),
                               __float_as_uint(fmaf(across.at[i + 1], unit, bias)), 0x5410);
  }
  const auto add_low = [](int& sum, std::uint32_t pair, std::uint32_t bytes) {
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pair), "r"(bytes));
  };
  const auto add_high = [](int& sum, std::uint32_t pair, std::uint32_t bytes) {
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pair), "r"(bytes));
  };
  row += colours == 1 ? column / 4U : column;
  float totals[3] = {};
#pragma unroll
  for (int j = 0; j < Count; ++j, row += pitch) {
    int sums[3] = {__float_as_int(bias), __float_as_int(bias), __float_as_int(bias)};
    if constexpr (colours == 1) {
      const std::uint32_t grays = __funnelshift_r(row[0], row[1], 8 * column);
      add_low(sums[0], pairs[0], grays);
      if constexpr (Count == 4) add_high(sums[0], pairs[1], grays);
    } else {
#pragma unroll
      for (int i = 0; i < Count; i += 2) {
        const std::uint32_t reds_and_greens = __byte_perm(row[i], row[i + 1], 0x5140);
        add_low(sums[0], pairs[i / 2], reds_and_greens);
        add_high(sums[1], pairs[i / 2], reds_and_greens);
        add_low(sums[2], pairs[i / 2], __byte_perm(row[i], row[i + 1], 0x0062));
      }
    }
#pragma unroll
    for (int c = 0; c < colours; ++c)
      totals[c] = fmaf(down.at[j], __int_as_float(sums[c]), totals[c]);
  }
  const auto level = [&](int c) { return fmaf(totals[c], 1 / unit, -bias / unit); };
  return to_texel<T>({level(0), level(1), level(2)}, false);
}

template <int Count, class T>
__global__ void __launch_bounds__(block_threads, 4)
    rotate_kernel(const Rotate filter, const Box box,
                  const __grid_constant__ BorderedTexels<T> source,
                  const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const auto end = [](bool far) { return far ? tile_side - 1 : 0; };
  const int left =
      Rotate::whole_of(filter.source_x(tile.x + end(box.cos < 0), tile.y + end(box.sin < 0))) -
      box.reach + 1;
  const int top =
      Rotate::whole_of(filter.source_y(tile.x + end(box.sin > 0), tile.y + end(box.cos < 0))) -
      box.reach + 1;
  const Rect read = Rect::between(left & -4, top, left + box.side, top + box.side);
  const int lane = threadIdx.x % warp_threads;
  const int warp = threadIdx.x / warp_threads;
  const auto write_tile = [&](auto texel) {
    const Rect region = output.region();
    const bool is_plain = output.kind == Target::Kind::device_rows &&
                          output.rows.channels == T::channels && region.contains(tile.x, tile.y) &&
                          region.contains(tile.right() - 1, tile.bottom() - 1);
    T* to = texel_at<T>(output.rows, tile.x + lane, tile.y + warp);
#pragma unroll 1
    for (int row = warp; row < tile_side; row += warps) {
      const T both[2] = {texel(lane, row), texel(lane + warp_threads, row)};
      if (is_plain) {
        to[0] = both[0];
        to[warp_threads] = both[1];
        to += warps * (output.rows.pitch / int{sizeof(T)});
      } else {
        write(output, tile.x + lane, tile.y + row, both[0]);
        write(output, tile.x + lane + warp_threads, tile.y + row, both[1]);
      }
    }
  };
  if (read.overlap(source.rows.shape.bounds()).size().area() == 0)
    return write_tile([](int, int) { return to_texel<T>({}, false); });

  auto* const words = reinterpret_cast<std::uint32_t*>(shared_memory());
  for_each_quad<7>(source, read, [&](int column, int row, const Quad<T>& quad) {
    std::uint32_t* to = words + row * box.pitch + column * int{sizeof(T)} / 4;
    if (box.pitch % 4 == 0) return store_vector(to, quad);
#pragma unroll
    for (int i = 0; i < quad.words; ++i) to[i] = quad.word[i];
  });
  __syncthreads();

  constexpr int before = Count / 2 - 1;
  const int origin_x = shortened(filter.source_x(tile.x, tile.y) - (read.x + before) * Rotate::one);
  const int origin_y = shortened(filter.source_y(tile.x, tile.y) - (read.y + before) * Rotate::one);
  write_tile([&](int column, int row) {
    const int x = origin_x + column * box.cos + row * box.sin;
    const int y = origin_y - column * box.sin + row * box.cos;
    return interpolate<Count, T>(words + (y >> fraction_bits) * box.pitch, x >> fraction_bits,
                                 box.pitch, Weights<Count>(x), Weights<Count>(y));
  });
}

template <class T>
void launch_as(const Rotate& filter, const KernelJob& job) {
  const Box box(filter, sizeof(T));
  job.in_bands([&](const Target& band) {
    const Rect region = band.region();
    const Tiling tiling(
        Rect::between(region.x, region.y & -tile_side, region.right(), region.bottom()),
        {tile_side, tile_side}, tile_side);
    launch(filter.filter == ResizeFilter::linear ? rotate_kernel<2, T> : rotate_kernel<4, T>,
           {tiling.count, block_threads, sizeof(std::uint32_t) * box.pitch * box.side}, job.stream,
           filter, box, BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

bool reads_packed(const Rotate& filter, Format format) {
  return format.depth == Depth::u8 && !format.alpha &&
         (filter.filter == ResizeFilter::linear || filter.filter == ResizeFilter::cubic);
}

bool launch_byte_rotation(const Rotate& filter, const KernelJob& job) {
  if (!reads_packed(filter, job.input.shape.format)) return false;
  job.input.channels == 1 ? launch_as<Gray8>(filter, job) : launch_as<Rgba8>(filter, job);
  return true;
}

}  // namespace warplight
