#pragma once

#include <functional>

#include "core/chain/chain_text.h"
#include "engine/run/backends.h"
#include "engine/run/workspace.h"
#include "support/gpu.h"
#include "support/images.h"

namespace warplight {

/// Runs chains on one backend, into memory that is poisoned first, so that an unwritten pixel
/// shows. A chain that ends in a mask's step gives that mask.
class Runner {
 public:
  explicit Runner(BackendKind kind) : workspace_(make_backend(kind), Workspace::Keep::nothing) {}

  Image run(const Chain& chain, const Image& input, Fusion fusion = Fusion::on);
  Image run(std::string_view chain, const Image& input) { return run(parse_chain(chain), input); }
  Image run(const Plan& plan, const Image& input);
  /// Computes the result one region at a time. `regions(bounds)` must cover it.
  Image run_in(const std::function<std::vector<Rect>(Rect)>& regions, const Chain& chain,
               const Image& input, Fusion fusion = Fusion::on);

 private:
  Image render(const Plan& plan, const std::vector<Rect>& regions, const Image& input);

  Workspace workspace_;
};

/// Tests that hold on several backends. On `cuda` they are skipped where there is no GPU.
class BackendTest : public testing::TestWithParam<BackendKind> {
 protected:
  void SetUp() override;

  /// How far this backend may lie from `reference`.
  static Tolerance tolerance_of(const Step& step);
  /// Whether the step's result is within that of `reference`'s.
  testing::AssertionResult agrees(const Step& step, const Image& input);
  /// The samples of the chain's result.
  std::vector<float> result(std::string_view chain, const Image& input) {
    return samples_of(backend_->run(chain, input));
  }

  std::optional<Runner> backend_;
  Runner reference_{BackendKind::reference};
  Random random_{2024};
};

/// The chain, with `content` as every file that it names.
Chain with_file(std::string_view chain, const Image& content);

std::string backend_test_name(const testing::TestParamInfo<BackendKind>& info);

}  // namespace warplight

#define ON_BACKENDS(Suite, ...) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), backend_test_name)
#define ON_FAST_BACKENDS(Suite) ON_BACKENDS(Suite, BackendKind::cpu, BackendKind::cuda)
#define ON_ALL_BACKENDS(Suite) \
  ON_BACKENDS(Suite, BackendKind::reference, BackendKind::cpu, BackendKind::cuda)
