// The 8-bit convolution at any size, on the tensor cores. It is bound by the products: one for each
// row of the kernel, 128 samples and digit of the weights.
//
// Weights are rounded to a fixed point, and written in up to three digits of base 256. The sums are
// exact, so that rounding is the only error, and a kernel whose weights need none gives the
// definition's bits. A block parts its tile into planes. A warp slides down eight rows of one, so
// each row that it loads serves up to eight products.

#include "core/ops/convolve.h"
#include "kernels/access/slide.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/byte_tensor.cuh"

namespace warplight {
namespace {

constexpr Size tile_size{product_pixels, slide_length* block_threads / warp_threads};

/// The weights as whole numbers, over 2^shift.
struct FixedPoint {
  int digits;
  int shift;
};

/// One digit if that is all but exact, or else the fewest that keep every sum within a quarter of a
/// level. Nothing if three are too few.
std::optional<FixedPoint> fixed_point_of(const Convolve& filter) {
  const std::span weights(filter.weights, filter.size.area());
  double largest = 0;
  double reach = std::abs(filter.offset) + 1;
  for (const float weight : weights) {
    largest = std::max<double>(largest, std::abs(weight));
    reach += 255 * std::abs(weight);
  }
  for (int digits = 1; digits <= 3; ++digits) {
    const double room = std::min(std::ldexp(127, 8 * digits - 8) / largest, 0x1p30 / reach);
    const int shift = std::ilogb(room);
    if (shift < 1) continue;
    double over = 0;
    double under = 0;
    const double scale = std::ldexp(1, shift);
    const auto lost = [&](double value) { return value - std::rint(value * scale) / scale; };
    for (const float weight : weights) (lost(weight) > 0 ? over : under) += std::abs(lost(weight));
    const double error = 255 * std::max(over, under) + std::abs(lost(filter.offset));
    if (error <= (digits == 1 ? 0.01 : 0.25)) return FixedPoint{digits, shift};
  }
  return std::nullopt;
}

struct Weights {
  Weights(const Convolve& filter, FixedPoint fixed, int tile_rows)
      : point(fixed),
        size(filter.size),
        halo(round_up(size.width / 2, 4)),
        width(product_pixels + halo + (size.width - 1) / 2),
        bands_across(divide_up(width - product_pixels + segment_pixels, band_samples)),
        pitch(product_pixels - segment_pixels + bands_across * band_samples),
        plane_bytes(pitch * (tile_rows + size.height - 1)),
        offset(std::lrint(std::ldexp(filter.offset, point.shift))) {}

