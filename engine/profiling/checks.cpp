#include "engine/profiling/checks.h"

#include "core/plan/pass_job.h"
#include "cpu/parallel.h"
#include "engine/comparison/allowance.h"
#include "engine/comparison/table_difference.h"
#include "engine/run/step_by_step.h"

namespace warplight {
namespace {

/// `reference` is too slow for more, and needs the whole of some steps' input for any part.
std::vector<Rect> patches_of(const Plan& plan) {
  const Rect all = plan.output().bounds();
  constexpr Size patch{256, 32};
  if (all.height <= 3 * patch.height || std::ranges::any_of(plan.passes, &Pass::sees_whole_image)) {
    return {all};
  }
  const int width = std::min(patch.width, all.width);
  std::vector<Rect> patches;
  for (const int half : {0, 1, 2}) {
    const auto along = [half](std::int64_t room) { return static_cast<int>(room * half / 2); };
    patches.push_back(
        {along(all.width - width), along(all.height - patch.height), width, patch.height});
  }
  return patches;
}

/// Nothing if it is within the step's tolerance.
std::optional<Discrepancy> fault_in(const Image& output, const Pipeline& step,
                                    const Step& definition, BackendKind backend,
                                    const std::stop_token& stop) {
  const Allowance allowance =
      allowance_for(definition, backend, BackendKind::reference, output.shape().format.depth);
  const std::vector<Rect> patches = patches_of(step.plan);
  std::vector<Discrepancy> parts(patches.size());
  for_each_band(patches, stop, [&](std::size_t i, Rect patch) {
    Workspace reference(make_backend(BackendKind::reference), Workspace::Keep::nothing);
    reference.set_source(step.source);
    const OwnedRows truth = reference.backend().allocate(output.shape(), patch);
    reference.render(step.plan, Target::host(truth.rows), stop);
    parts[i] = discrepancy_of(
        output.rows(), truth.rows,
        bound_for(allowance.levels, step.plan, step.source.rows(), truth.rows), stop);
  });
  Discrepancy all;
  for (const Discrepancy& part : parts) all.add(part);
  // Stray pixels gather where the picture is flat, so their share is one of the whole image.
  all.pixels = output.shape().size.area();
  return allowance.admits(all) ? std::nullopt : std::optional(all);
}

void check_table(const Measurement& table, const Pipeline& step, const std::stop_token& stop) {
  std::vector<Finding> truth;
  Streamer(processors_for(BackendKind::reference)).render_image(step, stop, 1, &truth);
  if (const TableDifference difference(table, *truth.at(0).table); difference.differs()) {
    throw Error(concat("the table of step ", truth[0].step + 1,
                       " is not reference's, so no time is shown: it has ", difference.text()),
                Blame::backend);
  }
}

}  // namespace

Image checked_result(Streamer& streamer, const Image& image, const Chain& chain,
                     const std::stop_token& stop) {
  const BackendKind backend = streamer.backend().kind();
  StepByStep walk(chain, image);
  for (const int i : walk.steps()) {
    const Pipeline step = walk.pipeline(i);
    std::vector<Finding> found;
    const Image output = streamer.render_image(step, stop, 1, &found);
    walk.set_result(i, output);
    if (backend == BackendKind::reference) continue;
    if (chain[i].operation().measures()) check_table(*found.at(0).table, step, stop);
    if (const auto fault = fault_in(output, step, chain[i], backend, stop)) {
      throw Error(
          concat("step ", i + 1, " (", chain[i].operation().name, ") on ", name_of(backend), " is ",
                 figure_text(fault->max_error), " levels from reference at ", fault->worst.x, ",",
                 fault->worst.y, ", so no time is shown; warplight compare says more"),
          Blame::backend);
    }
  }
  return streamer.render_image(walk.ending(), stop, 1);
}

void check_same(const Image& result, const Image& checked, std::string_view way) {
  const Discrepancy difference = discrepancy_of(result.rows(), checked.rows());
  if (difference.differing == 0) return;
  throw Error(concat("the result ", way, " is wrong in ", difference.differing,
                     " pixels, so no time is shown"),
              Blame::backend);
}

Image poisoned(Image image) {
  std::fill_n(image.rows().data, image.rows().bytes(), std::byte{0xCD});
  return image;
}

Image fetched(Backend& backend, const OwnedRows& owned) {
  const Image image = poisoned(Image(owned.rows.shape));
  const Plan copy = plan_chain({}, owned.rows.shape);
  backend.run({copy.passes.front(), owned.rows, {}, Target::host(image.rows()), {}});
  backend.finish();
  return image;
}

}  // namespace warplight
