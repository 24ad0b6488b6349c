#include "core/jpeg/planes.h"
#include "core/jpeg/scan_reader.h"
#include "kernels/access/prefix_sums.cuh"
#include "kernels/access/texel.cuh"
#include "kernels/jpeg/device_codec.h"
#include "kernels/runtime/launch.cuh"

// Reading the bits is bound by latency, since each symbol's place depends on the one before. The
// transform and the colours are bound by memory.
namespace warplight {
namespace {

using namespace jpeg;
using Codebooks = ForEachCode<Codebook>;

/// Each launch settles at least one more block of stretches, and a photograph needs two or three.
/// A flat area can keep a reader out of step for its whole length, and past this many the CPU is
/// quicker.
constexpr int most_settling_launches = 32;

__device__ const Codebooks& staged(const Codebooks* books) {
  __shared__ Codebooks shared;
  for (int i = threadIdx.x; i < sizeof shared / sizeof(uint4); i += block_threads)
    reinterpret_cast<uint4*>(&shared)[i] = reinterpret_cast<const uint4*>(books)[i];
  __syncthreads();
  return shared;
}

struct Guess {
  std::uint32_t entry;
  std::uint32_t skimmed;  ///< One more than the entry that the tally is of, and 0 at first.
};

/// Skims until the block's own stretches agree, and says if it changed the next block's entry.
__global__ void __launch_bounds__(block_threads)
    settle_kernel(const __grid_constant__ ScanReader scan, const Codebooks* codebooks,
                  volatile Guess* guesses, Tally* tallies, std::uint32_t* unsettled) {
  const Codebooks& books = staged(codebooks);
  const std::uint32_t i = blockIdx.x * block_threads + threadIdx.x;
  bool is_stale = false;
  do {
    const std::uint32_t entry = i < scan.count ? guesses[i].entry : 0;
    is_stale = i < scan.count && guesses[i].skimmed != entry + 1;
    if (is_stale) {
      const ScanReader::Skimmed skimmed = scan.skim(books, i, Entry::of(entry));
      guesses[i].skimmed = entry + 1;
      tallies[i] = skimmed.tally;
      if (!scan.ends_interval(i) && guesses[i + 1].entry != skimmed.next.packed()) {
        guesses[i + 1].entry = skimmed.next.packed();
        if (threadIdx.x == block_threads - 1) *unsettled = 1;
      }
    }
  } while (__syncthreads_or(is_stale));
}

__global__ void __launch_bounds__(block_threads)
    read_kernel(const __grid_constant__ ScanReader scan, const Codebooks* codebooks,
                const Guess* guesses, const Tally* before, Block* blocks, std::uint32_t* damaged) {
  const Codebooks& books = staged(codebooks);
  const std::uint32_t i = blockIdx.x * block_threads + threadIdx.x;
  if (i < scan.count && !scan.read(books, i, Entry::of(guesses[i].entry), before, blocks))
    *damaged = 1;
}

__global__ void __launch_bounds__(block_threads)
    transform_kernel(const __grid_constant__ Planes planes, const Block* blocks,
                     std::uint32_t count, std::uint32_t* damaged) {
  const std::uint32_t i = blockIdx.x * block_threads + threadIdx.x;
  if (i < count && !planes.put(i, load_vector<Block>(blocks + i))) *damaged = 1;
}

/// A warp takes 16×8 pixels, so that it reads few lines whichever way the image is turned.
constexpr Size colour_tile{64, 16};

__global__ void __launch_bounds__(block_threads)
    colour_kernel(const __grid_constant__ Planes planes, const int orientation,
                  const __grid_constant__ Rows upright, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int warp = threadIdx.x / warp_threads;
  const int x = tile.x + 16 * (warp % 4) + 4 * (threadIdx.x % 4);
  const int y = tile.y + 8 * (warp / 4) + threadIdx.x % warp_threads / 4;
  if (!upright.window.contains(x, y)) return;
  Run<std::uint32_t, 4> quad;
#pragma unroll
  for (int i = 0; i < 4; ++i)
    quad.at[i] = planes.upright_pixel(min(x + i, upright.window.width - 1), y, orientation);
  if (upright.channels == 1) {
    store_vector(texel_at<Gray8>(upright, x, y),
                 pack_bytes(quad.at[0], quad.at[1], quad.at[2], quad.at[3]));
  } else {
    store_global(texel_at<Rgba8>(upright, x, y), quad);
  }
}

}  // namespace

DeviceJpegCodec::Array<Block> DeviceJpegCodec::read_blocks(const Scan& scan,
                                                           std::uint32_t* damaged) {
  Array<char> bytes;
  Array<Stretch> stretches;
  Array<Codebooks> books;
  const std::size_t sent =
      scan.bytes.size() + std::span(scan.stretches).size_bytes() + sizeof(Codebooks);
  recorder_.on_device(SpanKind::upload, "upload", sent, [&] {
    bytes = upload(scan.bytes.data(), scan.bytes.size());
    stretches = upload(scan.stretches.data(), scan.stretches.size());
    books = upload(&scan.header.codebooks, 1);
  });
  const ScanReader reader{scan.header.frame, reinterpret_cast<const std::uint32_t*>(bytes.get()),
                          stretches.get(), scan.stretch_count(), scan.interval_blocks()};
  const LaunchShape shape{divide_up<unsigned>(reader.count, block_threads)};
  Array<Block> blocks;
  const std::size_t written = reader.frame.blocks() * sizeof(Block);
  recorder_.on_device(SpanKind::decode, "JPEG bits to coefficients", sent + written, [&] {
    const Array<Guess> guesses = zeros<Guess>(reader.count);
    const Array<Tally> tallies = allocate<Tally>(reader.count);
    const Array<std::uint32_t> unsettled = zeros<std::uint32_t>(most_settling_launches);
    for (int i = 0;; ++i) {
      if (i == most_settling_launches) return;
      launch(settle_kernel, shape, stream_, reader, books.get(), guesses.get(), tallies.get(),
             unsettled.get() + i);
      // The first few are nearly always needed, and one that is not costs less than asking.
      if (i >= 2 && fetch(unsettled.get() + i) == 0) break;
    }
    add_up(tallies.get(), reader.count, pool_, stream_);
    blocks = zeros<Block>(reader.frame.blocks());
    launch(read_kernel, shape, stream_, reader, books.get(), guesses.get(), tallies.get(),
           blocks.get(), damaged);
  });
  return blocks;
}

std::optional<OwnedRows> DeviceJpegCodec::decode(const CodedImage& image) {
  const Array<std::uint32_t> damaged = zeros<std::uint32_t>(1);
  Array<Block> blocks = read_blocks(image.scan, damaged.get());
  if (!blocks) return std::nullopt;
  const Frame& frame = image.scan.header.frame;
  const std::size_t samples = std::size_t{frame.blocks()} * block_samples;
  const DeviceLayout layout(image.shape, image.shape.bounds(),
                            image.shape.format.padded_channels());
  OwnedRows upright;
  recorder_.on_device(
      SpanKind::decode, "JPEG coefficients to pixels", 2 * samples + layout.rows.bytes(), [&] {
        const Array<std::uint8_t> memory = allocate<std::uint8_t>(samples);
        const Planes planes{frame, memory.get()};
        launch(transform_kernel, {divide_up<unsigned>(frame.blocks(), block_threads)}, stream_,
               planes, blocks.get(), frame.blocks(), damaged.get());
        blocks.reset();
        upright = layout.in(pool_.acquire(layout.bytes()));
        const Tiling tiling(image.shape.bounds(), colour_tile);
        launch(colour_kernel, {tiling.count}, stream_, planes, image.orientation, upright.rows,
               tiling);
      });
  return fetch(damaged.get()) == 0 ? std::optional(upright) : std::nullopt;
}

}  // namespace warplight
