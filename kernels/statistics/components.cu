// Labels and measures blobs. Only the first and the last kernel touch the pixels. Those between
// work on a bit for each, and are bound by the latency of following parents.
//
// The nodes of a union-find are segments: runs of set bits within a word of 32. They are numbered
// in reading order, so a blob's root is its first segment, and counting roots numbers the blobs.

#include "core/ops/measuring/components.h"
#include "kernels/access/forest.cuh"
#include "kernels/access/prefix_sums.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/statistics/fetching.cuh"

namespace warplight {
namespace {

constexpr int word_bits = 32;
constexpr int most_segments = word_bits / 2;
constexpr int warps = block_threads / warp_threads;

__device__ std::uint32_t starts_of(std::uint32_t bits) { return bits & ~(bits << 1); }
/// The bits of the lowest segment.
__device__ std::uint32_t first_segment(std::uint32_t bits) {
  return bits & ~(bits + (bits & -bits));
}

/// All words' first segments lie side by side, and then their second, because most have few.
struct SegmentLinks {
  static __device__ bool is_always_root(std::uint32_t /*node*/) { return false; }
  __device__ std::uint32_t* link_of(std::uint32_t node) const {
    return parents + node % most_segments * words + node / most_segments;
  }

  std::uint32_t* parents;
  std::uint32_t words;
};

struct Labels {
  explicit Labels(Size image)
      : size(image),
        across(divide_up(size.width, word_bits)),
        forest{{nullptr, across * size.height}} {}

  [[nodiscard]] std::size_t bytes() const {
    return (std::size_t{forest.words} * (most_segments + 3) + 1) * sizeof(std::uint32_t);
  }
  void place_in(const Buffer& memory) {
    firsts = reinterpret_cast<std::uint32_t*>(memory.get());
    bits = firsts + forest.words + 1;
    roots = bits + forest.words;
    forest.parents = roots + forest.words;
  }

  /// Of the segment that has that bit of the word, whose bits are `own`.
  static __device__ std::uint32_t node_at(std::uint32_t word, std::uint32_t own, int bit) {
    return word * most_segments + __popc(starts_of(own) << (word_bits - 1 - bit)) - 1;
  }
  __device__ std::uint32_t blob_of_root(std::uint32_t root) const {
    const std::uint32_t word = root / most_segments;
    return firsts[word] + __popc(roots[word] & ((1U << root % most_segments) - 1));
  }
  __device__ std::uint32_t blob_of(std::uint32_t node) const {
    return blob_of_root(forest.root(node));
  }

  Size size;
  std::uint32_t across;
  Forest<SegmentLinks> forest;
  std::uint32_t* bits = nullptr;
  std::uint32_t* roots = nullptr;  ///< For each word, a bit for each of its segments that is one.
  std::uint32_t* firsts =
      nullptr;  ///< The number of blobs that start before each word, and of all.
};

/// A warp takes 32 words of a row.
struct Word {
  __device__ Word(const Labels& labels, const Tiling& tiling, int rows = 1)
      : column(tiling.tile().x + threadIdx.x % warp_threads),
        y(tiling.tile().y + threadIdx.x / warp_threads * rows),
        index(y * labels.across + column),
        exists(column < static_cast<int>(labels.across) && y < labels.size.height) {}

