#include <map>

#include "core/text.h"
#include "engine/profiling/reports.h"
#include "engine/reports/json.h"
#include "engine/reports/report_files.h"

namespace warplight {

std::string profile_trace_events(const Profile& profile) {
  Json events = Json::array();
  int process = 0;
  for (const Trace& trace : profile.traces) {
    const auto name = [&](const char* what, int lane, const std::string& text) {
      events.push_back({{"ph", "M"},
                        {"name", what},
                        {"pid", process},
                        {"tid", lane},
                        {"args", {{"name", text}}}});
    };
    ++process;
    name("process_name", 0, trace.name);
    std::vector<Span> spans = trace.spans;
    std::ranges::sort(spans, {},
                      [](const Span& span) { return std::pair(span.start_ms, span.end_ms); });
    std::map<int, double> ends_us;
    for (const Span& span : spans) {
      if (!ends_us.contains(span.track))
        name("thread_name", span.track + 1, track_name(span.track));
      // Perfetto drops a slice that overlaps its neighbour, even by the rounding of an event's
      // time.
      constexpr double gap_us = 0.002;
      const double start_us = std::max(1000 * span.start_ms, ends_us[span.track]);
      const double duration_us = std::max(1000 * span.end_ms - start_us, 0.);
      ends_us[span.track] = start_us + duration_us + gap_us;
      events.push_back({{"ph", "X"},
                        {"name", span.name},
                        {"cat", name_of(span.kind)},
                        {"pid", process},
                        {"tid", span.track + 1},
                        {"ts", start_us},
                        {"dur", duration_us},
                        {"args", {{"bytes", span.bytes}, {"strip", span.strip}}}});
    }
  }
  return json_text({{"displayTimeUnit", "ms"},
                    {"otherData", {{"version", trace_label}}},
                    {"traceEvents", events}});
}

}  // namespace warplight
