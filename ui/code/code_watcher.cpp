#include "ui/code/code_watcher.h"

#include "engine/code/sliders.h"
#include "engine/code/trust.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

std::string key_of_code(const Step& step) {
  const bool is_inline = !step.has("file") && step.operation().find_parameter("pixel");
  return concat(step.operation().name,
                is_inline ? " holds " + step.text("pixel") : " names " + step.text("file"));
}

fs::file_time_type stamp_of(const fs::path& path) {
  std::error_code missing;
  return fs::last_write_time(path, missing);
}

}  // namespace

CodeWatcher::CodeWatcher(Document& document) : document_(document) {
  // A small part of the half second in which a save should show.
  constexpr int pace_ms = 40;
  pace_.setInterval(pace_ms);
  connect(&pace_, &QTimer::timeout, this, &CodeWatcher::look);
  connect(&document, &Document::edited, this, [this] {
    if (std::exchange(image_, document_.source()) != image_) {
      followed_.clear();
      fitted_.clear();
    }
    std::erase_if(fitted_, [this](const auto& one) {
      return one.first >= document_.step_count() ||
             !document_.chain()[one.first].operation().runs_code();
    });
    std::set<std::string> used;
    for (const Step& step : document_.chain()) {
      if (step.operation().runs_code()) used.insert(key_of_code(step));
    }
    std::erase_if(known_, [&](const auto& one) { return !used.contains(one.first); });
    used.empty() ? pace_.stop() : pace_.start();
  });
}

const CodeState& CodeWatcher::state_of(const Step& step) {
  const auto [found, is_new] = known_.try_emplace(key_of_code(step));
  Known& known = found->second;
  CodeState& state = known.state;
  if (!is_new) return state;
  try {
    state.source = read_source(
        step, [&](const fs::path& path) { known.stamps.emplace(path, stamp_of(path)); });
    state.is_trusted = is_trusted(*state.source);
  } catch (const Error& error) {
    state.problem = error.what();
  }
  return state;
}

std::optional<int> CodeWatcher::untrusted_step() {
  for (int index = 0; index < document_.step_count(); ++index) {
    const Step& step = document_.chain()[index];
    if (!step.enabled || !step.operation().runs_code()) continue;
    if (const CodeState& state = state_of(step); state.source && !state.is_trusted) return index;
  }
  return std::nullopt;
}

void CodeWatcher::remember(const Step& step) try {
  if (step.has("file")) followed_.insert(key_of_code(step));
  const CodeState& state = state_of(step);
  if (state.source) remember_trust(*state.source);
  known_.at(key_of_code(step)).state.is_trusted = true;
} catch (const Error& error) {
  emit failed("The code cannot be trusted: " + QString(error.what()));
}

void CodeWatcher::allow(const Step& step) {
  remember(step);
  announce();
}

void CodeWatcher::accept_typing(const Step& step) {
  known_.erase(key_of_code(step));
  remember(step);
  if (step.has("file")) announce();
}

void CodeWatcher::look() {
  const auto is_stale = [](const auto& stamp) { return stamp_of(stamp.first) != stamp.second; };
  bool any = false;
  for (const Step& step : document_.chain()) {
    if (!step.operation().runs_code()) continue;
    const std::string key = key_of_code(step);
    static_cast<void>(state_of(step));
    if (std::ranges::none_of(known_.at(key).stamps, is_stale)) continue;
    any = true;
    known_.erase(key);
    if (followed_.contains(key)) remember(step);
  }
  if (any) announce();
}

Step CodeWatcher::fitted_to_code(int index, Step step) try {
  const std::optional<CodeSource>& source = state_of(step).source;
  // An editor may empty a file before it writes it.
  if (!source || source->parts.front().text.empty()) return step;
  auto& [chosen, left] = fitted_[index];
  const SliderValues now = slider_values(step);
  // Whatever differs from how the step was left is the user's own doing.
  std::erase_if(chosen, [&, &left = left](const auto& value) {
    return left.contains(value.first) && !now.contains(value.first);
  });
  for (const auto& [name, value] : now) {
    if (!left.contains(name) || left.at(name) != value) chosen[name] = value;
  }
  step = with_values_for(sliders_in(*source), chosen, step);
  left = slider_values(step);
  return step;
} catch (const Error&) {
  return step;  // The next frame says what is wrong with its sliders.
}

void CodeWatcher::announce() {
  Chain chain = document_.chain();
  for (int index = 0; index < std::ssize(chain); ++index) {
    Step& step = chain[index];
    if (step.operation().find_parameter(any_slider) && step.has("file"))
      step = fitted_to_code(index, step);
  }
  document_.change([&] { return chain; }, "Follow the code's sliders");
  document_.read_code_again();
  emit changed();
}

}  // namespace warplight