  int column;
  int y;
  std::uint32_t index;
  bool exists;
};

/// A run that goes on through several of a warp's words starts as one tree.
__global__ void __launch_bounds__(block_threads)
    plant_kernel(const __grid_constant__ Rows input, const Labels labels, const Tiling tiling) {
  const Word word(labels, tiling);
  std::uint32_t bits = 0;
  if (word.exists) {
    const int x = word.column * word_bits;
    const int rest = labels.size.width - x;
    constexpr int half = word_bits / 2;
    const PackedRun<Gray8> halves[2] = {load_run<Gray8>(input, x, word.y),
                                        load_run<Gray8>(input, rest > half ? x + half : x, word.y)};
#pragma unroll
    for (int i = 0; i < word_bits / 4; ++i)
      bits |= __dp4a(__vsetne4(halves[i / 4].word[i % 4], 0), 0x08040201U, 0U) << (4 * i);
    if (rest < word_bits) bits &= (1U << rest) - 1;
    labels.bits[word.index] = bits;
  }
  const int lane = threadIdx.x % warp_threads;
  const int segments = __popc(starts_of(bits));
  const std::uint32_t first = word.index * most_segments;
  const bool continues = (__shfl_up_sync(all_lanes, bits, 1) >> 31 & bits & 1) != 0 && lane > 0;
  const std::uint32_t ends_runs = __ballot_sync(all_lanes, !(continues && bits == ~0U));
  const int origin = word_bits - 1 - __clz(ends_runs & ((1U << lane) - 1) | 1);
  const std::uint32_t parent = __shfl_sync(all_lanes, first + segments - 1, origin);
  for (int i = 0; i < segments; ++i)
    *labels.forest.link_of(first + i) = i == 0 && continues ? parent : first + i;
}

/// Each word joins its segments to those of the row above. Where two runs both come from the word
/// on the left, that one has joined them.
__global__ void __launch_bounds__(block_threads)
    join_kernel(const Labels labels, const bool joins_corners, const Tiling tiling) {
  const Word word(labels, tiling);
  const std::uint32_t own = word.exists ? labels.bits[word.index] : 0;
  if (own == 0) return;
  const auto beside = [&](int dx, int dy) {
    const bool exists =
        static_cast<std::uint32_t>(word.column + dx) < labels.across && word.y + dy >= 0;
    return exists ? labels.bits[word.index + dy * labels.across + dx] : 0;
  };
  const std::uint32_t upper = word.index - labels.across;
  const std::uint32_t above = beside(0, -1);
  const std::uint32_t left = beside(-1, 0);
  const std::uint32_t above_left = beside(-1, -1);
  const std::uint32_t right = beside(1, 0);
  const std::uint32_t above_right = beside(1, -1);
  const auto join = [&](int bit, std::uint32_t other) {
    labels.forest.join(Labels::node_at(word.index, own, bit), other);
  };
  if (threadIdx.x % warp_threads == 0 && (own & left >> 31) != 0)
    join(0, Labels::node_at(word.index - 1, left, 31));

  const auto join_above = [&](std::uint32_t places, int dx) {
    for (; places != 0; places &= places - 1) {
      const int bit = __ffs(places) - 1;
      join(bit, dx < 0 && bit == 0    ? Labels::node_at(upper - 1, above_left, 31)
                : dx > 0 && bit == 31 ? (upper + 1) * most_segments
                                      : Labels::node_at(upper, above, bit + dx));
    }
  };
  // The last argument's bits come in at the end that the first's leave free.
  const auto of_left = [](std::uint32_t bits, std::uint32_t next) {
    return bits << 1 | next >> 31;
  };
  const auto of_right = [](std::uint32_t bits, std::uint32_t next) {
    return bits >> 1 | next << 31;
  };
  join_above(own & above & ~of_left(own & above, left & above_left), 0);
  if (!joins_corners) return;
  join_above(own & ~above & of_left(above & ~own, above_left & ~left), -1);
  join_above(own & ~above & of_right(above & ~own, above_right & ~right), 1);
}

/// It also shortens each segment's way to its root, while all threads do so together.
__global__ void __launch_bounds__(block_threads) roots_kernel(const Labels labels) {
  const std::uint32_t word = blockIdx.x * block_threads + threadIdx.x;
  if (word >= labels.forest.words) return;
  std::uint32_t roots = 0;
  for (int i = 0, count = __popc(starts_of(labels.bits[word])); i < count; ++i) {
    const std::uint32_t node = word * most_segments + i;
    const std::uint32_t root = labels.forest.root(node);
    if (root == node)
      roots |= 1U << i;
    else
      *labels.forest.link_of(node) = root;
  }
  labels.roots[word] = roots;
  labels.firsts[word] = __popc(roots);
  if (word == 0) labels.firsts[labels.forest.words] = 0;
}

__device__ __forceinline__ void add_to(Blob& blob, const Blob& part) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&blob.sum_x), part.sum_x);
  atomicAdd(reinterpret_cast<unsigned long long*>(&blob.sum_y), part.sum_y);
  atomicAdd(&blob.area, part.area);
#pragma unroll
  for (int i = 0; i < 4; ++i) atomicMax(&blob.edges[i], part.edges[i]);
}

constexpr int gathered_rows = 8;

/// Threads would queue on the numbers of a large blob. So each goes down a few rows and holds one
/// blob's in its registers, preferring the blob that starts first, as a large one does.
__global__ void __launch_bounds__(block_threads)
    gather_kernel(const Labels labels, Blob* blobs, const Tiling tiling) {
  constexpr std::uint32_t none = ~0U;
  const Word top(labels, tiling, gathered_rows);
  std::uint32_t held = none;
  int last_seen = 0;
  Blob sums{};
  for (int row = 0; top.exists && row < min(gathered_rows, labels.size.height - top.y); ++row) {
    const std::uint32_t word = top.index + row * labels.across;
    std::uint32_t node = word * most_segments;
    for (std::uint32_t bits = labels.bits[word]; bits != 0; bits ^= first_segment(bits)) {
      const int first = top.column * word_bits + __ffs(bits) - 1;
      const Blob part = Blob::of_run(first, first + __popc(first_segment(bits)), top.y + row);
      const std::uint32_t root = labels.forest.root(node++);
      if (root > held && row <= last_seen + 1) {
        add_to(blobs[labels.blob_of_root(root)], part);
        continue;
      }
      if (root != held && held != none)
        add_to(blobs[labels.blob_of_root(held)], std::exchange(sums, {}));
      held = root;
      last_seen = row;
      sums.add(part);
    }
  }
  std::uint32_t common = held;
#pragma unroll
  for (int step = 1; step < warp_threads; step *= 2)
    common = min(common, __shfl_xor_sync(all_lanes, common, step));
  if (common == none) return;
  if (held != common && held != none)
    add_to(blobs[labels.blob_of_root(held)], std::exchange(sums, {}));
  for (int step = 1; step < warp_threads; step *= 2) {
    auto words = reinterpret<std::array<std::uint32_t, sizeof(Blob) / 4>>(sums);
#pragma unroll
    for (int i = 0; i < words.size(); ++i) words[i] = __shfl_xor_sync(all_lanes, words[i], step);
    sums.add(reinterpret<Blob>(words));
  }
  if (threadIdx.x % warp_threads == 0) add_to(blobs[labels.blob_of_root(common)], sums);
}

