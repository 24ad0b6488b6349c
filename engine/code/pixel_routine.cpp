#include "engine/code/pixel_routine.h"

#include "cpu/strips.h"
#include "engine/code/blaming.h"
#include "engine/code/fault_guard.h"

namespace warplight {
namespace {

static_assert(sizeof(Pixel) == 4 * sizeof(float));

/// The pixels of `part` as the code sees them, row after row.
template <class Sample, int Channels>
WL_VECTORISED void load_tile(const Rows& rows, Rect part, Border border, float full, Pixel* to) {
  const Size size = rows.shape.size;
  const float scale = 1 / full;
  const auto scaled = [=](const Sample* samples) {
    const Pixel p = load_samples(samples, Channels);
    return Pixel{p.r * scale, p.g * scale, p.b * scale, Channels == 4 ? p.a * scale : 1};
  };
  const Pixel nothing{.a = Channels == 4 ? 0.F : 1.F};
  const Rect inside = part.overlap(rows.shape.bounds());
  for (int y = part.y; y < part.bottom(); ++y, to += part.width) {
    const int row = border_index(y, size.height, border);
    if (row == outside_image) {
      std::fill_n(to, part.width, nothing);
      continue;
    }
    for (const auto& [from, end] : {std::pair(part.x, inside.x), {inside.right(), part.right()}}) {
      for (int x = from; x < end; ++x) {
        const int column = border_index(x, size.width, border);
        to[x - part.x] =
            column == outside_image ? nothing : scaled(rows.at<const Sample>(column, row));
      }
    }
    const auto* __restrict samples = rows.at<const Sample>(inside.x, row);
    Pixel* __restrict first = to + (inside.x - part.x);
    for (int i = 0; i < inside.width; ++i) first[i] = scaled(samples + i * Channels);
  }
}

template <class Sample, int Channels>
WL_VECTORISED void store_tile(const Pixel* __restrict from, const Rows& rows) {
  constexpr float full = full_scale(depth_of<Sample>);
  const Rect part = rows.window;
  for (int y = part.y; y < part.bottom(); ++y, from += part.width) {
    auto* __restrict samples = rows.at<Sample>(part.x, y);
    for (int i = 0; i < part.width; ++i) {
      for (int channel = 0; channel < Channels; ++channel)
        samples[i * Channels + channel] = to_sample<Sample>(from[i].channel(channel) * full);
    }
  }
}

float* floats_of(Pixel& pixel) { return reinterpret_cast<float*>(&pixel); }

std::string_view type_of(const Rows& rows) {
  constexpr std::array<std::string_view, 3> names = {"unsigned char", "unsigned short", "float"};
  return names.at(static_cast<std::size_t>(rows.shape.format.depth));
}

PixelRows pixel_rows(const Rows& rows) {
  const Rect window = rows.window;
  return {reinterpret_cast<char*>(rows.data),
          rows.pitch,
          window.x,
          window.y,
          window.right(),
          window.bottom()};
}

}  // namespace

void PixelRoutine::run_on_host(const PassJob& job, BackendKind backend) const {
  const std::shared_ptr<const HostFunction> function = code_->on_host();
  const auto run = [&](Rect region) { run_tiles(*function, job, region); };
  blaming_step_of(job, "code", [&] {
    backend == BackendKind::reference ? run(job.output.region()) : for_each_strip(job, 0, run);
  });
  throw_if_stopped(job.stop);
}

void PixelRoutine::run_tiles(const HostFunction& function, const PassJob& job, Rect region) const {
  const int radius = setting_.radius;
  // Small enough for a core's cache, and large enough to repay the halo.
  const Size most{128, std::clamp(4 * radius, 4, 32)};
  std::vector<Pixel> input(Rect::of(most).grown(radius, radius).size().area());
  std::vector<Pixel> other(most.area());
  std::vector<Pixel> output(most.area());
  const float full = job.input.shape.format.full();
  const auto load = [&](const Rows& rows, Rect part, std::vector<Pixel>& to) {
    with_layout(rows, [&]<class Sample, int Channels>() {
      load_tile<Sample, Channels>(rows, part, border_, full, to.data());
    });
  };
  FaultGuard guard(seconds_, job.stop);
  for (int y = region.y; y < region.bottom(); y += most.height) {
    for (int x = region.x; x < region.right() && !job.stop.stop_requested(); x += most.width) {
      const Rect tile = region.overlap({x, y, most.width, most.height});
      const Rect read = tile.grown(radius, radius);
      load(job.input, read, input);
      if (!job.others.empty()) load(job.others.front(), tile, other);
      const int reach =
          guard.run(function, {floats_of(input[radius * (read.width + 1)]), read.width,
                               floats_of(other.front()), floats_of(output.front()), x, y,
                               tile.width, tile.height, setting_});
      check_reach(reach, radius);
      if (const Format format = job.output.rows.shape.format; format.alpha && !format.colour) {
        for (Pixel& pixel : output) pixel = pixel.with_gray(pixel.r);
      }
      with_layout(job.output.rows, [&]<class Sample, int Channels>() {
        store_tile<Sample, Channels>(output.data(), job.output.rows.part(tile));
      });
    }
  }
}

KernelCall PixelRoutine::call_for(const PassJob& job, Gpu gpu) const {
  constexpr int vector_bytes = 16;
  constexpr std::int64_t most_shared_bytes = 48 << 10;
  const Rows& input = job.input;
  const Rows& other = job.others.empty() ? input : job.others.front();
  const Rows& output = job.output.rows;
  const int radius = setting_.radius;
  const int widest =
      std::max(input.shape.format.padded_channels(), output.shape.format.padded_channels());
  const int run_length = vector_bytes / (widest * sample_bytes(input.shape.format.depth));
  const Size tile = radius > 0 ? Size{neighbour_tile_width, neighbour_tile_height}
                               : Size{run_threads_across * run_length,
                                      pixel_block_threads / run_threads_across * run_rows};
  const std::int64_t tile_bytes =
      Rect::of(tile).grown(radius, radius).size().area() * std::int64_t{sizeof(Pixel)};
  const bool shares_tile = radius > 0 && tile_bytes <= most_shared_bytes;

  std::string variant =
      concat("using Sample = ", type_of(input), ";\nusing OtherSample = ", type_of(other), ";\n");
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, int>>{
           {"input_channels", input.channels},
           {"other_channels", other.channels},
           {"output_channels", output.channels},
           {"alpha", input.shape.format.alpha},
           {"other_alpha", other.shape.format.alpha},
           {"colour", output.shape.format.colour},
           {"has_other", !job.others.empty()},
           {"to_surface", job.output.kind == Target::Kind::surface},
           {"has_neighbours", radius > 0},
           {"shares_tile", shares_tile},
           {"run_length", run_length}})
    variant += concat("constexpr int ", name, " = ", value, ";\n");

  const Rect region = job.output.region();
  const int first_column = region.x / run_length * run_length;
  const int across = divide_up(region.right() - first_column, tile.width);
  const PixelCall call{pixel_rows(input),         pixel_rows(other), pixel_rows(output),
                       job.output.surface,        first_column,      across,
                       static_cast<int>(border_), setting_};
  return {.binary = code_->on_device(variant, gpu.capability),
          .grid = {static_cast<unsigned>(across) * divide_up(region.height, tile.height), 1, 1},
          .block = {pixel_block_threads, 1, 1},
          .shared_bytes = shares_tile ? static_cast<unsigned>(tile_bytes) : 0,
          .arguments = {{.bytes = {reinterpret_cast<const char*>(&call), sizeof call}}}};
}

}  // namespace warplight
