#include "library/runtime.h"

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "core/image/sensor.h"
#include "engine/files/chain_file.h"
#include "engine/raw/developing.h"
#include "engine/reports/measurements.h"
#include "library/views.h"

namespace warplight {
namespace {

/// By its number, or else its `as`, or else its operation.
std::size_t step_called(const std::string& word, const Chain& chain) {
  std::vector<std::size_t> found;
  std::vector<std::string> steps;
  for (std::size_t i = 0; i < chain.size(); ++i) {
    if (word == concat(i + 1) || (chain[i].has("as") && word == chain[i].text("as"))) return i;
    if (word == chain[i].operation().name) found.push_back(i);
    steps.push_back(concat(i + 1, " (", chain[i].operation().name, ")"));
  }
  if (found.size() == 1) return found.front();
  throw Error(concat(
      found.empty() ? "no step is " : "several steps are ", cite(word),
      "; give STEP.PARAMETER, where STEP is ",
      steps.empty() ? "one that the chain has" : alternatives({steps.begin(), steps.end()})));
}

void check_beside(const wl::ConstView& view, const wl::ConstView& input, const std::string& what) {
  check_view(view, what);
  if (view.device == input.device) return;
  throw Error(concat("the image is in ", place_text(input.device), " and ", what, " in ",
                     place_text(view.device), "; put them in one place"));
}

std::vector<wl::Table> public_tables(const Chain& chain, const std::vector<Finding>& findings) {
  std::vector<wl::Table> tables;
  if (findings.empty()) return tables;
  for (const auto& [step, operation, name, table] : tables_of(chain, findings)) {
    tables.push_back({step + 1,
                      std::string(operation),
                      name,
                      {table->columns.begin(), table->columns.end()},
                      table->cells,
                      {table->channels.begin(), table->channels.end()}});
  }
  return tables;
}

}  // namespace

std::shared_ptr<const Recipe::Planned> Call::plan(bool planes) const {
  PlanRequest asked = request;
  auto planned = recipe.plan(asked);
  const wl::Shape result = public_shape(planned->plan.output());
  const auto text = [](const wl::Shape& shape) {
    return concat(shape.width, "×", shape.height, " with ", counted(shape.channels, "channel"));
  };
  if (result.width != output.shape.width || result.height != output.shape.height ||
      result.channels != output.shape.channels)
    throw Error(concat("the output is ", text(output.shape), ", and the result is ", text(result)));
  asked.planes = planes;
  return planes ? recipe.plan(asked) : planned;
}

Runtime::Runtime(const Chain& chain) { adopt(with_absolute_paths(chain)); }

void Runtime::adopt(Chain chain) {
  for (const std::string& name : names_to_give(chain)) chain.given[name] = nullptr;
  Chain loaded = files_.load(std::move(chain));
  loaded.given.clear();
  auto recipe = std::make_shared<const Recipe>(std::move(loaded));
  const std::scoped_lock lock(mutex_);
  recipe_.swap(recipe);
}

std::shared_ptr<const Recipe> Runtime::recipe() const {
  const std::scoped_lock lock(mutex_);
  return recipe_;
}

void Runtime::set(std::string_view parameter, std::string_view value) {
  const std::scoped_lock lock(editing_);
  Chain chain = recipe()->chain();
  const std::string text = lower_case(parameter);
  const std::size_t dot = std::min(text.find('.'), text.size());
  Step& step = chain[step_called(text.substr(0, dot), chain)];
  const std::string name = text.substr(std::min(dot + 1, text.size()));
  if (!is_identifier(join(split(name, '-'), "_")))
    throw Error(concat(cite(name), " is not the name of a parameter; give STEP.PARAMETER"));
  assign(step, name, value);
  adopt(with_absolute_paths(std::move(chain)));
}

std::vector<wl::Table> Runtime::run(const Recipe& recipe, const wl::ConstView& input,
                                    const wl::View& output, const wl::Options& options) {
  check_view(input, "the image");
  check_beside(output, input, "the output");
  for (const auto& [name, view] : options.images) check_beside(view, input, concat('@', name));
  if ((output.strides.row == 0 && output.shape.height > 1) ||
      (output.strides.pixel == 0 && output.shape.width > 1) ||
      (output.strides.channel == 0 && output.shape.channels > 1))
    throw Error("the output has a stride of 0; give it room for every sample");
  Call call{recipe, recipe.request_for(input.shape, options), input, output, options};
  call.request.depth = shape_of(output.shape, {}).format.depth;
  return public_tables(recipe.chain(),
                       input.device == wl::host ? on_host_.run(call) : on_device_.run(call));
}

Image Runtime::run_on_file(const Image& file, wl::Backend backend) {
  Plan plan = plan_chain(fitted_to(recipe()->chain(), file), file.shape());
  const Format format = plan.output().format;
  if (!file.shape().format.is_raw() || format.space != file.metadata->sensor->linear_srgb)
    plan = converted(plan, nullptr, format.depth);
  Image result(plan.output());
  on_host_.render({file, plan}, result.rows(), choice_of(backend));
  return result;
}

}  // namespace warplight
