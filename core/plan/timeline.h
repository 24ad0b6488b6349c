#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/plan/measurement.h"
#include "core/plan/node.h"

namespace warplight {

enum class SpanKind {
  allocate,
  upload,
  decode,
  convert,
  kernel,
  encode,
  present,
  download,
  release
};

constexpr std::array<std::string_view, 9> span_kind_names = {"allocate", "upload",   "decode",
                                                             "convert",  "kernel",   "encode",
                                                             "present",  "download", "release"};

constexpr std::string_view name_of(SpanKind kind) {
  return span_kind_names.at(static_cast<std::size_t>(kind));
}

/// The track of work that the host's clock timed. A device's streams follow it.
constexpr int host_track = 0;

/// One measured stretch of work, on the clock of `now_ms`.
struct Span {
  SpanKind kind = SpanKind::kernel;
  std::string name;
  std::size_t bytes = 0;  ///< Moved over the bus, or read plus written by a pass.
  int track = host_track;
  double start_ms = 0;
  double end_ms = 0;
  int strip = 0;  ///< Which piece of a split job it belongs to.

  [[nodiscard]] double duration_ms() const { return end_ms - start_ms; }
};

inline double now_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

/// What one run did and when. Charts, tables and counters are all views of it.
struct Timeline {
  std::vector<Span> spans;
  std::vector<Finding> findings;
  /// The passes that a workspace ran, in order. It does not run those whose results it has kept.
  std::vector<Key> passes = {};

  /// Runs `work` and records it by the host's clock.
  template <class Work>
  void record(SpanKind kind, std::string name, std::size_t bytes, Work&& work) {
    const double start = now_ms();
    work();
    spans.push_back({kind, std::move(name), bytes, host_track, start, now_ms()});
  }

  void append(const Timeline& other) {
    spans.insert(spans.end(), other.spans.begin(), other.spans.end());
    findings.insert(findings.end(), other.findings.begin(), other.findings.end());
    passes.insert(passes.end(), other.passes.begin(), other.passes.end());
  }

  [[nodiscard]] int count(SpanKind kind) const {
    int count = 0;
    for (const Span& span : spans) count += span.kind == kind ? 1 : 0;
    return count;
  }
  [[nodiscard]] double total_ms(SpanKind kind) const {
    double total = 0;
    for (const Span& span : spans) total += span.kind == kind ? span.duration_ms() : 0;
    return total;
  }
};

}  // namespace warplight
