#include "engine/files/formats/vips.h"

#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engine/files/image_file.h"

namespace warplight {

namespace {

/// Null on a thread that never asks for its warnings, which is one of libvips's own.
thread_local std::vector<std::string>* own_warnings = nullptr;
std::mutex mutex;
std::vector<std::string> pool_warnings;

void keep_warning(const gchar* /*domain*/, GLogLevelFlags /*level*/, const gchar* text,
                  gpointer /*data*/) {
  constexpr std::size_t most = 8;
  const std::scoped_lock lock(mutex);
  std::vector<std::string>& kept = own_warnings != nullptr ? *own_warnings : pool_warnings;
  if (kept.size() < most && std::ranges::count(kept, text) == 0) kept.emplace_back(text);
}

int pass_on_rows(VipsRegion* out, void* sequence, void* /*image*/, void* progress,
                 gboolean* /*stop*/) try {
  auto* in = static_cast<VipsRegion*>(sequence);
  const VipsRect* area = &out->valid;
  static_cast<const RowProgress*>(progress)->wait_for(VIPS_RECT_BOTTOM(area));
  return vips_region_prepare(in, area) != 0
             ? -1
             : vips_region_region(out, in, area, area->left, area->top);
} catch (const Cancelled&) {
  return -1;
}

}  // namespace

void start_vips() {
  static std::once_flag once;
  std::call_once(once, [] {
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, keep_warning, nullptr);
    if (VIPS_INIT("warplight") != 0) throw Error("libvips did not start: " + vips_cause());
    vips_cache_set_max(0);
  });
}

std::shared_ptr<void> limit_codec_threads(int threads) {
  start_vips();
  const int before = vips_concurrency_get();
  vips_concurrency_set(threads);
  return {nullptr, [before](void* /*nothing*/) { vips_concurrency_set(before); }};
}

std::vector<std::string> take_vips_warnings() {
  thread_local std::vector<std::string> own;
  own_warnings = &own;
  const std::scoped_lock lock(mutex);
  std::ranges::move(std::exchange(pool_warnings, {}), std::back_inserter(own));
  return std::exchange(own, {});
}

vips::VImage vips_image_over(const Rows& rows) {
  return vips::VImage::new_from_memory(rows.data, rows.bytes(), rows.window.width,
                                       rows.window.height, rows.channels,
                                       band_format(rows.shape.format.depth));
}

vips::VImage as_rows_come(const vips::VImage& image, const RowProgress& progress) {
  vips::VImage gated(vips_image_new());
  VipsImage* in = image.get_image();
  g_object_ref(in);
  vips_object_local(gated.get_image(), in);
  if (vips_image_pipelinev(gated.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, in, nullptr) != 0 ||
      vips_image_generate(gated.get_image(), vips_start_one, pass_on_rows, vips_stop_one, in,
                          const_cast<RowProgress*>(&progress)) != 0)
    throw vips::VError("");
  return gated;
}

void for_each_row(const vips::VImage& image, const std::stop_token& stop,
                  const std::function<void(int y, std::string_view bytes)>& take) {
  const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(
      vips_region_new(image.get_image()), g_object_unref);
  constexpr int rows_at_once = 16;
  for (int top = 0; top < image.height(); top += rows_at_once) {
    throw_if_stopped(stop);
    const VipsRect strip{0, top, image.width(), std::min(rows_at_once, image.height() - top)};
    if (!region || vips_region_prepare(region.get(), &strip) != 0) throw vips::VError("");
    for (int y = top; y < top + strip.height; ++y) {
      take(y, {reinterpret_cast<const char*>(VIPS_REGION_ADDR(region.get(), 0, y)),
               VIPS_IMAGE_SIZEOF_LINE(image.get_image())});
    }
  }
}

std::string vips_cause(std::string_view gravest) {
  const std::unique_ptr<char, decltype(&g_free)> report(vips_error_buffer_copy(), g_free);
  const std::vector<std::string_view> lines = split(report.get(), '\n');
  const auto found = std::ranges::find_if(
      lines, [&](std::string_view line) { return contains(lower_case(line), gravest); });
  std::string_view line = found == lines.end() ? lines.front() : *found;
  // Each line opens with the name of a libvips function, which tells a user nothing.
  if (const std::size_t colon = line.find(": "); colon != std::string_view::npos) {
    line.remove_prefix(colon + 2);
  }
  return std::string(line.empty() ? unknown_cause : trimmed(line));
}

}  // namespace warplight
