#include "support/backend_test.h"

#include <cstring>

namespace warplight {

Image Runner::run(const Chain& chain, const Image& input, Fusion fusion) {
  return run_in([](Rect bounds) { return std::vector{bounds}; }, chain, input, fusion);
}

Image Runner::run_in(const std::function<std::vector<Rect>(Rect)>& regions, const Chain& chain,
                     const Image& input, Fusion fusion) {
  const Plan plan = plan_chain(chain, input.shape(), fusion);
  Image result(plan.output());
  std::memset(result.rows().data, 0xCD, result.rows().bytes());
  workspace_.set_source(input);
  for (const Rect region : regions(plan.output().bounds())) {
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

Tolerance BackendTest::tolerance_of(const Operation& operation) {
  return GetParam() == BackendKind::cpu ? operation.cpu_tolerance.value_or(operation.tolerance)
                                        : operation.tolerance;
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
