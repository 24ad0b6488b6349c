#include "render/draft_presenter.h"

#include "engine/editing/scaling.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

constexpr std::int64_t most_pixels = 1'600'000;

}  // namespace

std::optional<Presented> DraftPresenter::present(const Edit& edit, const Plan& plan,
                                                 const Frame& shown, const Viewport& viewport,
                                                 const std::stop_token& stop) try {
  const bool same_view = viewport.result == plan.output().size && shown.result == plan.output();
  const std::int64_t small = std::min(2 * most_pixels, plan.input().size.area() / 2);
  if (!same_view || plan.needs(viewport.visible).size().area() > small) {
    return reduced(edit, stop);
  }
  Presented presented = visible_part(edit.source, plan, viewport.visible, stop);
  presented.picture = shown.picture;
  presented.shown = shown.shown;
  return presented;
} catch (const Error&) {
  // A second image, for one, does not fit the reduced copy.
  return std::nullopt;
}

Presented DraftPresenter::visible_part(const Image& source, const Plan& plan, Rect part,
                                       const std::stop_token& stop) {
  const Image pixels({part.size(), plan.output().format});
  Rows rows = packed_rows(plan.output(), part);
  rows.data = pixels.rows().data;
  workspace_.set_source(source);
  Presented presented;
  presented.timeline = workspace_.render(plan, Target::host(rows), stop);
  presented.detail = {host_picture(pixels, stop), to_qt(part)};
  return presented;
}

Presented DraftPresenter::reduced(const Edit& edit, const std::stop_token& stop) {
  int halvings = 1;
  while (edit.source.shape().size.area() >> (2 * halvings) > most_pixels) ++halvings;
  if (small_source_.empty()) small_source_ = reduced_by(edit.source, halvings, stop);
  workspace_.set_source(small_source_);
  return present_on_host(
      workspace_,
      plan_chain(
          fitted_to(with_lengths_scaled(edit.chain, std::ldexp(1, -halvings)), small_source_),
          small_source_.shape()),
      stop);
}

}  // namespace warplight