/// Clears the bits of the blobs that are dropped.
__global__ void __launch_bounds__(block_threads)
    sift_kernel(const Components filter, const Labels labels, const Blob* blobs) {
  const std::uint32_t word = blockIdx.x * block_threads + threadIdx.x;
  if (word >= labels.forest.words) return;
  std::uint32_t node = word * most_segments;
  std::uint32_t kept = 0;
  for (std::uint32_t bits = labels.bits[word]; bits != 0; bits ^= first_segment(bits)) {
    if (filter.keeps(blobs[labels.blob_of(node++)].area)) kept |= first_segment(bits);
  }
  labels.bits[word] = kept;
}

constexpr int painted_rows = 4;

/// In white, or with each blob's own shade if it is given those.
template <class T>
__global__ void __launch_bounds__(block_threads)
    paint_kernel(const Labels labels, const float* shades, const __grid_constant__ Target output,
                 const Tiling tiling) {
  const Rect region = output.region();
  const int x = tiling.tile().x + threadIdx.x % warp_threads * run_texels<T>;
  const int top = tiling.tile().y + threadIdx.x / warp_threads * painted_rows;
  if (x >= region.right()) return;
  const auto word_of = [&](int row) {
    return min(top + row, region.bottom() - 1) * labels.across + x / word_bits;
  };
  std::uint32_t words[painted_rows];
#pragma unroll
  for (int row = 0; row < painted_rows; ++row) words[row] = labels.bits[word_of(row)];
#pragma unroll
  for (int row = 0; row < painted_rows; ++row) {
    const auto shade = [&](int i) {
      const int bit = x % word_bits + i;
      if ((words[row] >> bit & 1) == 0) return Pixel{};
      if (sizeof(T) < sizeof(float) || shades == nullptr) return Pixel{T::full};
      return Pixel{shades[labels.blob_of(Labels::node_at(word_of(row), words[row], bit))]};
    };
    write(output, x, top + row, PackedRun<T>::of(shade, false));
  }
}

void paint(const Labels& labels, const float* shades, const KernelJob& job) {
  with_sample_type(job.output.rows.shape.format.depth, [&]<class Sample>() {
    using T = Texel<Sample, 1>;
    const Tiling tiling(job.output.region(), {warp_threads * run_texels<T>, warps * painted_rows});
    launch(paint_kernel<T>, {tiling.count}, job.stream, labels, shades, job.output, tiling);
  });
}

}  // namespace

std::size_t labelling_bytes(Size size) { return Labels(size).bytes(); }

void launch_filter(const Components& filter, const KernelJob& job) {
  Labels labels(job.input.shape.size);
  const Buffer memory = job.pool.acquire(labels.bytes());
  labels.place_in(memory);
  const Rect all{0, 0, static_cast<int>(labels.across), labels.size.height};
  const Tiling words(all, {warp_threads, warps});
  const unsigned blocks = divide_up<unsigned>(labels.forest.words, block_threads);
  launch(plant_kernel, {words.count}, job.stream, job.input, labels, words);
  launch(join_kernel, {words.count}, job.stream, labels, filter.joins_corners, words);
  launch(roots_kernel, {blocks}, job.stream, labels);
  add_up(labels.firsts, labels.forest.words + 1, job.pool, job.stream);
  const std::size_t count = fetch(labels.firsts + labels.forest.words, 1, job).front();

  const Buffer room = cleared((count + 1) * sizeof(Blob), job);
  auto* blobs = reinterpret_cast<Blob*>(room.get());
  const Tiling columns(all, {warp_threads, warps * gathered_rows});
  launch(gather_kernel, {columns.count}, job.stream, labels, blobs, columns);
  if (!filter.paints_labels) {
    if (!filter.keeps(1) || !filter.keeps(~0U))
      launch(sift_kernel, {blocks}, job.stream, filter, labels, blobs);
    paint(labels, nullptr, job);
  }
  const std::vector<Blob> found = fetch(blobs, count, job);
  if (filter.paints_labels) {
    const std::vector<float> shades = filter.shades_of(found);
    job.ring.send(room.get(), std::as_bytes(std::span(shades)));
    paint(labels, reinterpret_cast<const float*>(room.get()), job);
  }
  job.findings.push_back(finding_of(job.step, filter.table_of(found)));
}

}  // namespace warplight
