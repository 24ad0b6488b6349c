// Develops a sensor's mosaic in one trip through memory: 2 bytes in and up to 16 out for each
// pixel. It is bound by instructions and by shared memory, where a block holds the planes of every
// stage. The early stages also run on the tile's halo, so tiles are as large as the card has room
// for.

#include "core/ops/raw/film_curve.h"
#include "core/ops/raw/mosaic.h"
#include "core/plan/filmed_mosaic.h"
#include "core/plan/pass_job.h"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int mosaic_threads = 512;

/// What follows the filter in a `FilmedMosaic`.
struct Ending {
  bool has_film = false;
  bool rounds = false;
  ApplyCurve encoding = {};
};

template <class Kind, int Width, int Height>
struct BlockTile : MosaicTile<Kind, Width, Height> {
  using Method = Kind;

  /// Calls `visit(x, y)` for this thread's share of the places up to `margin` past the tile.
  template <class Visit>
  __device__ __forceinline__ void share(int margin, int row_step, Visit visit) const {
    const unsigned columns = Width + 2 * margin;
    const unsigned count = columns * ((Height + 2 * margin) / row_step);
#pragma unroll 2
    for (unsigned n = threadIdx.x; n < count; n += mosaic_threads) {
      const unsigned row = n / columns;
      visit(this->area.x - margin + static_cast<int>(n - row * columns),
            this->area.y - margin + static_cast<int>(row) * row_step);
    }
  }

  __device__ __forceinline__ void load(float* light) const {
    constexpr int margin = BlockTile::reach;
    const auto put = [&](int x, int y, float value) {
      light[this->index(x, y)] = filter.balanced(value, this->colour(x, y));
    };
    const Rect all = this->area.grown(margin, margin);
    if (input.window.contains(all.x, all.y) &&
        input.window.contains(all.right() - 1, all.bottom() - 1)) {
      // All of a thread's loads are in flight at once.
      constexpr int pitch = BlockTile::pitch;
      constexpr int turns = divide_up(BlockTile::plane_floats, mosaic_threads);
      const auto* corner = texel_at<const std::uint16_t>(input, all.x, all.y);
      const auto input_pitch = static_cast<unsigned>(input.pitch / sizeof(std::uint16_t));
      const auto place = [](int turn) {
        return min(threadIdx.x + turn * mosaic_threads, BlockTile::plane_floats - 1U);
      };
      std::uint32_t values[turns];
#pragma unroll
      for (int turn = 0; turn < turns; ++turn)
        values[turn] = __ldg(corner + (place(turn) / pitch * input_pitch + place(turn) % pitch));
#pragma unroll
      for (int turn = 0; turn < turns; ++turn) {
        if (place(turn) != threadIdx.x + turn * mosaic_threads) continue;
        put(all.x + place(turn) % pitch, all.y + place(turn) / pitch,
            sample_of<std::uint16_t>(values[turn], 0));
      }
    } else {
      share(margin, 1, [&](int x, int y) { put(x, y, filter.value_at(input, x, y)); });
    }
    __syncthreads();
  }

  template <class Visit>
  __device__ __forceinline__ void each(int margin, Visit visit) const {
    share(margin, 1, [&](int x, int y) { visit(this->index(x, y), x, y); });
    __syncthreads();
  }

  /// A thread loads each weight once for three places, a period apart in one column. One that would
  /// lie past the last row repeats the first.
  template <class Visit>
  __device__ __forceinline__ void each_of_a_phase(int margin, Visit visit) const {
    constexpr int period = Kind::period;
    const int columns = Width + 2 * margin;
    const int rows = Height + 2 * margin;
    const unsigned count = columns * period * divide_up(rows, 3 * period);
#pragma unroll 1
    for (unsigned n = threadIdx.x; n < count; n += mosaic_threads) {
      const int turn = n / columns;
      const int row = turn / period * 3 * period + turn % period;
      if (row >= rows) continue;
      const int x = this->area.x - margin + n % columns;
      const int y = this->area.y - margin + row;
      const auto below = [&](int by) { return this->index(x, row + by < rows ? y + by : y); };
      visit(std::array{below(0), below(period), below(2 * period)}, x, y);
    }
    __syncthreads();
  }

