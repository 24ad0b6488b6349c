#include "ui/document.h"

#include "core/chain_text.h"

namespace warplight {

void Document::set_image(Image image, const QString& source) {
  image_ = std::move(image);
  source_ = source;
  emit image_replaced();
  announce_edit();
}

void Document::set_chain(Chain chain) {
  chain_ = std::move(chain);
  emit steps_replaced();
  announce_edit();
}

void Document::add_step(const Operation& operation) {
  Chain chain = chain_;
  chain.push_back(parse_chain(concat(operation.name, " ", operation.starter)).front());
  set_chain(std::move(chain));
}

void Document::remove_step(int step) {
  Chain chain = chain_;
  chain.erase(chain.begin() + step);
  set_chain(std::move(chain));
}

void Document::swap_steps(int first, int second) {
  Chain chain = chain_;
  std::swap(chain.at(first), chain.at(second));
  set_chain(std::move(chain));
}

void Document::set_enabled(int step, bool enabled) {
  Step changed = chain_.at(step);
  changed.enabled = enabled;
  replace_step(step, std::move(changed));
}

void Document::set_value(int step, std::size_t parameter, Value value) {
  Step changed = chain_.at(step);
  changed.set(parameter, std::move(value));
  replace_step(step, std::move(changed));
}

void Document::replace_step(int index, Step step) {
  if (step == chain_.at(index)) return;
  chain_.at(index) = std::move(step);
  emit step_changed(index);
  announce_edit();
}

void Document::announce_edit() {
  if (!image_.empty()) emit edited();
}

}  // namespace warplight
