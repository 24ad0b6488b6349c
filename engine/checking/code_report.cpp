#include "engine/checking/code_report.h"

#include "core/chain/chain_text.h"
#include "engine/comparison/words.h"
#include "engine/profiling/profile.h"
#include "engine/reports/json.h"
#include "engine/reports/text_table.h"

namespace warplight {
namespace {

constexpr std::array<std::string_view, 4> limit_names = {"nothing", "registers", "shared memory",
                                                         "block size"};

std::string_view limit_of(const Occupancy& occupancy) {
  return limit_names.at(static_cast<std::size_t>(occupancy.limit));
}
double rate_of(const CodeTimes& times) {
  return gigabytes_per_second(times.bytes, times.own.median);
}
std::string percent_text(double share) { return fixed_text(100 * share, 0) + "%"; }
std::string times_text(double ratio) { return fixed_text(ratio, ratio < 10 ? 2 : 0) + " times"; }
std::size_t shared_bytes_of(const KernelCall& call) {
  return std::size_t{call.shared_bytes} + call.binary->shared_bytes;
}

std::string checks_text(const Candidate& candidate) {
  std::vector<std::string> sizes;
  for (const Size size : candidate.sizes) sizes.push_back(to_text(size));
  const std::string pixels =
      candidate.reference.empty() ? "Its pixels were compared with nothing; give like= for that."
      : candidate.max_error == 0  ? concat("Its pixels equal those of ", candidate.reference, '.')
                                 : concat("Its pixels are within ", level_text(candidate.max_error),
                                          candidate.max_error == 1 ? " level" : " levels", " of ",
                                          candidate.reference, '.');
  return concat("It was checked at ", join(sizes, ", "), ". ", pixels);
}

std::string resources_text(const KernelCall& call) {
  const KernelBinary& binary = *call.binary;
  return concat("It has ", binary.registers, " registers a thread, ",
                binary.spilled_bytes == 0 ? "no spills"
                                          : counted(binary.spilled_bytes, "byte") + " of spills",
                " and ",
                shared_bytes_of(call) == 0 ? "no" : concat(shared_bytes_of(call), " bytes of"),
                " shared memory a block.");
}

std::vector<std::string> figures_of(const Candidate& candidate, double peak_rate) {
  const CodeTimes& times = *candidate.times;
  const auto beside = [&](const Figure& other, const std::string& name) {
    return concat(times_text(times.own.median / other.median), " the ", time_text(other.median),
                  " of ", name);
  };
  const Occupancy& occupancy = times.occupancy;
  return {
      checks_text(candidate),
      concat("Its time is ", beside(times.copy, "a plain copy"),
             times.like ? ", and " + beside(*times.like, candidate.reference) : "",
             ". The middle half of ", times.own.count, " runs lies within ",
             fixed_text(1000 * times.own.spread, 1), " µs."),
      concat("It moves ", fixed_text(rate_of(times), 0), " GB/s of pixels, which is ",
             percent_text(rate_of(times) / peak_rate), " of the card's peak of ",
             fixed_text(peak_rate, 0), " GB/s."),
      concat(resources_text(*candidate.call), " Its occupancy is ", percent_text(occupancy.share),
             occupancy.limit == Occupancy::Limit::none
                 ? ""
                 : concat(", limited by its ", limit_of(occupancy)),
             '.'),
      bound_of(candidate)};
}

std::string table_of(const CodeReport& report) {
  TextTable table(
      {"", "ms", "spread", "copies", "GB/s", "registers", "spills", "shared", "occupancy"});
  for (const Candidate& candidate : report.candidates) {
    if (!candidate.times) {
      table.add({candidate.label, candidate.faults.empty() ? "not run" : "faulty"});
      continue;
    }
    const CodeTimes& times = *candidate.times;
    const KernelCall& call = *candidate.call;
    table.add({candidate.label, figure_text(times.own.median), fixed_text(times.own.spread, 4),
               fixed_text(times.own.median / times.copy.median, 2), fixed_text(rate_of(times), 0),
               concat(call.binary->registers), concat(call.binary->spilled_bytes),
               concat(shared_bytes_of(call)), percent_text(times.occupancy.share)});
  }
  return table.text();
}

Json figure_json(const Figure& figure) {
  return {{"median_ms", figure.median},
          {"spread_ms", figure.spread},
          {"minimum_ms", figure.minimum},
          {"count", figure.count}};
}

Json candidate_json(const Candidate& candidate) {
  Json json = {{"label", candidate.label}, {"step", step_text(candidate.step)},
               {"setup", candidate.setup}, {"faults", candidate.faults},
               {"max_error", nullptr},     {"time", nullptr}};
  if (!candidate.reference.empty() && !candidate.sizes.empty())
    json["max_error"] = candidate.max_error;
  if (candidate.call) {
    json["registers"] = candidate.call->binary->registers;
    json["spilled_bytes"] = candidate.call->binary->spilled_bytes;
    json["shared_bytes"] = shared_bytes_of(*candidate.call);
  }
  if (!candidate.times) return json;
  const CodeTimes& times = *candidate.times;
  json["time"] = figure_json(times.own);
  json["copy"] = figure_json(times.copy);
  json["like"] = times.like ? figure_json(*times.like) : Json();
  json["gigabytes_per_second"] = rate_of(times);
  json["occupancy"] = times.occupancy.share;
  json["occupancy_limit"] = limit_of(times.occupancy);
  json["bound"] = bound_of(candidate);
  return json;
}

}  // namespace

bool CodeReport::has_faults() const {
  return std::ranges::any_of(candidates, [](const Candidate& one) { return !one.faults.empty(); });
}

const Candidate* CodeReport::fastest() const {
  const Candidate* best = nullptr;
  for (const Candidate& candidate : candidates) {
    if (candidate.times &&
        (best == nullptr || candidate.times->own.median < best->times->own.median))
      best = &candidate;
  }
  return best;
}

Image CodeReport::marks() const {
  const auto found =
      std::ranges::find_if(candidates, [](const Candidate& one) { return !one.marks.empty(); });
  return found == candidates.end() ? Image() : found->marks;
}

std::string bound_of(const Candidate& candidate) {
  constexpr double near_a_copy = 1.2;
  constexpr double too_few_threads = 0.4;
  constexpr unsigned warp = 32;
  const CodeTimes& times = *candidate.times;
  const KernelCall& call = *candidate.call;
  const KernelBinary& binary = *call.binary;
  const double copies = times.own.median / times.copy.median;
  if (times.occupancy.waves < 1 && times.own.median < 0.02)
    return "It is bound by its launch, since this picture is too small to fill the card. Time it "
           "on a larger one.";
  if (copies <= near_a_copy)
    return "It is bound by memory. Only moving fewer bytes, as by fusing it with its neighbours, "
           "would gain much.";
  const std::string start = "It is not bound by the memory's rate";
  if (times.occupancy.waves < 1)
    return start + ", because its grid does not fill the card. Give it more blocks.";
  if (binary.uses_doubles)
    return start +
           ", and it computes with doubles, which GeForce cards do at 1/32 or 1/64 of the speed. "
           "Write 0.5f for 0.5.";
  if (binary.spilled_bytes > 0)
    return start +
           ", and it spills registers to memory. Hold fewer values at once, or relax its launch "
           "bounds.";
  if (binary.stack_bytes > 0)
    return start +
           ", and it keeps an array in local memory. Index it with constants, by unrolling its "
           "loops.";
  if (call.block_threads() % warp != 0)
    return start + ", and part of each block's last warp is idle. Use a multiple of 32 threads.";
  if (times.occupancy.share < too_few_threads) {
    return concat(start,
                  ", and is likely waiting for its loads with too few threads to hide that. Its ",
                  limit_of(times.occupancy), " is what limits them.");
  }
  if (binary.moves_single_bytes)
    return start +
           ", and is likely bound by its many loads and stores of single bytes. Move words or "
           "vectors, such as uchar4.";
  if (call.buffers && call.block[0] * call.buffers->output.pixel_step() < warp && call.block[1] > 1)
    return start +
           ", and a warp's accesses are short pieces of several rows. Make the block wider.";
  return start + (copies < 3 ? ", and likely has too few bytes in flight. Let each thread load "
                               "several pixels at once."
                             : " or by occupancy, so it is likely bound by its instructions. Do "
                               "less for each pixel, or share work between neighbours.");
}

std::string verdict_of(const CodeReport& report) {
  const Candidate& first = report.candidates.front();
  const Candidate* best = report.fastest();
  const bool is_one = report.candidates.size() == 1;
  if (!report.problem.empty())
    return concat(is_one ? first.label + " compiles"
                         : concat(report.candidates.size(), " versions were compiled"),
                  ", and nothing was run, because ", report.problem, '.');
  if (best == nullptr)
    return is_one ? first.label + " is faulty, so it has no time."
                  : "None passes its checks, so none has a time.";
  const std::string time =
      concat(time_text(best->times->own.median), " on ", to_text(report.picture), '.');
  if (is_one) return concat(first.label, " passes its checks, and takes ", time);
  const auto passed = std::ranges::count_if(
      report.candidates, [](const Candidate& one) { return one.times.has_value(); });
  return concat(passed, " of ", report.candidates.size(), " pass their checks. The fastest is ",
                best->label, ", at ", time);
}

std::vector<std::string> account_of(const CodeReport& report) {
  std::vector<std::string> lines;
  const bool is_one = report.candidates.size() == 1;
  const Candidate* shown = is_one ? &report.candidates.front() : report.fastest();
  if (shown != nullptr && shown->times) lines = figures_of(*shown, report.peak_rate);
  for (const Candidate& candidate : report.candidates) {
    if (is_one) lines.insert(lines.end(), candidate.faults.begin(), candidate.faults.end());
    if (!is_one && !candidate.faults.empty())
      lines.push_back(concat(candidate.label, ": ", join(candidate.faults, " ")));
  }
  if (shown == nullptr) return lines;
  if (!report.problem.empty() && shown->call) lines.push_back(resources_text(*shown->call));
  if (!shown->setup.empty()) lines.push_back(concat("It is launched with ", shown->setup, '.'));
  return lines;
}

std::string code_report_text(const CodeReport& report) {
  std::string text = concat(verdict_of(report), "\n\n");
  if (report.candidates.size() > 1) text += table_of(report) + '\n';
  for (const std::string& line : account_of(report)) text += line + '\n';
  return report.machine.gpu.empty() ? text : concat(text, '\n', report.machine.gpu, '\n');
}

std::string code_report_json(const CodeReport& report, const std::string& image,
                             const Chain& chain) {
  Json candidates = Json::array();
  for (const Candidate& candidate : report.candidates)
    candidates.push_back(candidate_json(candidate));
  return json_text(
      {{"version", 1},
       {"image", image},
       {"shape", to_text(report.picture)},
       {"chain", chain_line(chain)},
       {"gpu", report.machine.gpu},
       {"peak_gigabytes_per_second", report.problem.empty() ? Json(report.peak_rate) : Json()},
       {"verdict", verdict_of(report)},
       {"candidates", candidates}});
}

}  // namespace warplight
