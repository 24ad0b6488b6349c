#include "engine/profiling/verdict.h"

#include <cmath>

#include "core/text.h"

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

std::string contest(const Profile& profile, const Run& gpu, const Run& cpu) {
  const std::string on_gpu = concat(time_text(gpu.wall.median), ", ", transfer_share(gpu));
  const std::string on_cpu = time_text(cpu.wall.median);
  std::string text =
      beats(gpu.wall, cpu.wall)
          ? concat("The GPU wins for ", subject_of(profile), ": ", on_gpu, ", against ", on_cpu,
                   ".")
          : concat(beats(cpu.wall, gpu.wall) ? "The CPU wins" : "It is a tie", " for ",
                   subject_of(profile), ": ", on_cpu, " against the GPU's ", on_gpu, ".");
  if (gpu.resident) {
    const double gain = cpu.wall.median / gpu.resident->median;
    text += concat(" With the image already on the GPU, ",
                   gain >= 1 ? "the GPU is " + times(gain) : "the CPU is still " + times(1 / gain),
                   ".");
  }
  if (const auto images = images_to_pay_back(profile)) {
    text += concat(" Starting it takes ", time_text(gpu.one_off_ms()),
                   ", which has paid for itself after ", *images,
                   *images == 1 ? " image." : " images.");
  }
  return text;
}

std::string alone(const Profile& profile, const Run& run) {
  const std::string time = concat("The ", name_of(run.backend), " backend takes ",
                                  time_text(run.wall.median), " for ", subject_of(profile));
  if (!run.resident) return time + ".";
  return concat(time, ", or ", time_text(run.resident->median),
                " with the image already on the GPU.");
}

/// The change that stands to save the most of the run's time.
std::string advice(const Profile& profile, const Run& run) {
  std::vector<std::pair<double, std::string>> changes;
  const bool on_gpu = run.backend == BackendKind::cuda;
  for (const Phase& phase : run.resident ? run.resident_phases : run.phases) {
    if (phase.kind != SpanKind::kernel || phase.name == "copy") continue;
    changes.emplace_back(phase.time.median, concat("make \"", phase.name, "\" cheaper; it takes ",
                                                   time_text(phase.time.median)));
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
  const double debt = gpu->one_off_ms() - cpu->one_off_ms();
  return static_cast<std::int64_t>(std::max(std::ceil(debt / gain_each), 1.));
}

std::string verdict_of(const Profile& profile) {
  const Run* gpu = profile.run(BackendKind::cuda);
  const Run* cpu = profile.run(BackendKind::cpu);
  const Run& first = profile.runs.front();
  if (gpu == nullptr || cpu == nullptr) return alone(profile, first) + advice(profile, first);
  const bool gpu_can_win = beats(gpu->resident.value_or(gpu->wall), cpu->wall);
  return contest(profile, *gpu, *cpu) +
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
