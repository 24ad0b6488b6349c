#include "engine/comparison/comparison.h"

#include <cstring>

#include "cpu/parallel.h"
#include "engine/comparison/similarity.h"
#include "engine/run/step_by_step.h"

namespace warplight {
namespace {

bool identical(const Image& a, const Image& b, const std::stop_token& stop) {
  return discrepancy_of(a.rows(), b.rows(), {}, stop).differing == 0;
}

}  // namespace

const StepComparison* Trail::culprit() const {
  const auto found = std::ranges::find_if_not(steps, &StepComparison::within_tolerance);
  return found == steps.end() ? nullptr : &*found;
}

const StepComparison* Trail::first_unlike_table() const {
  const auto found = std::ranges::find_if(steps, [](const StepComparison& step) {
    return step.accumulated_table && step.accumulated_table->differs();
  });
  return found == steps.end() ? nullptr : &*found;
}

Agreement Comparison::agreement() const {
  // A tolerance in levels says nothing of a count of blobs, or of a wrong table.
  const auto miscounts = [](const StepComparison& step) {
    return step.own_table && step.accumulated_table &&
           (step.own_table->differs() ||
            step.accumulated_table->rows[0] != step.accumulated_table->rows[1]);
  };
  const bool passes =
      tolerance ? whole.past_bound == 0 && !(trail && std::ranges::any_of(trail->steps, miscounts))
      : trail   ? trail->culprit() == nullptr && !trail->fuses_wrongly
                : whole.differing == 0;
  if (!passes) return Agreement::differs;
  const bool tables_differ = trail && trail->first_unlike_table() != nullptr;
  return whole.differing == 0 && !tables_differ ? Agreement::identical
                                                : Agreement::within_tolerance;
}

void check_same_size(Size result, Size file, const std::string& name) {
  if (result == file) return;
  throw Error(concat("the chain's result is ", to_text(result), " and ", name, " is ",
                     to_text(file), "; only images of one size can be compared"));
}

Image with_only(Channels channels, const Image& image) {
  Shape shape = image.shape();
  if (channels == Channels::all || !std::exchange(shape.format.alpha, false)) return image;
  Image colours(shape);
  colours.metadata = image.metadata;
  for_each_band(strips_of(shape.bounds(), 64), {}, [&](std::size_t /*index*/, Rect band) {
    for_each_pixel(band, [&](int x, int y) {
      std::memcpy(colours.rows().at(x, y), image.rows().at(x, y), colours.rows().pixel_bytes());
    });
  });
  return colours;
}

Comparison compare_images(const ImagePair& pair, std::optional<double> tolerance,
                          const std::stop_token& stop) {
  const Rows& a = pair[0].image.rows();
  const Rows& b = pair[1].image.rows();
  check_same_size(a.shape.size, b.shape.size, pair[1].name);
  Comparison comparison;
  comparison.names = {pair[0].name, pair[1].name};
  comparison.shapes = {a.shape, b.shape};
  comparison.tolerance = tolerance;
  comparison.whole = discrepancy_of(a, b, {tolerance.value_or(0)}, stop);
  if (comparison.whole.differing > 0) comparison.ssim = ssim_of(a, b, stop);
  return comparison;
}

Trail follow_steps(ChainRunner& first, ChainRunner& second, const Image& source, const Chain& chain,
                   const ImagePair& results, Channels channels, const std::stop_token& stop) {
  Trail trail;
  StepByStep a(chain, source);
  StepByStep b(chain, source);
  for (const int i : b.steps()) {
    const bool same_input = std::ranges::equal(
        a.inputs(i), b.inputs(i),
        [&](const Image& one, const Image& other) { return identical(one, other, stop); });
    const Pipeline step = b.pipeline(i);
    std::array<std::vector<Finding>, 3> found;
    auto& [found_own, found_accumulated, found_expected] = found;
    const Image own = first.run(step, stop, &found_own);
    const Image accumulated = same_input ? own : first.run(a.pipeline(i), stop, &found_accumulated);
    const Image expected = second.run(step, stop, &found_expected);
    a.set_result(i, accumulated);
    b.set_result(i, expected);
    if (!chain[i].enabled) continue;

    StepComparison& figures = trail.steps.emplace_back();
    figures.step = i;
    figures.name = chain[i].operation().name;
    figures.per_pixel = std::ranges::none_of(step.plan.passes, &Pass::is_filter);
    if (chain[i].operation().measures()) {
      const Measurement& table = *found_expected.at(0).table;
      figures.own_table.emplace(*found_own.at(0).table, table);
      figures.accumulated_table.emplace(*(same_input ? found_own : found_accumulated).at(0).table,
                                        table);
    }
    const Image trusted = with_only(channels, expected);
    figures.allowance =
        allowance_for(chain[i], first.kind(), second.kind(), step.plan.output().format.depth);
    figures.own = discrepancy_of(
        with_only(channels, own).rows(), trusted.rows(),
        bound_for(figures.allowance.levels, step.plan, step.source.rows(), trusted.rows()), stop);
    figures.accumulated = same_input ? figures.own
                                     : discrepancy_of(with_only(channels, accumulated).rows(),
                                                      trusted.rows(), {}, stop);
  }
  if (!identical(with_only(channels, second.run(b.ending(), stop)), results[1].image, stop))
    trail.fuses_wrongly = second.kind();
  if (!identical(with_only(channels, first.run(a.ending(), stop)), results[0].image, stop))
    trail.fuses_wrongly = first.kind();
  return trail;
}

}  // namespace warplight
