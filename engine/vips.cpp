#include "engine/vips.h"

#include <mutex>

#include "core/error.h"
#include "core/text.h"
#include "engine/image_file.h"

namespace warplight {

void start_vips() {
  static std::once_flag once;
  std::call_once(once, [] {
    const auto ignore = [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {};
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore, nullptr);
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
