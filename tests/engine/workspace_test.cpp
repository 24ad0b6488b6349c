#include "support/backend_test.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

class Editing : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (!backend_) return;
    workspace_.emplace(make_backend(GetParam()), Workspace::Keep::edits);
    workspace_->set_source(source_);
  }

  /// Renders into the backend's own memory, and returns the names of the passes that ran.
  std::vector<std::string> edit(const Chain& chain) {
    const Plan plan = plan_chain(chain, source_.shape());
    if (!output_.buffer)
      output_ = workspace_->backend().allocate(plan.output(), plan.output().bounds());
    std::vector<std::string> ran;
    for (const Span& span :
         workspace_->render(plan, workspace_->backend().target_for(output_)).spans) {
      if (span.kind == SpanKind::kernel) ran.push_back(span.name);
    }
    return ran;
  }

  Image source_ = noise_image({{320, 200}, rgb8}, random_);
  std::optional<Workspace> workspace_;
  OwnedRows output_;
};

TEST_P(Editing, ChangingValuesAllocatesNothingAndMovesNoImage) {
  Chain chain = with_file(
      "exposure | add image=x | blur sigma=0 | dilate size=1 | invert | blur | erode", source_);
  edit(chain);
  const Counters before = workspace_->counters();
  for (int i = 0; i < 100; ++i) {
    const std::size_t step = std::array{0, 2, 3, 5}.at(i % 4);
    chain[step].set(0, double(between(1, step == 0 ? 3 : 60, random_)));
    edit(chain);
  }
  EXPECT_EQ(before.uploads, GetParam() == BackendKind::cuda ? 2 : 0);
  EXPECT_EQ(workspace_->counters().uploads, before.uploads);
  EXPECT_EQ(workspace_->counters().allocations, before.allocations);
  EXPECT_EQ(workspace_->counters().downloads, 0);
}

TEST_P(Editing, DraggingAStepRerunsOnlyFromItsPass) {
  for (const char* level : {"1", "2"})
    edit(parse_chain(concat("invert | blur | threshold level=", level, " | dilate")));
  EXPECT_EQ(edit(parse_chain("invert | blur | threshold level=3 | dilate")),
            (std::vector<std::string>{"threshold", "dilate"}));
}

TEST_P(Editing, AnyHistoryOfEditsEndsInTheSamePixelsAsAFreshRun) {
  Chain chain =
      parse_chain("gamma value=2 | blur sigma=1 | saturation | dilate | convolve | invert");
  for (int i = 0; i < 60; ++i) {
    Step& step = chain[random_() % chain.size()];
    step = random_step(step.operation(), source_.shape(), random_);
    step.enabled = random_() % 4 != 0;
    ASSERT_TRUE(identical(workspace_->render_image(plan_chain(chain, source_.shape())),
                          backend_->run(chain, source_)))
        << "after " << i << " edits: " << chain_line(chain);
  }
}

TEST_P(Editing, AnEditRerunsOnlyWhatDependsOnIt) {
  const auto with_sigma = [&](int sigma, std::string_view name) {
    return edit(parse_chain(concat("mask-brush strokes=0.5,0.5 as=m | median as=", name,
                                   " | dilate as=wide | blur sigma=", sigma, " from=@", name,
                                   " | subtract image=@wide mask=@m")));
  };
  with_sigma(1, "a");
  EXPECT_EQ(std::ranges::count(with_sigma(2, "a"), "mask-brush"), 0);
  EXPECT_EQ(with_sigma(3, "renamed"), (std::vector<std::string>{"blur", "subtract"}));
}

TEST_P(Editing, AnyHistoryOfEditsToAGraphEndsInTheSamePixelsAsAFreshRun) {
  const Image source = noise_image({{50, 30}, rgb8}, random_);
  workspace_->set_source(source);
  for (int graph = 0; graph < 12; ++graph) {
    Chain chain = random_graph(10, source.shape(), random_);
    for (int i = 0; i < 12; ++i) {
      Step& step = chain[random_() % chain.size()];
      if (step.operation().group != Group::geometry && !step.operation().measures())
        step.set("mix", between(1, 3, random_) / 3.);
      ASSERT_TRUE(identical(workspace_->render_image(plan_to_last(chain, source.shape())),
                            backend_->run(chain, source)))
          << chain_line(chain);
    }
  }
}

TEST_P(Editing, AStoppedRenderLeavesTheWorkspaceUsable) {
  const Chain chain = parse_chain("blur | invert");
  const Plan plan = plan_chain(chain, source_.shape());
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(workspace_->render_image(plan, stop.get_token()), Cancelled);
  EXPECT_TRUE(identical(workspace_->render_image(plan), backend_->run(chain, source_)));
}

ON_FAST_BACKENDS(Editing);

}  // namespace
}  // namespace warplight
