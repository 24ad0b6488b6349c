#include "engine/profiling/verdict.h"

#include <cmath>
#include <utility>

#include "core/plan/graph.h"
#include "core/text.h"
#include "engine/files/image_file.h"

namespace warplight {
namespace {

std::string times(double ratio) { return fixed_text(ratio, ratio < 10 ? 1 : 0) + "× as fast"; }

std::string percent(double share) { return concat(std::floor(100 * share), "%"); }

/// By more than 5%, and by more than the noise.
bool beats(const Figure& winner, const Figure& loser) {
  const double noise = 2 * std::hypot(winner.uncertainty, loser.uncertainty);
  return loser.median - winner.median > std::fmax(0.05 * winner.median, noise);
}

std::string subject_of(const Profile& profile) {
  return profile.images.size() > 1 ? concat("these ", profile.images.size(), " images")
                                   : "one image";
}

std::string transfer_share(const Run& gpu) {
  const auto ms = [&](SpanKind kind) { return total_ms(gpu.phases, kind); };
  const double transfer = ms(SpanKind::upload) + ms(SpanKind::download);
  const double busy = transfer + ms(SpanKind::convert) + ms(SpanKind::kernel);
  // Strips overlap their phases, so the share is one of the work and not of the elapsed time.
  if (gpu.phased) return concat("with transfer as ", percent(transfer / busy), " of its work");
  return concat("of which ", percent(transfer / std::max(gpu.wall.median, busy)), " is transfer");
}

std::string winner_text(const Figure& gpu, const Figure& cpu) {
  return beats(gpu, cpu) ? "the GPU wins" : beats(cpu, gpu) ? "the CPU wins" : "it is a tie";
}

/// All the images, when a process starts for them.
Figure fresh_time(const Profile& profile, const Run& run) {
  if (profile.images.size() < 2) return Figure::of({run.cold_ms()});
  const double first_ms = profile.images.front().wall.at(&run - profile.runs.data()).median;
  return Figure::of({run.cold_ms() + run.streams_ms + run.wall.median - first_ms});
}

std::string fresh_contest(const Profile& profile, const Run& gpu, const Run& cpu) {
  const Figure on_gpu = fresh_time(profile, gpu);
  const Figure on_cpu = fresh_time(profile, cpu);
  const auto images = images_to_pay_back(profile);
  return concat(
      "For ", subject_of(profile), " in a fresh process, ", winner_text(on_gpu, on_cpu),
      ": the GPU takes ", time_text(on_gpu.median), ", of which ", time_text(gpu.startup_ms),
      " is start-up, and the CPU ", time_text(on_cpu.median), ".",
      images > 1 ? concat(" The GPU has made up for its start after ", *images, " images.") : "");
}

std::string running_contest(const Run& gpu, const Run& cpu) {
  const std::string winner = winner_text(gpu.wall, cpu.wall);
  const bool pinning_decides = gpu.pinned && !beats(gpu.wall, cpu.wall) &&
                               winner_text(*gpu.pinned, cpu.wall) != winner &&
                               gpu.pinned->median < gpu.wall.median;
  std::string text =
      concat(" In a running process, ", winner, pinning_decides ? " only from ordinary memory" : "",
             ": the GPU takes ", time_text(gpu.wall.median), ", ", transfer_share(gpu),
             ", and the CPU ", time_text(cpu.wall.median), ".");
  if (pinning_decides)
    text += concat(" From pinned memory the GPU takes ", time_text(gpu.pinned->median), ", and ",
                   winner_text(*gpu.pinned, cpu.wall), ".");
  if (!gpu.resident) return text;
  const double gain = cpu.wall.median / gpu.resident->median;
  return concat(text, " With the image already on the GPU, ",
                gain >= 1 ? "the GPU is " + times(gain) : "the CPU is still " + times(1 / gain),
                ".");
}

std::string outcome_of(const Figure& gpu, const Figure& cpu) {
  return beats(gpu, cpu)   ? "the GPU is " + times(cpu.median / gpu.median)
         : beats(cpu, gpu) ? "the CPU is " + times(gpu.median / cpu.median)
                           : "the two are within 5%";
}

/// The sample is drawn and not decoded, and the window's image is in memory already.
std::string decoding(const Profile& profile) {
  const std::optional<Figure>& on_gpu = profile.runs.front().jpeg;
  const std::optional<Figure>& on_cpu = profile.runs.back().jpeg;
  if (profile.runs.size() == 2 && on_gpu && on_cpu) {
    return concat(" From JPEG to JPEG, the GPU takes ", time_text(on_gpu->median), " and the CPU ",
                  time_text(on_cpu->median), ", so ", outcome_of(*on_gpu, *on_cpu),
                  " in a running process.");
  }
  double ms = 0;
  for (const ProfiledImage& image : profile.images)
    ms += image.name.starts_with(sample_prefix) ? 0 : image.decode_ms;
  if (ms < 0.05) return {};
  const std::string text = concat(" Decoding adds ", time_text(ms));
  if (profile.runs.size() < 2) return text + ".";
  const Figure gpu = Figure::of({ms + profile.runs[0].wall.median});
  const Figure cpu = Figure::of({ms + profile.runs[1].wall.median});
  return concat(text, " to each, and with that ", outcome_of(gpu, cpu), " in a running process.");
}

std::string alone(const Profile& profile, const Run& run) {
  return concat("The ", name_of(run.backend), " backend takes ", time_text(run.wall.median),
                " for ", subject_of(profile), " in a running process, and ",
                time_text(fresh_time(profile, run).median), " in a fresh one.",
                run.resident ? concat(" With the image already on the GPU, it takes ",
                                      time_text(run.resident->median), ".")
                             : "");
}

/// The change that stands to save the most of the run's time.
std::string advice(const Profile& profile, const Run& run) {
  std::vector<std::pair<double, std::string>> changes;
  const bool on_gpu = run.backend == BackendKind::cuda;
  // A step may be many passes, none of which is the longest.
  for (auto first = run.phases.begin(); first != run.phases.end();) {
    const Phase& phase = *first;
    const auto last = std::find_if(first, run.phases.end(),
                                   [&](const Phase& other) { return other.name != phase.name; });
    const std::vector<Phase> passes(std::exchange(first, last), last);
    if (phase.kind != SpanKind::kernel || phase.name == closing_copy) continue;
    const double ms = total_ms(passes, SpanKind::kernel);
    changes.emplace_back(ms,
                         concat("make \"", phase.name, "\" cheaper; it takes ", time_text(ms),
                                passes.size() > 1 ? concat(" in ", passes.size(), " passes") : ""));
  }
  double fusing_ms = 0;
  for (std::size_t i = 0; i < profile.steps.passes.size(); ++i) {
    if (profile.steps.passes[i].gpu.has_value() != on_gpu) continue;
    fusing_ms += profile.steps.saved_by_fusion(i).value_or(0);
  }
  if (!profile.fused && fusing_ms > 0) {
    changes.emplace_back(fusing_ms,
                         concat("let the steps fuse, which saves ", time_text(fusing_ms)));
  }
  if (run.resident) {
    const double saved = run.wall.median - run.resident->median;
    changes.emplace_back(saved,
                         concat("keep the image on the GPU, which saves ", time_text(saved)));
  } else if (run.pinned && beats(*run.pinned, run.wall)) {
    const double saved = run.wall.median - run.pinned->median;
    changes.emplace_back(saved, concat("use pinned host memory, which saves ", time_text(saved)));
  }
  if (changes.empty()) return {};
  return concat(" What would help most: ", std::ranges::max(changes).second, ".");
}

}  // namespace

std::optional<std::int64_t> images_to_pay_back(const Profile& profile) {
  const Run* gpu = profile.run(BackendKind::cuda);
  const Run* cpu = profile.run(BackendKind::cpu);
  if (gpu == nullptr || cpu == nullptr || !beats(gpu->wall, cpu->wall)) return std::nullopt;
  const auto count = static_cast<double>(std::max<std::size_t>(profile.images.size(), 1));
  const double gain_each = (cpu->wall.median - gpu->wall.median) / count;
  const double debt = gpu->cold_ms() - cpu->cold_ms();
  return debt <= 0 ? 1
                   : 1 + static_cast<std::int64_t>(std::ceil((debt + gpu->streams_ms) / gain_each));
}

std::string verdict_of(const Profile& profile) {
  const Run* gpu = profile.run(BackendKind::cuda);
  const Run* cpu = profile.run(BackendKind::cpu);
  const Run& first = profile.runs.front();
  if (gpu == nullptr || cpu == nullptr)
    return alone(profile, first) + decoding(profile) + advice(profile, first);
  const bool gpu_can_win =
      beats(gpu->resident.value_or(gpu->pinned.value_or(gpu->wall)), cpu->wall) ||
      beats(gpu->wall, cpu->wall);
  return fresh_contest(profile, *gpu, *cpu) + running_contest(*gpu, *cpu) + decoding(profile) +
         (gpu_can_win ? advice(profile, *gpu) : " Stay on the CPU." + advice(profile, *cpu));
}

std::vector<std::string> noise_warnings(const Profile& profile) {
  std::vector<std::string> warnings;
  for (const Run& run : profile.runs) {
    if (!run.wall.noisy()) continue;
    warnings.push_back(concat("The samples on ", name_of(run.backend),
                              " are noisy: its total is uncertain by ",
                              percent(run.wall.uncertainty / run.wall.median),
                              ". Other programs may be using the computer."));
  }
  return warnings;
}

std::optional<double> break_even(const Series& challenger, const Series& holder) {
  std::optional<double> crossing;
  std::optional<std::pair<double, double>> before;
  for (const SweepPoint& point : challenger.points) {
    const auto other = std::ranges::find(holder.points, point.x, &SweepPoint::x);
    if (other == holder.points.end()) continue;
    const double lead = std::log(other->time.median / point.time.median);
    if (lead <= 0) crossing.reset();
    if (lead > 0 && before && before->second <= 0) {
      const auto [x, last_lead] = *before;
      const double share = last_lead / (last_lead - lead);
      crossing = x > 0 ? x * std::pow(point.x / x, share) : std::lerp(x, point.x, share);
    }
    before = {point.x, lead};
  }
  return crossing;
}

}  // namespace warplight
