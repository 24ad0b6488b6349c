#include "engine/run/step_by_step.h"

namespace warplight {

StepByStep::StepByStep(const Chain& chain, const Image& source)
    : chain_(chain), links_(chain), used_(links_.used()), images_{{Links::source, source}} {
  for (const int step : used_) {
    for (const int maker : makers(step)) last_readers_[maker] = step;
  }
}

std::vector<int> StepByStep::makers(int step) const {
  std::vector<int> makers = {links_.steps[step].picture};
  for (const auto& [parameter, maker] : links_.steps[step].named) makers.push_back(maker);
  return makers;
}

std::vector<Image> StepByStep::inputs(int step) const {
  std::vector<Image> inputs;
  for (const int maker : makers(step)) inputs.push_back(images_.at(maker));
  return inputs;
}

Pipeline StepByStep::pipeline(int step) const {
  const Links::Reads& reads = links_.steps[step];
  Step alone = chain_[step];
  for (const auto& [parameter, maker] : reads.named) {
    alone.set(parameter, File{alone.text(parameter),
                              std::make_shared<FileContent>(FileContent{images_.at(maker)})});
  }
  const Image& picture = images_.at(reads.picture);
  return {picture, plan_step(alone, picture.shape())};
}

void StepByStep::set_result(int step, const Image& result) {
  images_[step] = result;
  for (const int maker : makers(step)) {
    if (last_readers_.at(maker) == step) images_.erase(maker);
  }
}

}  // namespace warplight
