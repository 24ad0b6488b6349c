#include "support/backend_test.h"

#include <cstring>

#include "support/random_steps.h"

namespace warplight {

Image Runner::run(const Chain& chain, const Image& input, Fusion fusion) {
  return run_in([](Rect bounds) { return std::vector{bounds}; }, chain, input, fusion);
}

Image Runner::run_in(const std::function<std::vector<Rect>(Rect)>& regions, const Chain& chain,
                     const Image& input, Fusion fusion) {
  const Plan plan = plan_to_last(chain, input.shape(), fusion);
  return render(plan, regions(plan.output().bounds()), input);
}

Image Runner::run(const Plan& plan, const Image& input) {
  return render(plan, {plan.output().bounds()}, input);
}

Image Runner::render(const Plan& plan, const std::vector<Rect>& regions, const Image& input) {
  Image result(plan.output());
  std::memset(result.rows().data, 0xCD, result.rows().bytes());
  workspace_.set_source(input);
  for (const Rect region : regions) {
    workspace_.render(plan, Target::host(result.rows().part(region)));
  }
  return result;
}

void BackendTest::SetUp() {
  if (GetParam() == BackendKind::cuda) {
    SKIP_WITHOUT_GPU();
  }
  backend_.emplace(GetParam());
}

Tolerance BackendTest::tolerance_of(const Step& step) {
  return GetParam() == BackendKind::cpu ? cpu_tolerance_of(step) : gpu_tolerance_of(step);
}

testing::AssertionResult BackendTest::agrees(const Step& step, const Image& input) {
  const Plan plan = plan_step(step, input.shape());
  return within(tolerance_of(step), backend_->run(plan, input), reference_.run(plan, input),
                {input, plan})
         << ", for " << step_text(step).substr(0, 200) << " on " << to_text(input.shape());
}

Chain with_file(std::string_view chain, const Image& content) {
  Chain steps = parse_chain(chain);
  const auto loaded = std::make_shared<const FileContent>(FileContent{content});
  for (Step& step : steps) {
    change_files(step, [&](const Parameter& /*parameter*/, File& file) { file.content = loaded; });
  }
  return steps;
}

std::string backend_test_name(const testing::TestParamInfo<BackendKind>& info) {
  return std::string(name_of(info.param));
}

}  // namespace warplight
