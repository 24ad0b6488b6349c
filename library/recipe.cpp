#include "library/recipe.h"

#include "core/chain/links.h"
#include "engine/run/forecast.h"
#include "library/channel_order.h"
#include "library/views.h"

namespace warplight {
namespace {

bool suits_gpu(const Plan& plan) {
  constexpr double round_trip_ms = 0.2;
  Forecast forecast{.start_ms = round_trip_ms};
  forecast.add(plan);
  return forecast.sooner() == BackendKind::cuda;
}

}  // namespace

Recipe::Recipe(Chain chain) : chain_(std::move(chain)), names_(names_to_give(chain_)) {}

PlanRequest Recipe::request_for(const wl::Shape& input, const wl::Options& options) const {
  PlanRequest request{shape_of(input, "the image"), {}, options.order, {}};
  for (const auto& [typed, view] : options.images) {
    const std::string name = lower_case(typed);
    if (!names_.contains(name)) {
      throw Error(concat("an image is given as ", cite(typed), ", but the chain reads ",
                         names_.empty() ? "no other" : concat("only @", join(names_, ", @"))));
    }
    if (!request.given.emplace(name, shape_of(view.shape, concat('@', name))).second)
      throw Error(concat("@", name, " is given twice; a name's case does not matter"));
  }
  for (const std::string& name : names_) {
    if (!request.given.contains(name)) {
      throw Error(
          concat("the chain reads @", name, ", and no step has that name; give an image under it"));
    }
  }
  return request;
}

Chain Recipe::chain_for(const PlanRequest& request) const {
  Chain chain = chain_;
  for (const auto& [name, shape] : request.given)
    chain.given[name] = std::make_shared<const FileContent>(FileContent{Image(shape, nullptr)});
  return chain;
}

wl::Shape Recipe::result_shape(const wl::Shape& input, const wl::Options& options) const {
  wl::Shape shape = public_shape(plan(request_for(input, options))->plan.output());
  if (input.type == wl::Type::float16 && shape.type == wl::Type::float32) shape.type = input.type;
  return shape;
}

std::shared_ptr<const Recipe::Planned> Recipe::plan(const PlanRequest& request) const {
  constexpr std::size_t most_plans = 64;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [asked, planned] : plans_) {
      if (asked == request) return planned;
    }
  }
  const Chain chain = chain_for(request);
  Plan plan = plan_in_order(
      chain, request.input, request.depth,
      request.order == wl::Order::bgr ? colour_ends(chain, request.input) : ColourEnds{});
  if (request.planes) plan = in_planes(plan);
  const bool gpu = suits_gpu(plan);
  auto planned = std::make_shared<const Planned>(Planned{std::move(plan), gpu});
  const std::scoped_lock lock(mutex_);
  plans_.emplace_front(request, planned);
  if (plans_.size() > most_plans) plans_.pop_back();
  return planned;
}

}  // namespace warplight
