#include "core/plan/gathering.h"

#include "core/plan/instruction.h"

namespace warplight {
namespace {

std::optional<Finding> settle_map(HistogramMap& filter, Pass& pass, const CountParts& count) {
  Stage& stage = pass.stages.front();
  stage.constants = std::make_shared<const std::vector<float>>(
      filter.tables_from(count(filter.counted(), {filter.entries()})));
  filter.tables = stage.constants->data();
  // A device keeps tables by key, and these hold for one image only.
  const std::string_view bytes(reinterpret_cast<const char*>(filter.tables),
                               stage.constants->size() * sizeof(float));
  stage.key = key_of(concat(stage.key, " ", bytes));
  if (!filter.finds_level()) return std::nullopt;
  return Finding{stage.step, filter.tables[0]};
}

/// Copies of the plan share the original.
Filter& own_filter(Pass& pass) {
  const auto own = std::make_shared<Computation>(*pass.stages.front().computation);
  pass.stages.front().computation = own;
  return std::get<Filter>(own->work);
}

template <class Sample>
void trace_as(const Rows& marks, const std::stop_token& stop) {
  constexpr auto white = static_cast<Sample>(full_scale(depth_of<Sample>));
  const Rect bounds = marks.window;
  const auto is_weak = [&](const Sample* pixel) { return *pixel != 0 && *pixel != white; };
  const auto for_each_weak = [&](auto visit) {
    for (int y = 0; y < bounds.height; ++y) {
      throw_if_stopped(stop);
      const Sample* pixel = marks.at<Sample>(0, y);
      for (int x = 0; x < bounds.width; ++x, pixel += marks.channels) {
        if (is_weak(pixel)) visit(x, y);
      }
    }
  };
  const auto paint = [&](int x, int y, Sample value) {
    std::fill_n(marks.at<Sample>(x, y), std::min(marks.channels, 3), value);
  };
  const auto around = [&](int x, int y) { return Rect{x, y, 1, 1}.grown(1, 1).clamped(bounds); };
  std::vector<Rect> front;
  for_each_weak([&](int x, int y) {
    bool is_reached = false;
    for_each_pixel(around(x, y),
                   [&](int u, int v) { is_reached |= *marks.at<Sample>(u, v) == white; });
    if (is_reached) front.push_back({x, y, 1, 1});
    while (!front.empty()) {
      const Rect next = front.back();
      front.pop_back();
      for_each_pixel(next, [&](int u, int v) {
        if (!is_weak(marks.at<Sample>(u, v))) return;
        paint(u, v, white);
        front.push_back(around(u, v));
      });
    }
  });
  for_each_weak([&](int x, int y) { paint(x, y, 0); });
}

}  // namespace

bool keep_to_marks(Pass& pass) {
  auto* canny = std::get_if<Canny>(&own_filter(pass));
  if (canny != nullptr) canny->task = Task::count;
  return canny != nullptr;
}

void trace_marks(const Rows& marks, const std::stop_token& stop) {
  with_sample_type(marks.shape.format.depth,
                   [&]<class Sample>() { trace_as<Sample>(marks, stop); });
}

std::optional<Finding> settle(Pass& pass, const CountParts& count) {
  Filter& filter = own_filter(pass);
  if (auto* levels = std::get_if<AutoLevels>(&filter)) {
    levels->task = Task::count;
    levels->search([&] { return count(pass.input().bounds(), {AutoLevels::entries}); });
    levels->task = Task::map;
    return std::nullopt;
  }
  if (auto* normalize = std::get_if<Normalize>(&filter)) {
    normalize->task = Task::count;
    normalize->settle(count(pass.input().bounds(), Normalize::layout).data());
    normalize->task = Task::map;
    return std::nullopt;
  }
  if (auto* measure = std::get_if<Measure>(&filter)) {
    measure->task = Task::count;
    return finding_of(pass.stages.front().step,
                      measure->table_of(count(pass.input().bounds(), Measure::layout)));
  }
  auto& map = std::get<HistogramMap>(filter);
  map.task = Task::count;
  const auto finding = settle_map(map, pass, count);
  map.task = Task::map;
  return finding;
}

}  // namespace warplight
