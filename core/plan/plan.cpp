#include "core/plan/plan.h"

#include "core/chain/chain_text.h"
#include "core/plan/lowering.h"

namespace warplight {
namespace {

bool folds_into_table(const Stage& stage) {
  return stage.is_per_sample() && stage.input.format.depth != Depth::f32;
}

/// Adds a per-pixel stage to a pass, unless its program is full.
bool join_program(Pass& pass, const Stage& stage) {
  const bool table = folds_into_table(stage);
  if (table && !pass.segments.empty() && pass.segments.back().table &&
      pass.segments.back().count < max_instructions) {
    ++pass.segments.back().count;
  } else if (pass.segments.size() < max_instructions) {
    pass.segments.push_back({pass.stages.size(), 1, table});
  } else {
    return false;
  }
  pass.stages.push_back(stage);
  return true;
}

}  // namespace

const Filter* filter_of(const Pass& pass) {
  return std::get_if<Filter>(&pass.stages.front().computation->work);
}

bool Pass::sees_whole_image() const {
  const auto whole = []<class Kind>(const Kind& kind) {
    if constexpr (std::is_base_of_v<Gathering, Kind>) return kind.task == Task::all;
    return std::is_base_of_v<WholeImage, Kind>;
  };
  return is_filter() && std::visit(whole, *filter_of(*this));
}

bool Pass::gathers() const {
  const auto gathers = []<class Kind>(const Kind&) { return std::is_base_of_v<Gathering, Kind>; };
  return sees_whole_image() && std::visit(gathers, *filter_of(*this));
}

Rect Pass::needs(Rect region) const {
  if (!is_filter()) return region;
  return std::visit([&](const auto& kind) { return kind.needs(region); }, *filter_of(*this))
      .clamped(input().bounds());
}

double Pass::cost(const Segment& segment) const {
  double sum = 0;
  for (std::size_t i = 0; i < segment.count; ++i) sum += stages[segment.first + i].cost();
  return sum;
}

std::string Pass::table_key(const Segment& segment) const {
  std::string key = to_text(stages[segment.first].input.format);
  for (std::size_t i = 0; i < segment.count; ++i) key += stages[segment.first + i].key;
  return key;
}

std::string Pass::name() const {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if (i == 0 || stages[i].step != stages[i - 1].step) names.emplace_back(stages[i].name);
  }
  return join(names, " | ");
}

bool Pass::computes_same(const Pass& other) const {
  return std::ranges::equal(stages, other.stages, {}, &Stage::key, &Stage::key);
}

std::vector<Rect> Plan::regions_for(Rect region) const {
  std::vector<Rect> regions(passes.size() + 1, region);
  for (std::size_t i = passes.size(); i-- > 0;) {
    // The whole of an output is given the whole of its input, though a crop reads less. That keeps
    // it reusable when the step is edited, and lets `cpu` hand it to OpenCV.
    const bool whole = regions[i + 1] == passes[i].output().bounds();
    regions[i] = whole ? passes[i].input().bounds() : passes[i].needs(regions[i + 1]);
  }
  return regions;
}

Plan plan_chain(const Chain& chain, const Shape& input, Fusion fusion) {
  std::vector<Stage> stages;
  for (std::size_t index = 0; index < chain.size(); ++index) {
    const Step& step = chain[index];
    if (!step.enabled) continue;
    const Shape shape = stages.empty() ? input : stages.back().output;
    Lowering lowering(shape);
    blaming_step(chain, index, [&] {
      if (step.operation().sees == Sees::srgb) return lowering.lower_in_srgb(step);
      step.operation().lower(step, lowering);
      if (step.operation().sees == Sees::data) lowering.make_data();
    });
    const std::string text = concat(step_text(step), " ", key_of(shape.format.space));
    int part = 0;
    for (Stage& stage : std::move(lowering).stages()) {
      stage.step = static_cast<int>(index);
      stage.name = step.operation().name;
      stage.key = concat(text, " #", part++, " ", stage.operand ? stage.operand->key : "");
      stages.push_back(std::move(stage));
    }
  }
  return plan_stages(std::move(stages), input, fusion);
}

Plan converted(const Plan& plan, const ColourSpace* space, Depth depth, Fusion fusion) {
  const Format result = plan.output().format;
  Lowering lowering(plan.output());
  if (space == result.space) {
    ChangeDepth::convert(depth, lowering);
  } else {
    lowering.convert(space, depth);
  }
  const Format output = lowering.format();
  std::vector<Stage> stages;
  for (const Pass& pass : plan.passes)
    stages.insert(stages.end(), pass.stages.begin(), pass.stages.end());
  for (Stage& stage : std::move(lowering).stages()) {
    stage.name = "output";
    stage.key = concat("output ", stages.size(), " ", to_text(output), " ", key_of(space));
    stages.push_back(std::move(stage));
  }
  stages.back().output.format = output;
  // The copy of an empty chain has nothing left to do.
  if (stages.size() > 1 && stages.front().name == "copy") stages.erase(stages.begin());
  return plan_stages(std::move(stages), plan.input(), fusion);
}

Plan plan_stages(std::vector<Stage> stages, const Shape& input, Fusion fusion) {
  if (stages.empty()) stages.push_back({computation_of(PixelOp(Copy{})), input, input, -1, "copy"});
  Plan plan;
  for (const Stage& stage : stages) {
    if (stage.is_filter()) {
      plan.passes.push_back({{stage}, {}});
      continue;
    }
    const bool may_join =
        !plan.passes.empty() && !plan.passes.back().is_filter() &&
        (fusion == Fusion::on || plan.passes.back().stages.back().step == stage.step);
    if (!may_join || !join_program(plan.passes.back(), stage)) {
      join_program(plan.passes.emplace_back(), stage);
    }
  }
  return plan;
}

template <class Sample>
std::vector<Sample> tabulate(const Pass& pass, const Segment& segment, int colours) {
  constexpr std::size_t entries = std::size_t{1} << (8 * sizeof(Sample));
  std::vector<Instruction> run;
  for (std::size_t i = 0; i < segment.count; ++i) {
    run.push_back(pass.stages[segment.first + i].instruction());
  }
  std::vector<Sample> table(entries * colours);
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = static_cast<Sample>(table_entry(run.data(), static_cast<int>(run.size()),
                                               static_cast<float>(i % entries),
                                               static_cast<int>(i / entries)));
  }
  return table;
}

template std::vector<std::uint8_t> tabulate(const Pass&, const Segment&, int);
template std::vector<std::uint16_t> tabulate(const Pass&, const Segment&, int);

}  // namespace warplight
