#include "engine/profile_report.h"

#include <iomanip>
#include <sstream>

#include "engine/json.h"

namespace warplight {
namespace {

void print_row(std::ostream& out, const std::string& label, const Samples& time,
               std::size_t bytes = 0) {
  constexpr std::size_t label_width = 46;
  const std::string shown =
      label.size() > label_width ? label.substr(0, label_width - 3) + "..." : label;
  out << "  " << std::left << std::setw(label_width) << shown << std::right << std::setw(10)
      << fixed_text(time.median(), 3) << std::setw(9) << fixed_text(time.spread(), 3)
      << std::setw(9) << time.count();
  if (bytes > 0 && time.median() > 0) {
    out << std::setw(8) << fixed_text(static_cast<double>(bytes) / time.median() / 1e6, 1);
  }
  out << '\n';
}

void print_run(std::ostream& out, const Run& run, const Machine& machine) {
  std::string title = concat(name_of(run.backend), " on ");
  if (run.backend == BackendKind::cuda) {
    title += machine.gpu;
  } else {
    const int threads = run.backend == BackendKind::cpu ? machine.threads : 1;
    title += concat(threads, threads == 1 ? " thread" : " threads");
  }
  out << '\n' << std::left << std::setw(48) << title << " median ms   spread  samples    GB/s\n";
  for (const Phase& phase : run.phases) {
    const std::string_view kind = name_of(phase.kind);
    print_row(out, phase.name == kind ? phase.name : concat(kind, ": ", phase.name), phase.time,
              phase.bytes);
  }
  print_row(out, "total, host to host", run.wall);
  if (run.pinned) print_row(out, "total, with pinned host memory", *run.pinned);
  if (run.resident) print_row(out, "total, image resident on the GPU", *run.resident);
  out << "  once: ";
  if (run.backend == BackendKind::cuda)
    out << "start-up " << figure_text(run.startup_ms) << " ms, ";
  out << "first run " << figure_text(run.first_run_ms) << " ms\n";
}

Json shape_json(const Shape& shape) {
  return {{"width", shape.size.width},
          {"height", shape.size.height},
          {"format", to_text(shape.format)}};
}

Json run_json(const Run& run) {
  Json json = {{"backend", name_of(run.backend)},     {"startup_ms", run.startup_ms},
               {"first_run_ms", run.first_run_ms},    {"wall_ms", run.wall.median()},
               {"wall_spread_ms", run.wall.spread()}, {"strips", run.strips}};
  if (run.pinned) json["pinned_ms"] = run.pinned->median();
  if (run.resident) json["resident_ms"] = run.resident->median();
  for (const Phase& phase : run.phases) {
    json["phases"].push_back({{"kind", name_of(phase.kind)},
                              {"name", phase.name},
                              {"median_ms", phase.time.median()},
                              {"spread_ms", phase.time.spread()},
                              {"bytes", phase.bytes},
                              {"samples", phase.time.count()}});
  }
  return json;
}

}  // namespace

std::string profile_table(const Profile& profile, const ProfiledFile& file) {
  std::ostringstream out;
  out << "image    " << file.name << ", " << to_text(profile.input) << ", loaded in "
      << figure_text(file.decode_ms) << " ms\n"
      << "chain    " << (profile.chain.empty() ? "(empty)" : profile.chain) << '\n'
      << "machine  " << profile.machine.cpu << "; " << profile.machine.build << '\n';
  for (const Run& run : profile.runs) print_run(out, run, profile.machine);
  out << '\n' << profile.verdict << '\n';
  for (const std::string& note : profile.notes) out << note << '\n';
  return out.str();
}

std::string profile_json(const Profile& profile, const ProfiledFile& file) {
  const Machine& machine = profile.machine;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json = {{"version", profile_format_version},
               {"machine",
                {{"gpu", or_null(machine.gpu)},
                 {"driver", or_null(machine.driver)},
                 {"cpu", machine.cpu},
                 {"threads", machine.threads},
                 {"build", machine.build}}},
               {"image", file.name},
               {"decode_ms", file.decode_ms},
               {"input", shape_json(profile.input)},
               {"output", shape_json(profile.output)},
               {"chain", profile.chain},
               {"verdict", profile.verdict},
               {"notes", profile.notes}};
  for (const Run& run : profile.runs) json["runs"].push_back(run_json(run));
  return json_text(json);
}

}  // namespace warplight
