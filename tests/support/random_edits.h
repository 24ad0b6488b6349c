#pragma once

#include "engine/run/streamer.h"
#include "support/random_steps.h"
#include "ui/document.h"

namespace warplight {

/// Seeded edits, undos and changes of image, as a restless user might make them. Some of the chains
/// cannot run.
class RandomEdits {
 public:
  RandomEdits(Document& document, Size size, unsigned seed)
      : document_(document), size_(size), random_(seed) {
    change_image();
  }

  void make_one() {
    const int kind = between(0, 99, random_);
    const int count = document_.step_count();
    if (kind == 0) return change_image();
    if (kind < 10) return document_.history().undo();
    if (kind < 15) return document_.history().redo();
    if (count == 0 || (kind < 30 && count < 6)) return add_step();
    const int step = between(0, count - 1, random_);
    if (kind < 35) return document_.remove_step(step);
    if (kind < 40) return document_.move_step(step, between(0, count - 1, random_));
    if (kind < 45) return document_.set_enabled(step, !document_.chain()[step].enabled);
    const Step other =
        random_step(document_.chain()[step].operation(), document_.image().shape(), random_);
    if (kind < 48) return document_.reset_step(step);
    const std::size_t parameter = random_() % other.values().size();
    document_.set_value(step, parameter, other.values()[parameter]);
  }

  /// Removes the steps that are in error.
  void make_runnable() try {
    plan_chain(document_.chain(), document_.image().shape());
  } catch (const Error& error) {
    document_.remove_step(error.step().value());
    make_runnable();
  }

  /// The document's result, by the way that `apply` takes.
  [[nodiscard]] Image applied(BackendKind backend) const {
    const Image& image = document_.image();
    return Streamer(processors_for(backend))
        .render_image({image, plan_chain(document_.chain(), image.shape())});
  }

 private:
  void change_image() {
    const std::vector<Format> formats = all_formats();
    const int less = between(0, 2, random_) * 7;
    const Shape shape{{size_.width - less, size_.height - less},
                      formats[random_() % formats.size()]};
    document_.open(noise_image(shape, random_), "noise", document_.chain());
  }

  void add_step() {
    const auto grows = [](const Step& step) { return step.operation().group == Group::geometry; };
    const Operation& operation = built_in_operations()[random_() % built_in_operations().size()];
    if (std::ranges::any_of(operation.parameters, &Parameter::is_file)) return add_step();
    Chain chain = document_.chain();
    chain.push_back(random_step(operation, document_.image().shape(), random_));
    if (std::ranges::count_if(chain, grows) > 1) return add_step();
    document_.set_chain(chain);
  }

  Document& document_;
  Size size_;
  Random random_;
};

}  // namespace warplight
