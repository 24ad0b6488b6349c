#include "kernels/runtime/handles.h"
#include "kernels/runtime/launch.cuh"
#include "kernels/statistics/tone_counter.h"

// Bound by the surface's reads and the atomics in shared memory. A tile is large enough that its
// one flush of 771 counts to global memory is cheap, and a warp reads 32 neighbours of a row.
namespace warplight {
namespace {

constexpr Size tile_size{block_threads, 64};

template <class Sample, int channels>
struct alignas(sizeof(Sample) * channels) Stored {
  Sample samples[channels];
};

/// A type of that size which a surface can be read as.
template <int bytes>
using Word = std::conditional_t<
    bytes == 1, unsigned char,
    std::conditional_t<
        bytes == 2, unsigned short,
        std::conditional_t<bytes == 4, unsigned, std::conditional_t<bytes == 8, uint2, uint4>>>>;

template <class Sample, int channels>
__global__ void count_tones_kernel(cudaSurfaceObject_t surface, Shape shape, Tiling tiling,
                                   std::uint32_t* totals) {
  __shared__ std::uint32_t counts[ToneCounts::slot_count];
  for (int slot = threadIdx.x; slot < ToneCounts::slot_count; slot += block_threads)
    counts[slot] = 0;
  __syncthreads();
  const Format format{depth_of<Sample>, shape.format.colour, shape.format.alpha};
  const Rect tile = tiling.tile().overlap(shape.bounds());
  const int x = tile.x + static_cast<int>(threadIdx.x);
  if (x < tile.right()) {
#pragma unroll 4
    for (int y = tile.y; y < tile.bottom(); ++y) {
      Stored<Sample, channels> stored;
      const auto word = surf2Dread<Word<sizeof stored>>(surface, x * int{sizeof stored}, y);
      memcpy(&stored, &word, sizeof stored);
      Pixel pixel = load_samples(stored.samples, channels);
      if (!format.alpha) pixel.a = 1;
      ToneCounts::tally(pixel, format, [&](int slot) { atomicAdd(&counts[slot], 1U); });
    }
  }
  __syncthreads();
  for (int slot = threadIdx.x; slot < ToneCounts::slot_count; slot += block_threads) {
    if (counts[slot] != 0) atomicAdd(&totals[slot], counts[slot]);
  }
}

}  // namespace

ToneCounter::ToneCounter() : counts_(allocate_device_memory(sizeof(ToneCounts))) {}

ToneCounts ToneCounter::count(cudaSurfaceObject_t surface, const Shape& shape,
                              cudaStream_t stream) const {
  auto* totals = reinterpret_cast<std::uint32_t*>(counts_.get());
  check(cudaMemsetAsync(totals, 0, sizeof(ToneCounts), stream), "clearing a histogram");
  const Tiling tiling(shape.bounds(), tile_size);
  with_sample_type(shape.format.depth, [&]<class Sample>() {
    launch(shape.format.channels() == 1 ? count_tones_kernel<Sample, 1>
                                        : count_tones_kernel<Sample, 4>,
           {tiling.count}, stream, surface, shape, tiling, totals);
  });
  ToneCounts tones;
  check(cudaMemcpyAsync(tones.counts, totals, sizeof tones, cudaMemcpyDeviceToHost, stream),
        "fetching a histogram");
  check(cudaStreamSynchronize(stream), "counting a histogram");
  return tones;
}

}  // namespace warplight
