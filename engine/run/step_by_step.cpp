#include "engine/run/step_by_step.h"

namespace warplight {

StepByStep::StepByStep(const Chain& chain, const Image& source)
    : links_(chain),
      graph_(source.shape()),
      nodes_(lower_chain(graph_, chain, links_)),
      used_(links_.used()),
      images_{{Links::source, source}} {
  int next_given = Links::first_given;
  for (const auto& [name, content] : chain.given) images_[next_given--] = content->image;
  for (const int step : used_) {
    for (const int maker : makers(step)) last_readers_[maker] = step;
  }
  // A step that measures may come after the result, and read it.
  last_readers_[links_.result] = static_cast<int>(chain.size());
}

std::vector<int> StepByStep::makers(int step) const {
  std::vector<int> makers = {links_.steps[step].picture};
  for (const auto& [parameter, maker] : links_.steps[step].named) makers.push_back(maker);
  return makers;
}

std::vector<Image> StepByStep::images_of(const std::vector<int>& makers) const {
  std::vector<Image> images;
  images.reserve(makers.size());
  for (const int maker : makers) images.push_back(images_.at(maker));
  return images;
}

Pipeline StepByStep::pipeline_from(const std::vector<int>& makers, const Node& result,
                                   int step) const {
  std::vector<Source> known;
  for (const int maker : makers)
    known.push_back({graph_.unrounded(nodes_.at(maker)), images_.at(maker)});
  const Image picture = std::exchange(known.front().image, {});
  return {picture, graph_.part(std::move(known), result, step).plan(result, Fusion::on)};
}

Pipeline StepByStep::pipeline(int step) const {
  return pipeline_from(makers(step), graph_.unrounded(nodes_.at(step)), step);
}

Pipeline StepByStep::ending() const {
  return pipeline_from({links_.result}, nodes_.at(links_.result), -1);
}

void StepByStep::set_result(int step, const Image& result) {
  images_[step] = result;
  for (const int maker : makers(step)) {
    if (last_readers_.at(maker) == step) images_.erase(maker);
  }
}

}  // namespace warplight