  FixedPoint point;
  Size size;
  int halo;   ///< On the left of a staged row.
  int width;  ///< Of a staged row.
  int bands_across;
  int pitch;
  int plane_bytes;
  int offset;
  /// By digit from the highest, then from the left, then by row. One more can be read ahead.
  const uint4* bands = nullptr;
};

const uint4* place_bands(const Convolve& filter, const Weights& layout, const KernelJob& job) {
  const Size size = filter.size;
  const std::size_t count =
      (layout.point.digits * layout.bands_across * size.height + 1) * warp_threads;
  const auto fill = [&](std::byte* to) {
    std::vector<int> whole(size.area());
    for (std::size_t i = 0; i < whole.size(); ++i)
      whole[i] = std::lrint(std::ldexp(filter.weights[i], layout.point.shift));
    std::vector<uint4> bands;
    for (int digit = layout.point.digits - 1; digit >= 0; --digit) {
      for_each_pixel({0, 0, size.height, layout.bands_across}, [&](int row, int band) {
        for (int lane = 0; lane < warp_threads; ++lane) {
          bands.push_back(byte_band(lane, [&](int result, int word, int byte) {
            const int sample = band * band_samples + lane % 4 * 8 + 4 * word + byte;
            const int column = sample - layout.halo - result + size.width / 2;
            if (column < 0 || column >= size.width) return 0;
            // Each digit runs from −128 to 127.
            return ((whole[column * size.height + row] + 0x808080) >> 8 * digit) - 0x80;
          }));
        }
      });
    }
    bands.resize(count);
    job.ring.send(to, std::as_bytes(std::span(bands)));
  };
  return reinterpret_cast<const uint4*>(
      job.ring.find_or_fill(job.key, count * sizeof(uint4), fill));
}

/// One plane's results in the warp's eight rows, each as this thread's quad.
__device__ __forceinline__ void convolve_plane(const Weights& weights, const std::byte* first,
                                               std::uint32_t (&results)[slide_length]) {
  ByteSums sums[slide_length];
  const uint4* bands = weights.bands + threadIdx.x % warp_threads;
#pragma unroll 1
  for (int digit = 0; digit < weights.point.digits; ++digit) {
#pragma unroll
    for (int i = 0; i < 4 * slide_length; ++i) sums[i / 4].at[i % 4] *= 256;
#pragma unroll 1
    for (int band = 0; band < weights.bands_across; ++band) {
      slide<slide_length, warp_threads>(
          bands, weights.size.height,
          [&](int row) {
            return load_vector<uint2>(first + band * band_samples + row * weights.pitch);
          },
          [&](int j, const uint4& weight, uint2 samples) { sums[j].add(weight, samples); });
      bands += weights.size.height * warp_threads;
    }
  }
  const int shift = weights.point.shift;
#pragma unroll
  for (int j = 0; j < slide_length; ++j) {
    const auto rounded = [&](int i) {
      const int sum = sums[j].at[i] + weights.offset;
      return (sum + ((1 << (shift - 1)) - 1) + (sum >> shift & 1)) >> shift;
    };
    results[j] = side_by_side(clamp_to_bytes(rounded(0), rounded(1), rounded(2), rounded(3)));
  }
}

template <class T>
__global__ void __launch_bounds__(block_threads, 3)
    convolve_kernel(const __grid_constant__ Weights weights,
                    const __grid_constant__ BorderedTexels<T> source,
                    const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int colours = T::channels == 1 ? 1 : 3;
  const Rect tile = tiling.tile();
  const Rect staged{tile.x - weights.halo, tile.y - weights.size.height / 2, weights.width,
                    tile.height + weights.size.height - 1};
  for_each_quad<10>(source, staged, [&](int column, int row, Quad<T> quad) {
    if constexpr (colours > 1) quad = transposed(quad);
#pragma unroll
    for (int c = 0; c < colours; ++c)
      store_vector(shared_memory() + c * weights.plane_bytes + row * weights.pitch + column,
                   quad.word[c]);
  });
  __syncthreads();

  const int lane = threadIdx.x % warp_threads;
  const int row = threadIdx.x / warp_threads * slide_length;
  const Rect region = output.region();
  if (tile.y + row >= min(tile.bottom(), region.bottom())) return;
  const std::byte* first =
      shared_memory() + row * weights.pitch + lane / 4 * segment_pixels + lane % 4 * 8;
  std::uint32_t planes[colours][slide_length];
#pragma unroll
  for (int c = 0; c < colours; ++c)
    convolve_plane(weights, first + c * weights.plane_bytes, planes[c]);

  const int x = tile.x + own_quad();
  if (x >= region.right() || x + 4 <= region.x) return;
  Quad<T> results[slide_length];
#pragma unroll
  for (int j = 0; j < slide_length; ++j) {
    if constexpr (colours == 1) {
      results[j] = {planes[0][j]};
    } else {
      results[j] = transposed({planes[0][j], planes[1][j], planes[2][j], ~0U});
    }
  }
  if (colours > 1 && source.rows.shape.format.alpha) {
#pragma unroll
    for (int j = 0; j < slide_length; ++j) {
      const int y = min(tile.y + row + j, region.bottom() - 1);
      results[j] = results[j].with_alpha_of(load_vector<Quad<T>>(texel_at<T>(source.rows, x, y)));
    }
  }
#pragma unroll
  for (int j = 0; j < slide_length; ++j) write(output, x, tile.y + row + j, results[j]);
}

template <class T>
void launch_as(const Convolve& filter, FixedPoint point, const KernelJob& job) {
  constexpr std::size_t planes = T::channels == 1 ? 1 : 3;
  // Turing has no room for a whole tile of colours under the largest kernels.
  Size tile = tile_size;
  while (planes * Weights(filter, point, tile.height).plane_bytes > job.limits.shared_bytes)
    tile.height -= slide_length;
  Weights weights(filter, point, tile.height);
  weights.bands = place_bands(filter, weights, job);
  const std::size_t shared = planes * weights.plane_bytes;
  constexpr double tensor_speed = 8;
  job.in_bands(job.cost / tensor_speed, 0, [&](const Target& band) {
    const Tiling tiling(band.region(), tile);
    launch(convolve_kernel<T>, {tiling.count, block_threads, shared}, job.stream, weights,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

bool reads_packed(const Convolve& filter, Format format) {
  return format.depth == Depth::u8 && std::max(filter.size.width, filter.size.height) > 9 &&
         fixed_point_of(filter);
}

bool launch_tensor_convolution(const Convolve& filter, const KernelJob& job) {
  // A stencil in floats is quicker up to here.
  if (job.input.shape.format.depth != Depth::u8 ||
      std::max(filter.size.width, filter.size.height) <= 5)
    return false;
  const std::optional<FixedPoint> point = fixed_point_of(filter);
  if (!point) return false;
  job.input.channels == 1 ? launch_as<Gray8>(filter, *point, job)
                          : launch_as<Rgba8>(filter, *point, job);
  return true;
}

}  // namespace warplight
