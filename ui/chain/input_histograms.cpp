#include "ui/chain/input_histograms.h"

#include "engine/editing/pyramid.h"
#include "engine/editing/rearranging.h"
#include "engine/raw/developing.h"
#include "engine/run/backends.h"
#include "engine/run/workspace.h"

namespace warplight {
namespace {

constexpr int longest_side = 256;
constexpr int bins = 256;

/// Picks pixels, because averaging them would narrow the histogram.
Image reduced(const Image& source) {
  if (source.shape().format.is_raw()) return reduced_towards(source, longest_side / 2);
  const Size size = source.shape().size;
  const int stride = divide_up(std::max(size.width, size.height), longest_side);
  Image copy(Shape{{divide_up(size.width, stride), divide_up(size.height, stride)},
                   source.shape().format});
  for_each_pixel(copy.shape().bounds(), [&](int x, int y) {
    store_pixel(copy.rows(), x, y, load_pixel(source.rows(), x * stride, y * stride));
  });
  return copy;
}

Histogram histogram_of(const Image& image) {
  const Format format = image.shape().format;
  Histogram histogram(bins);
  for_each_pixel(image.shape().bounds(), [&](int x, int y) {
    const Pixel pixel = load_pixel(image.rows(), x, y);
    if (format.alpha && pixel.a == 0) return;
    for (int channel = 0; channel < (format.colour ? 3 : 1); ++channel) {
      const float level = pixel.channel(channel) * (255 / format.full());
      if (!std::isnan(level)) ++histogram.at(std::lround(std::clamp(level, 0.F, 255.F)));
    }
  });
  return histogram;
}

Histogram histogram_after(const Chain& chain, const Image& source, const std::stop_token& stop) {
  try {
    Workspace workspace(make_backend(BackendKind::cpu), Workspace::Keep::nothing);
    workspace.set_source(reduced(source));
    return histogram_of(workspace.render_image(
        plan_chain(fitted_to(chain, workspace.source()), workspace.source().shape()), stop));
  } catch (...) {
    // A step that is sound at full size, such as a crop, may not fit the small copy.
    return {};
  }
}

}  // namespace

void InputHistograms::request(const Edit& edit, int step) {
  if (edit.source.rows().data != source_.rows().data) entries_.clear();
  source_ = edit.source;
  const Chain earlier = before_step(edit.chain, step);
  const auto [place, is_new] = entries_.try_emplace(step);
  Entry& entry = place->second;
  if (!is_new && entry.earlier == earlier) {
    emit counted(step, entry.histogram);
    return;
  }
  entry.earlier = earlier;
  entry.counting.stop();
  entry.counting.queue(
      [this, &entry, step, earlier, source = source_](const Background::Task& task) {
        task.report([this, &entry, step, histogram = histogram_after(earlier, source, task.stop)] {
          entry.histogram = histogram;
          emit counted(step, histogram);
        });
      });
}

}  // namespace warplight