  /// Neighbouring threads zigzag along two rows. The pitch is even, so their banks differ.
  template <class Visit>
  __device__ __forceinline__ void each_off_green(int margin, Visit visit) const {
    share(margin, 2,
          [&](int x, int y) { visit(this->index(x, this->is_green(x, y) ? y + 1 : y)); });
    __syncthreads();
  }

  template <class Colours>
  __device__ __forceinline__ void give(Colours colours) const {
    constexpr int channels = std::is_same_v<Kind, WithoutFilters> ? 1 : 4;
    share(0, 1, [&](int x, int y) {
      Pixel pixel = filter.finish(colours(this->index(x, y), x, y));
      if (ending.has_film)
        pixel = pixel.map([&](float light) { return FilmCurve{}(ending.encoding(light, {}), {}); });
      if (!ending.rounds)
        return write(output, x, y, to_texel<Texel<float, channels>>(pixel, false));
      pixel = pixel.map([&](float value) { return value * full_scale(Depth::u16); });
      write(output, x, y, to_texel<Texel<std::uint16_t, channels>>(pixel, false));
    });
  }

  const DevelopMosaic& filter;
  const Ending& ending;
  const Rows& input;
  const Target& output;
};

template <class Tile>
__global__ void __launch_bounds__(mosaic_threads, 2)
    mosaic_kernel(const __grid_constant__ DevelopMosaic filter,
                  const __grid_constant__ Ending ending, const __grid_constant__ Rows input,
                  const __grid_constant__ Target output, const Tiling tiling) {
  const Tile tile{
      {reinterpret_cast<float*>(shared_memory()), tiling.tile(), filter.pattern, filter.constants},
      filter,
      ending,
      input,
      output};
  filter.run<typename Tile::Method>(tile);
}

template <class Tile>
void launch_tiles(const DevelopMosaic& filter, const Ending& ending, const KernelJob& job) {
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), Tile::size);
    launch(mosaic_kernel<Tile>, {tiling.count, mosaic_threads, Tile::floats * sizeof(float)},
           job.stream, filter, ending, job.input, band, tiling);
  });
}

void launch_mosaic(const DevelopMosaic& filter, const Ending& ending, const KernelJob& job) {
  DevelopMosaic on_device = filter;
  if (filter.constants != nullptr)
    on_device.constants = job.place(filter.constants, filter.constant_count);
  filter.with_method([&]<class Kind>() {
    constexpr bool is_deep = Kind::planes > GradientWeighted::planes;
    constexpr std::size_t room_on_any_card = 64 << 10;
    using Large = BlockTile<Kind, is_deep ? 32 : 64, is_deep ? 24 : 32>;
    if constexpr (Large::floats * sizeof(float) > room_on_any_card) {
      using Small = BlockTile<Kind, 32, is_deep ? 12 : 32>;
      static_assert(Small::floats * sizeof(float) <= room_on_any_card);
      if (Large::floats * sizeof(float) > job.limits.shared_bytes)
        return launch_tiles<Small>(on_device, ending, job);
    }
    launch_tiles<Large>(on_device, ending, job);
  });
}

}  // namespace

void launch_filter(const DevelopMosaic& filter, const KernelJob& job) {
  launch_mosaic(filter, {}, job);
}

bool launch_filmed_mosaic(const PassJob& pass, const KernelJob& job) {
  const std::optional<FilmedMosaic> parts = FilmedMosaic::of(pass.pass.parts);
  if (parts) launch_mosaic(*parts->mosaic, {true, parts->rounds, *parts->encoding}, job);
  return parts.has_value();
}

}  // namespace warplight
