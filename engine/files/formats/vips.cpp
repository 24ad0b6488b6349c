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

std::string vips_cause() {
  const std::unique_ptr<char, decltype(&g_free)> report(vips_error_buffer_copy(), g_free);
  std::string_view line = split(report.get(), '\n').front();
  // Each line opens with the name of a libvips function, which tells a user nothing.
  if (const std::size_t colon = line.find(": "); colon != std::string_view::npos) {
    line.remove_prefix(colon + 2);
  }
  return std::string(line.empty() ? "the data is damaged" : trimmed(line));
}

}  // namespace warplight
