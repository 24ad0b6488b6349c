#include "engine/comparison/compared_run.h"

#include "engine/comparison/pattern.h"

namespace warplight {

ComparedRun::ComparedRun(Image source, Chain chain, const ComparisonOptions& options,
                         std::stop_token stop)
    : source_(std::move(source)),
      chain_(std::move(chain)),
      channels_(options.channels),
      stop_(std::move(stop)) {
  const auto result_on = [&](BackendKind kind) {
    ChainRunner& runner =
        runners_.emplace_back(kind, options.gpu_options, options.fusion, options.strips);
    return ComparedImage{std::string(name_of(kind)), runner.run(source_, chain_, stop_)};
  };
  results_ = {result_on(options.backends[0]),
              options.against ? *options.against : result_on(options.backends[1])};
  for (ComparedImage& result : results_) result.image = with_only(channels_, result.image);
  comparison_ = compare_images(results_, options.tolerance, stop_);
  if (options.against)
    comparison_.pattern =
        pattern_of(results_[0].image, results_[1].image, comparison_.whole, stop_);
}

const Comparison& ComparedRun::with_trail() {
  if (runners_.size() == 2)
    comparison_.trail =
        follow_steps(runners_[0], runners_[1], source_, chain_, results_, channels_, stop_);
  return comparison_;
}

}  // namespace warplight
