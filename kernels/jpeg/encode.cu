#include "core/jpeg/block_maker.h"
#include "core/jpeg/scan_writer.h"
#include "kernels/access/prefix_sums.cuh"
#include "kernels/access/texel.cuh"
#include "kernels/jpeg/device_codec.h"
#include "kernels/runtime/launch.cuh"

// A thread takes a block, and holds it in registers. Both large kernels are bound by their
// instructions, most of which are the 63 unrolled steps of the zigzag.
namespace warplight {
namespace {

using namespace jpeg;
using Codes = ForEachCode<Codewords>;

/// A warp takes one slot of 32 MCUs, so that its threads share their component and their path.
struct Place {
  __device__ explicit Place(const Frame& frame)
      : mcu(blockIdx.x * warp_threads + threadIdx.x % warp_threads),
        slot(threadIdx.x / warp_threads),
        index(mcu * frame.mcu_blocks() + slot) {}

  static LaunchShape shape_for(const Frame& frame) {
    return {static_cast<unsigned>(divide_up<std::int64_t>(frame.mcus().area(), warp_threads)),
            static_cast<unsigned>(warp_threads * frame.mcu_blocks())};
  }

  std::uint32_t mcu;
  int slot;
  std::uint32_t index;
};

template <class Sample>
__global__ void block_kernel(const __grid_constant__ BlockMaker maker, const Codes* codes,
                             Block* blocks, std::uint64_t* lengths) {
  const Place place(maker.frame());
  if (place.index >= maker.frame().blocks()) return;
  const Block block = maker.make<Sample>(place.mcu, place.slot);
  store_global(blocks + place.index, block);
  BitCounter counter;
  put_ac(counter, (*codes)[maker.frame().component_of(place.slot)][1], block);
  lengths[place.index] = counter.count;
}

/// A block's DC is coded against its neighbour's, so its length waits for all blocks.
__global__ void dc_length_kernel(const __grid_constant__ ScanWriter scan, std::uint64_t* lengths) {
  const std::uint32_t i = blockIdx.x * block_threads + threadIdx.x;
  if (i > scan.frame.blocks()) return;
  BitCounter counter;
  if (i < scan.frame.blocks()) scan.put_dc(counter, i);
  lengths[i] = i < scan.frame.blocks() ? lengths[i] + counter.count : 0;
}

__global__ void write_kernel(const __grid_constant__ ScanWriter scan,
                             const std::uint64_t* positions, std::uint32_t* words) {
  const Place place(scan.frame);
  if (place.index < scan.frame.blocks()) scan.write(place.index, words, positions[place.index]);
}

}  // namespace

OwnedBytes DeviceJpegCodec::encode(const Rows& image, const Header& header) {
  const BlockMaker maker(header.frame, image);
  const Frame& frame = maker.frame();
  const std::uint32_t count = frame.blocks();
  const Array<Codes> codes = upload(&header.codewords, 1);
  const Array<Block> blocks = allocate<Block>(count);
  const Array<std::uint64_t> positions = allocate<std::uint64_t>(count + 1);
  const ScanWriter writer{frame, codes.get(), blocks.get()};
  const std::size_t block_bytes = count * sizeof(Block);
  recorder_.on_device(
      SpanKind::encode, "JPEG pixels to coefficients", image.bytes() + block_bytes, [&] {
        with_sample_type(image.shape.format.depth, [&]<class Sample>() {
          launch(block_kernel<Sample>, Place::shape_for(frame), stream_, maker, codes.get(),
                 blocks.get(), positions.get());
        });
        launch(dc_length_kernel, {count / block_threads + 1}, stream_, writer, positions.get());
        add_up(positions.get(), count + 1, pool_, stream_);
      });
  const std::size_t bytes = divide_up<std::uint64_t>(fetch(positions.get() + count), 8);
  Array<std::uint32_t> words;
  recorder_.on_device(SpanKind::encode, "JPEG coefficients to bits", block_bytes + bytes, [&] {
    words = zeros<std::uint32_t>(divide_up(bytes, sizeof(std::uint32_t)));
    launch(write_kernel, Place::shape_for(frame), stream_, writer, positions.get(), words.get());
  });
  // Rounded up, so that the files of a batch share one buffer.
  const Buffer scan = pinned_pool_.acquire(std::bit_ceil(bytes));
  recorder_.on_device(SpanKind::download, "download", bytes,
                      [&] { download(scan.get(), words.get(), bytes); });
  return {{reinterpret_cast<const char*>(scan.get()), bytes}, scan};
}

}  // namespace warplight
