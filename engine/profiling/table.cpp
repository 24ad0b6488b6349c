#include <cmath>

#include "core/text.h"
#include "engine/profiling/reports.h"
#include "engine/reports/text_table.h"

namespace warplight {
namespace {

std::string cell(double ms) { return std::isnan(ms) ? "" : fixed_text(ms, 3); }

std::string rate_cell(std::size_t bytes, const Figure& time) {
  return bytes > 0 ? fixed_text(gigabytes_per_second(bytes, time.median), 1) : "";
}

TextTable figures_table(std::string title) {
  return TextTable(
      {std::move(title), "median ms", "±", "mean", "std dev", "min", "p95", "runs", "GB/s"});
}

void add_figure(TextTable& table, const std::string& label, const Figure& time,
                std::size_t bytes = 0) {
  table.add({"  " + label, cell(time.median), cell(time.uncertainty), cell(time.mean),
             cell(std::sqrt(time.variance)), cell(time.minimum), cell(time.p95),
             time.count > 0 ? concat(time.count) : "", rate_cell(bytes, time)});
}

void add_phases(TextTable& table, const std::vector<Phase>& phases) {
  for (const Phase& phase : phases) {
    const std::string_view kind = name_of(phase.kind);
    add_figure(table, phase.name == kind ? phase.name : concat(kind, ": ", phase.name), phase.time,
               phase.bytes);
  }
}

std::string once_text(const Run& run) {
  std::string text = "  once: ";
  if (run.backend == BackendKind::cuda)
    text += concat("start-up ", time_text(run.startup_ms), "; ");
  text += "first run " + time_text(run.first_run_ms);
  if (run.backend == BackendKind::cuda && !run.first_phases.empty()) {
    text += concat(", with ", time_text(total_ms(run.first_phases, SpanKind::allocate)),
                   " of allocating and ", time_text(run.loading_ms),
                   " more in kernels, which load then");
    if (run.streams_ms > 0)
      text += concat(";\n        opening the strips' streams ", time_text(run.streams_ms));
  }
  return text + '\n';
}

std::string run_text(const Run& run, const Machine& machine) {
  const int threads = run.backend == BackendKind::cpu ? machine.threads : 1;
  TextTable table = figures_table(
      run.backend == BackendKind::cuda
          ? "cuda"
          : concat(name_of(run.backend), " on ", threads, threads == 1 ? " thread" : " threads"));
  add_phases(table, run.phases);
  if (run.phased) add_figure(table, "total of the runs with those phases", *run.phased);
  add_figure(table,
             run.strips > 1 ? concat("total, host to host, in ", run.strips, " strips")
                            : "total, host to host",
             run.wall);
  if (run.pinned) add_figure(table, "total, with pinned host memory", *run.pinned);
  if (run.resident) add_figure(table, "total, image resident on the GPU", *run.resident);
  if (run.presented) add_figure(table, "total, resident and into a texture", *run.presented);
  return table.text() + once_text(run);
}

std::string images_text(const Profile& profile) {
  std::vector<std::string> heading = {"image", "size", "load ms"};
  for (const Run& run : profile.runs) heading.push_back(concat(name_of(run.backend), " ms"));
  TextTable table(heading);
  for (const ProfiledImage& image : profile.images) {
    std::vector<std::string> row = {"  " + image.name, image.shape, figure_text(image.decode_ms)};
    for (const Figure& wall : image.wall) row.push_back(cell(wall.median));
    row.resize(heading.size());
    table.add(row);
  }
  return table.text();
}

std::string phases_text(const Profile& profile) {
  std::vector<std::string> parts;
  if (profile.images.size() > 1) parts.push_back(images_text(profile));
  for (const Run& run : profile.runs) parts.push_back(run_text(run, profile.machine));
  for (const Run& run : profile.runs) {
    if (!run.jpeg) continue;
    TextTable table = figures_table(concat(name_of(run.backend), ", from JPEG to JPEG"));
    add_phases(table, run.jpeg_phases);
    add_figure(table, "total, without the disk", *run.jpeg);
    parts.push_back(table.text());
  }
  return join(parts, "\n");
}

std::string steps_text(const Steps& steps) {
  TextTable table(
      {"pass", "GPU ms", "CPU ms", "CPU/GPU", "GB/s", "of a copy", "ops/access", "bound by"});
  std::string savings;
  for (std::size_t i = 0; i < steps.passes.size(); ++i) {
    const PassFigures& pass = steps.passes[i];
    const auto bound = steps.bound_of(pass);
    const double rate = gigabytes_per_second(pass.bytes, pass.time().median);
    table.add({(pass.alone ? "    alone: " : "  ") + pass.name,
               pass.gpu ? cell(pass.gpu->median) : "", pass.cpu ? cell(pass.cpu->median) : "",
               pass.gpu && pass.cpu ? figure_text(pass.cpu->median / pass.gpu->median) : "",
               fixed_text(rate, 1),
               bound ? fixed_text(100 * rate / steps.floors->copy_rate(), 0) + "%" : "",
               figure_text(pass.arithmetic),
               bound ? std::string(bound_names.at(static_cast<std::size_t>(*bound))) : ""});
    if (const auto saved = steps.saved_by_fusion(i)) {
      savings += concat("  Fusing ", pass.name, *saved < 0 ? " costs " : " saves ",
                        time_text(std::abs(*saved)), " on the ", pass.gpu ? "GPU" : "CPU", ".\n");
    }
  }
  if (!steps.floors) return table.text() + savings;
  return concat(table.text(), savings, "  This card copies at ",
                figure_text(steps.floors->copy_rate()), " GB/s, and an empty kernel takes ",
                time_text(steps.floors->launch.median), ".\n");
}

/// A lane a line, with each span drawn as the first letter of its kind.
std::string trace_text(const Trace& trace) {
  constexpr int columns = 80;
  std::string text = concat(trace.name, ": ", time_text(trace.total_ms), " across\n");
  const auto column_of = [&](double ms) {
    return static_cast<int>(
        std::clamp(ms / std::fmax(trace.total_ms, 1e-9) * columns, 0., columns - 1.));
  };
  for (const auto& [name, spans] : lanes_of(trace)) {
    std::string line(columns, '.');
    for (const Span& span : spans) {
      for (int i = column_of(span.start_ms); i <= column_of(span.end_ms); ++i) {
        if (line[i] != 'k') line[i] = name_of(span.kind).front();
      }
    }
    text += concat("  ", name,
                   std::string(std::max<std::size_t>(name.size(), 11) - name.size() + 1, ' '), line,
                   '\n');
  }
  return text;
}

std::string timeline_text(const std::vector<Trace>& traces) {
  std::vector<std::string> parts(traces.size());
  std::ranges::transform(traces, parts.begin(), trace_text);
  return join(parts, "\n") +
         "  u upload, c convert, k kernel, d download, a allocate; --trace keeps every span\n";
}

std::string sweep_text(const Sweep& sweep) {
  std::vector<std::string> heading = {sweep.label};
  std::set<double> places;
  for (const Series& series : sweep.series) {
    heading.push_back(series.name + ", ms");
    for (const SweepPoint& point : series.points) places.insert(point.x);
  }
  TextTable table(heading);
  for (const double x : places) {
    std::vector<std::string> row = {"  " + (x == std::floor(x) ? number_text(x) : figure_text(x))};
    for (const Series& series : sweep.series) {
      const auto point = std::ranges::find(series.points, x, &SweepPoint::x);
      row.push_back(point == series.points.end() ? "" : cell(point->time.median));
    }
    table.add(row);
  }
  return concat(table.text(), "  ", sweep.summary, '\n');
}

std::string transfers_text(std::vector<Transfer> rows) {
  TextTable table = figures_table("transfers");
  while (!rows.empty()) {
    const std::string group = rows.front().group;
    const bool by_size = std::ranges::count(bus_groups, group) > 0;
    table.add({group});
    for (const Transfer& row : rows) {
      if (row.group != group) continue;
      add_figure(table, by_size ? concat(bytes_text(row.bytes), ", ", row.method) : row.method,
                 row.time, row.bytes);
    }
    std::erase_if(rows, [&](const Transfer& row) { return row.group == group; });
  }
  return table.text();
}

std::string frames_text(const std::vector<FrameRate>& rates) {
  TextTable table({"frames", "frames a second", "latency", "95% within", "a lone frame"});
  for (const FrameRate& rate : rates) {
    table.add({std::string(processor_of(rate.backend)), figure_text(rate.per_second()),
               time_text(rate.latency.median), time_text(rate.latency.p95),
               time_text(rate.lone_latency.median)});
  }
  return table.text();
}

std::string view_text(const Profile& profile, ProfileView view) {
  if (const std::string why = why_empty(profile, view); !why.empty()) return why + '\n';
  switch (view) {
    case ProfileView::phases:
      return phases_text(profile);
    case ProfileView::steps:
      return steps_text(profile.steps);
    case ProfileView::timeline:
      return timeline_text(profile.traces);
    case ProfileView::sweep:
      return sweep_text(*profile.sweep);
    case ProfileView::transfers:
      return transfers_text(profile.transfers);
  }
  return {};
}

}  // namespace

std::string why_empty(const Profile& profile, ProfileView view) {
  if (view == ProfileView::transfers && profile.run(BackendKind::cuda) == nullptr) {
    return "Transfers are to and from a GPU, and none was measured.";
  }
  if (view == ProfileView::sweep && profile.sweep && profile.sweep->series.empty())
    return profile.sweep->summary;
  const std::array empty = {false, profile.steps.passes.empty(), profile.traces.empty(),
                            !profile.sweep, profile.transfers.empty()};
  const auto index = static_cast<std::size_t>(view);
  return empty.at(index) ? concat("This profile has no ", profile_view_names.at(index), ".") : "";
}

std::string profile_table(const Profile& profile, const ProfileViews& views) {
  const ProfiledImage& image = profile.images.front();
  const Machine& machine = profile.machine;
  std::string text = profile.verdict + "\n\n";
  if (profile.images.size() == 1) {
    text += concat("image    ", image.name, ", ", image.shape, ", loaded in ",
                   time_text(image.decode_ms), '\n');
  }
  text += concat("chain    ", profile.chain.empty() ? "(empty)" : profile.chain, '\n');
  if (!machine.gpu.empty())
    text += concat("GPU      ", machine.gpu, ", with a driver for CUDA ", machine.driver, '\n');
  text += concat("CPU      ", machine.cpu, ", ", machine.threads,
                 machine.threads == 1 ? " thread" : " threads", "\nbuild    ", machine.build, '\n');
  for (const ProfileView view : views) text += '\n' + view_text(profile, view);
  if (!profile.frames.empty()) text += '\n' + frames_text(profile.frames);
  if (!profile.notes.empty() || !profile.warnings.empty()) text += '\n';
  for (const std::string& note : profile.notes) text += note + '\n';
  for (const std::string& warning : profile.warnings) text += "Warning: " + warning + '\n';
  return text;
}

}  // namespace warplight
