#include "core/ops/measuring/measure.h"

#include "core/plan/lowering.h"

namespace warplight {
namespace {

/// The carries are passed up first, so that equal sums give the same bits however they were made.
long double value_of(std::span<const std::uint64_t> digits, int fraction_bits) {
  constexpr std::int64_t base = std::int64_t{1} << SumPlaces::digit_bits;
  std::vector<std::int64_t> carried;
  std::int64_t carry = 0;
  for (const std::uint64_t digit : digits) {
    carry += static_cast<std::int64_t>(digit);
    carried.push_back(carry & (base - 1));
    carry >>= SumPlaces::digit_bits;
  }
  auto value = static_cast<long double>(carry);
  for (std::size_t i = carried.size(); i-- > 0;)
    value = value * base + static_cast<long double>(carried[i]);
  return std::ldexp(value, -fraction_bits);
}

/// The channels that have a row, by their place in a pixel.
std::vector<int> channels_of(Format format) {
  std::vector<int> channels = format.colour ? std::vector{0, 1, 2} : std::vector{0};
  if (format.alpha) channels.push_back(3);
  return channels;
}

/// One channel of a piece of a row, of the pixels that `is_chosen`.
template <class Sample>
void count_samples(const Sample* samples, int stride, std::span<const std::uint8_t> is_chosen,
                   std::uint64_t* digits, Extremes& extremes) {
  const auto add = [&](int place, std::uint64_t amount) { digits[place] += amount; };
  RunningSums sums;
  Extremes own = extremes;
  for (std::size_t i = 0; i < is_chosen.size(); ++i, samples += stride) {
    if (is_chosen[i] == 0) continue;
    if constexpr (std::is_integral_v<Sample>) {
      sums.add_whole(*samples);
    } else {
      if (!is_finite(*samples)) continue;
      sums.add_float(*samples, add);
    }
    own.add_finite(*samples);
  }
  sums.flush(add);
  extremes = own;
}

}  // namespace

Operation Measure::declare() {
  return {.name = "measure",
          .group = Group::measuring,
          .help = "Gives the count, mean, deviation, least and greatest of the samples",
          .meaning =
              "A row for each channel, in the samples' own units, as OpenCV's meanStdDev and "
              "minMaxLoc give them. With a mask it takes the pixels where that is not black. "
              "Samples that are not finite are left out. The picture passes on unchanged."};
}

void Measure::lower(const Step& step, Lowering& stages) {
  Lowering aside = stages;
  Given given;
  if (step.has("mask")) given.images = {AsBinary::mask_of(step, stages)};
  aside.add(Measure{{}, stages.format()}, Shape{{1, 1}, {.colour = false}}, std::move(given));
}

void Measure::count(const Rows& input, Rect region, std::uint64_t* counts,
                    const OverStrips& over_strips) const {
  const std::vector<int> channels = channels_of(format);
  merge_strips(region, layout, counts, over_strips, [&](Rect strip, Counts& own) {
    std::array<Extremes, 4> extremes;
    const std::vector<std::uint8_t> all(RunningSums::capacity, 1);
    for (int y = strip.y; y < strip.bottom(); ++y) {
      for (int x = strip.x; x < strip.right(); x += RunningSums::capacity) {
        const std::span is_chosen(
            mask.data != nullptr ? mask.at<const std::uint8_t>(x, y) : all.data(),
            std::min(RunningSums::capacity, strip.right() - x));
        with_sample_type(format.depth, [&]<class Sample>() {
          for (const std::size_t c : channels) {
            count_samples(input.at<const Sample>(x, y) + c, input.channels, is_chosen,
                          &own[c * SumPlaces::end], extremes.at(c));
          }
        });
      }
    }
    for (const std::size_t c : channels)
      std::ranges::copy(extremes.at(c).as_counts(), &own[first_extreme + c * Extremes::counts]);
  });
}

Measurement Measure::table_of(const Counts& counts) const {
  Measurement table{{"count", "mean", "deviation", "least", "greatest"}};
  for (const std::size_t c : channels_of(format)) {
    table.channels.push_back(c == 0 && !format.colour ? "gray" : Merge::channels.at(c));
    const std::span own = std::span(counts).subspan(c * SumPlaces::end, SumPlaces::end);
    const auto count = static_cast<double>(own[SumPlaces::count]);
    const long double sum =
        value_of(own.first(SumPlaces::squares).subspan(SumPlaces::sum), SumPlaces::fraction_bits);
    const long double squares =
        value_of(own.subspan(SumPlaces::squares), 2 * SumPlaces::fraction_bits);
    const Extremes extremes = Extremes::of(&counts[first_extreme + c * Extremes::counts]);
    const long double spread = extremes.least < extremes.greatest ? squares * count - sum * sum : 0;
    const double none = std::numeric_limits<double>::quiet_NaN();
    const std::array<double, 4> figures = {
        static_cast<double>(sum / count),
        static_cast<double>(std::sqrt(std::max(spread, 0.L)) / count), extremes.least,
        extremes.greatest};
    table.cells.push_back(count);
    for (const double figure : figures) table.cells.push_back(count > 0 ? figure : none);
  }
  return table;
}

Measurement Measure::define(const Rows& input, const Rows& /*output*/,
                            const OverStrips& over_strips) const {
  Counts counts(layout.size);
  count(input, input.shape.bounds(), counts.data(), over_strips);
  return table_of(counts);
}

}  // namespace warplight
