#include "engine/profiling/profile.h"

#include <map>

#include "core/text.h"

namespace warplight {

double total_ms(const std::vector<Phase>& phases, SpanKind kind) {
  double total = 0;
  for (const Phase& phase : phases) total += phase.kind == kind ? phase.time.median : 0;
  return total;
}

double Floors::copy_rate() const { return gigabytes_per_second(copy_bytes, copy.median); }

std::optional<Bound> Steps::bound_of(const PassFigures& pass) const {
  if (!floors || !pass.gpu) return std::nullopt;
  const double launch = floors->launch.median;
  const double memory = floors->copy.median * static_cast<double>(pass.bytes) /
                        static_cast<double>(floors->copy_bytes);
  if (pass.gpu->median - launch - memory > std::max(launch, memory)) return Bound::arithmetic;
  return memory > launch ? Bound::memory : Bound::launches;
}

std::optional<double> Steps::saved_by_fusion(std::size_t pass) const {
  if (passes.at(pass).alone) return std::nullopt;
  std::optional<double> saved;
  for (std::size_t part = pass + 1; part < passes.size() && passes[part].alone; ++part) {
    saved = saved.value_or(-passes[pass].time().median) + passes[part].time().median;
  }
  return saved;
}

std::string track_name(int track) {
  return track == host_track ? "host" : concat("stream ", track);
}

std::vector<std::pair<std::string, std::vector<Span>>> lanes_of(const Trace& trace) {
  std::map<SpanKind, std::vector<Span>> copies;
  std::map<int, std::vector<Span>> own;
  for (const Span& span : trace.spans) {
    own[span.track].push_back(span);
    if (span.kind == SpanKind::upload || span.kind == SpanKind::download)
      copies[span.kind].push_back(span);
  }
  std::vector<std::pair<std::string, std::vector<Span>>> lanes;
  for (auto& [kind, spans] : copies)
    lanes.emplace_back(concat(name_of(kind), "s"), std::move(spans));
  for (auto& [lane, spans] : own) lanes.emplace_back(track_name(lane), std::move(spans));
  return lanes;
}

const Run* Profile::run(BackendKind backend) const {
  const auto found = std::ranges::find(runs, backend, &Run::backend);
  return found == runs.end() ? nullptr : &*found;
}

void Profile::note(const std::string& text) {
  if (std::ranges::find(notes, text) == notes.end()) notes.push_back(text);
}

std::string_view processor_of(BackendKind backend) {
  return backend == BackendKind::cuda ? "GPU" : backend == BackendKind::cpu ? "CPU" : "Reference";
}

std::string time_text(double ms) { return figure_text(ms) + " ms"; }

std::string bytes_text(std::size_t bytes) {
  return bytes < megabyte ? concat(divide_up<std::size_t>(bytes, 1024), " kB")
                          : megabytes_text(bytes);
}

double gigabytes_per_second(std::size_t bytes, double ms) {
  return ms > 0 ? static_cast<double>(bytes) / ms / 1e6 : 0;
}

}  // namespace warplight
