#include "cpu/estimate.h"
#include "core/plan/instruction.h"

namespace warplight {
namespace {

// In nanoseconds of one core.
constexpr double per_byte = 0.4;
constexpr double vectorised_operation = 0.1;
constexpr double scalar_operation = 0.5;

/// For one pixel. Most filters do about the arithmetic that they do on the GPU.
template <class Kind>
double filter_ns(const Kind& /*filter*/, const Stage& stage) {
  constexpr bool scalar =
      std::is_base_of_v<WholeImage, Kind> || std::is_same_v<Kind, Rotate> || Drawn<Kind>;
  return stage.cost() * (scalar ? scalar_operation : vectorised_operation);
}

double filter_ns(const Bilateral& /*filter*/, const Stage& stage) {
  const Format format = stage.input.format;
  const bool by_opencv = format.depth == Depth::u8 && !format.alpha;
  return stage.cost() * (by_opencv ? vectorised_operation : scalar_operation) / 3;
}

/// It takes a core about twice as long as its arithmetic alone would.
double filter_ns(const NoiseByCosines& /*filter*/, const Stage& stage) {
  return 2 * stage.cost() * vectorised_operation;
}

double filter_ns(const Morphology& filter, const Stage& stage) {
  constexpr double per_compared_byte = 0.02;
  const Format format = stage.input.format;
  const Size size = filter.size;
  const int compared = filter.element == Morphology::Element::rect ? size.width + size.height
                                                                   : size.width * size.height;
  return per_compared_byte * compared * format.channels() * sample_bytes(format.depth);
}

double filter_ns(const Median& filter, const Stage& stage) {
  constexpr double by_histogram = 80;
  constexpr double by_sorting = 10;
  const double window = filter.size * filter.size;
  const double sample = filter.size <= 5            ? window * vectorised_operation
                        : filter.depth == Depth::u8 ? by_histogram
                                                    : window * by_sorting;
  return sample * stage.input.format.channels();
}

}  // namespace

double pixel_ns(const Pass& pass) {
  double parts_ns = 0;
  for (const Pass& part : pass.parts)
    parts_ns += pixel_ns(part) * static_cast<double>(part.output().size.area());
  if (!pass.parts.empty()) return parts_ns / static_cast<double>(pass.output().size.area());
  if (const Filter* filter = filter_of(pass)) {
    return std::visit([&](const auto& kind) { return filter_ns(kind, pass.stages[0]); }, *filter);
  }
  constexpr double look_up = 20;
  double operations = 0;
  for (const Segment& segment : pass.segments) {
    operations += segment.table ? look_up : pass.cost(segment);
  }
  return operations * vectorised_operation;
}

double region_ns(const Pass& pass, Rect region) {
  // Half of a separable filter's work is along the rows, those of the halo included.
  const int halo_rows =
      filter_as<Smoothing>(pass) != nullptr ? pass.needs(region).height - region.height : 0;
  return pixel_ns(pass) * region.width * (region.height + halo_rows / 2.);
}

double estimated_core_ms(const Plan& plan) {
  double ns = 0;
  for (const Pass& pass : plan.passes) {
    std::size_t bytes = Image::bytes_of(pass.output());
    for (const Node& input : pass.inputs) bytes += Image::bytes_of(input.shape);
    ns += per_byte * static_cast<double>(bytes) +
          pixel_ns(pass) * static_cast<double>(pass.output().size.area());
  }
  return ns / 1e6;
}

}  // namespace warplight
