#include <cmath>
#include <set>

#include "core/chain/chain_text.h"
#include "core/image/sensor.h"
#include "engine/code/pixel_code.h"
#include "engine/profiling/timed_chain.h"
#include "engine/profiling/verdict.h"

namespace warplight {
namespace {

using Memory = TimedChain::Memory;
using Spans = TimedChain::Spans;

constexpr std::array<std::string_view, 3> plain_sweeps = {"size", "strips", "images"};
constexpr int points_wanted = 8;

/// A number of a step that can be swept.
struct Place {
  std::size_t step = 0;
  std::string name;
  Parameter parameter;  ///< For a slider that code declares, only its range.
};

std::vector<Place> places_in(const Chain& chain) {
  std::vector<Place> places;
  for (std::size_t index = 0; index < chain.size(); ++index) {
    const Step& step = chain[index];
    if (!step.enabled) continue;
    for (const Parameter& parameter : step.operation().parameters) {
      if (parameter.is_numeric() && !step.operation().runs_code())
        places.push_back({index, std::string(parameter.name), parameter});
    }
    const auto* code = dynamic_cast<const PixelCode*>(step.code.get());
    for (const Slider& slider : code != nullptr ? code->sliders() : std::vector<Slider>())
      places.push_back({index,
                        lower_case(slider.name),
                        {.name = any_slider, .help = {}, .range = slider.range}});
  }
  return places;
}

/// STEP is a number from 1, a step's `as`, or the name of the only such step.
Place place_of(const std::string& over, const Chain& chain) {
  const std::string text = lower_case(over);
  const std::vector<std::string_view> parts = split(text, '.');
  std::vector<Place> found;
  std::vector<std::string> choices;
  for (const Place& place : places_in(chain)) {
    choices.push_back(concat(chain[place.step].operation().name, ".", place.name));
    const Step& step = chain[place.step];
    if (step.has("as") && text == concat(step.text("as"), ".", place.name)) return place;
    if (text == choices.back() || text == concat(place.step + 1, ".", place.name))
      found.push_back(place);
  }
  if (found.size() == 1) return found.front();
  if (found.size() > 1) {
    throw Error(concat("cannot sweep ", cite(over),
                       ": several steps have that name; give its number, as in ",
                       found.front().step + 1, ".", parts[1]));
  }
  std::vector<std::string_view> names(plain_sweeps.begin(), plain_sweeps.end());
  names.insert(names.end(), choices.begin(), choices.end());
  throw Error(
      concat("cannot sweep ", cite(over),
             "; give size, strips, images or a step's number as STEP.PARAMETER. The nearest is ",
             nearest(text, names)));
}

std::set<double> values_of(const Parameter& parameter) {
  const Range range = parameter.usual_range();
  const bool wide = range.low > 0 && range.high >= 10 * range.low;
  std::set<double> values;
  for (int i = 0; i < points_wanted; ++i) {
    const double share = i / (points_wanted - 1.);
    double value = wide ? range.low * std::pow(range.high / range.low, share)
                        : std::lerp(range.low, range.high, share);
    value = read_number(figure_text(value)).value();
    if (parameter.kind == ParameterKind::integer) value = std::round(value);
    if (parameter.kind == ParameterKind::odd_integer) value = 2 * std::floor(value / 2) + 1;
    if (parameter.range.contains(value)) values.insert(value);
  }
  return values;
}

/// A camera RAW's values cannot be interpolated, so whole patterns of them are repeated.
Image repeated(const Image& raw, Size size) {
  const Size own = raw.shape().size;
  constexpr int side = FilterPattern::side;
  Image copy({size, raw.shape().format});
  copy.metadata = raw.metadata;
  for_each_pixel(Rect::of(size), [&](int x, int y) {
    store_pixel(
        copy.rows(), x, y,
        load_pixel(raw.rows(), x % (own.width / side * side), y % (own.height / side * side)));
  });
  return copy;
}

Image resized(const Image& image, Size size) {
  if (image.shape().format.is_raw()) return repeated(image, size);
  const Chain resize = parse_chain(concat("resize width=", size.width, " height=", size.height));
  return Streamer(processors_for(BackendKind::cpu))
      .render_image({image, plan_chain(resize, image.shape())});
}

class Sweeper {
 public:
  Sweeper(Profile& profile, const Image& image, const Chain& chain, const ProfileOptions& options)
      : sampler_(options, points_wanted * (2 * static_cast<int>(profile.runs.size()) - 1), profile),
        image_(image),
        chain_(chain) {
    for (const Run& run : profile.runs) {
      streamers_.emplace_back(processors_for(run.backend, sampler_.options().gpu_options));
    }
  }

  Sweep over_size();
  Sweep over_strips();
  Sweep over_images();
  Sweep over_parameter(const Place& place);

 private:
  void add(const std::string& series, double x, const Figure& time);
  /// Whether the last point's runs were so slow that larger ones should not be tried.
  bool must_stop();
  void add_point(double x, const Image& image, const Chain& chain);
  Sweep finished(std::string label);

  Sampler sampler_;
  const Image& image_;
  const Chain& chain_;
  std::deque<Streamer> streamers_;
  std::vector<Series> series_;
  std::string left_out_;
  double slowest_ms_ = 0;
};

void Sweeper::add(const std::string& series, double x, const Figure& time) {
  const auto found = std::ranges::find(series_, series, &Series::name);
  (found == series_.end() ? series_.emplace_back(Series{series, {}}) : *found)
      .points.push_back({x, time});
}

bool Sweeper::must_stop() {
  if (slowest_ms_ < std::max(sampler_.options().budget_ms / 10, 250.)) return false;
  left_out_ += concat(" It stops where one run takes ", time_text(slowest_ms_), ".");
  return true;
}

void Sweeper::add_point(double x, const Image& image, const Chain& chain) try {
  for (Streamer& streamer : streamers_) {
    TimedChain timed(sampler_, streamer, image, chain);
    const bool on_gpu = timed.backend() == BackendKind::cuda;
    const Figure time =
        timed.streamed(Memory::ordinary, on_gpu ? sampler_.options().strips : 1, Spans::untimed)
            .total;
    add(std::string(processor_of(timed.backend())), x, time);
    slowest_ms_ = std::max(slowest_ms_, time.median);
    streamer.trim();
    if (!on_gpu) continue;
    if (const auto resident = timed.resident(sampler_.options().fusion, Spans::untimed)) {
      add("GPU resident", x, resident->total);
    }
  }
} catch (const Error& error) {
  if (error.blame() == Blame::backend) throw;
  left_out_ = concat(" Some points are left out: ", error.what(), ".");
}

Sweep Sweeper::finished(std::string label) {
  Sweep sweep{{}, std::move(label), series_, {}, {}};
  const auto gpu = std::ranges::find(series_, "GPU", &Series::name);
  const auto cpu = std::ranges::find(series_, "CPU", &Series::name);
  if (gpu == series_.end() || cpu == series_.end()) {
    sweep.summary = "A break-even point needs both the GPU and the CPU.";
  } else if (const std::optional<double> point = break_even(*gpu, *cpu)) {
    sweep.break_even = point;
    sweep.summary = concat("The GPU wins from about ", figure_text(*sweep.break_even), " on, in ",
                           sweep.label, ".");
  } else {
    const std::size_t last = std::min(gpu->points.size(), cpu->points.size()) - 1;
    sweep.summary = gpu->points[last].time.median < cpu->points[last].time.median
                        ? "The GPU wins at every point measured."
                        : "The CPU is ahead at the last point measured, so there is no break-even.";
  }
  sweep.summary += left_out_;
  return sweep;
}

Sweep Sweeper::over_size() {
  const Size own = image_.shape().size;
  for (const double megapixels : {0.01, 0.03, 0.1, 0.3, 1., 3., 10., 30.}) {
    if (must_stop()) break;
    const double scale = std::sqrt(megapixels * 1e6 / static_cast<double>(own.area()));
    // A ragged width would add a cost that comes and goes from one point to the next.
    const int width = round_up(static_cast<int>(std::min(own.width * scale, 1e6)) + 1, 16);
    const Size size{width, std::max(static_cast<int>(megapixels * 1e6 / width), 1)};
    Chain chain = chain_;
    for (Step& step : chain) {
      change_files(step, [&](const Parameter& parameter, File& file) {
        const bool matches = parameter.kind == ParameterKind::image && file.content &&
                             file.content->image.shape().size == own;
        if (matches)
          file.content =
              std::make_shared<FileContent>(FileContent{resized(file.content->image, size)});
      });
    }
    add_point(static_cast<double>(size.area()) / 1e6, resized(image_, size), chain);
  }
  return finished("megapixels");
}

Sweep Sweeper::over_parameter(const Place& place) {
  const Parameter& parameter = place.parameter;
  for (const double value : values_of(parameter)) {
    if (must_stop()) break;
    Chain chain = chain_;
    Step& step = chain[place.step];
    step.set(parameter.name, parameter.name == any_slider
                                 ? Value(slider_values_with(step, place.name, value))
                                 : Value(value));
    add_point(value, image_, chain);
  }
  return finished(concat(chain_[place.step].operation().name, " ", place.name,
                         parameter.unit.text.empty() ? "" : ", ", parameter.unit.text));
}

Sweep Sweeper::over_strips() {
  TimedChain timed(sampler_, streamers_.front(), image_, chain_);
  if (timed.backend() != BackendKind::cuda) {
    return {
        {}, "strips", {}, {}, "Strips overlap the GPU's transfers, so this sweep needs the GPU."};
  }
  const int most = std::min(timed.plan().output().size.height, 1 << points_wanted);
  for (int strips = 1; strips <= most; strips *= 2) {
    add("GPU, ordinary memory", strips,
        timed.streamed(Memory::ordinary, strips, Spans::untimed).total);
    add("GPU, pinned memory", strips, timed.streamed(Memory::pinned, strips, Spans::untimed).total);
  }
  std::vector<std::string> gains;
  for (const Series& series : series_) {
    const SweepPoint best = std::ranges::min(
        series.points, {}, [](const SweepPoint& point) { return point.time.median; });
    gains.push_back(
        best.x == 1 ? series.name + ": strips gain nothing."
                    : concat(series.name, ": ", best.x, " strips are ",
                             fixed_text(series.points.front().time.median / best.time.median, 2),
                             "× as fast as one."));
  }
  return {{}, "strips", series_, {}, join(gains, " ")};
}

Sweep Sweeper::over_images() {
  constexpr int most_images = 4096;
  for (std::size_t i = 0; i < streamers_.size(); ++i) {
    const Run& run = sampler_.profile().runs[i];
    const bool on_gpu = run.backend == BackendKind::cuda;
    TimedChain timed(sampler_, streamers_[i], image_, chain_);
    const std::vector<double> times = timed.in_a_row(on_gpu ? sampler_.options().strips : 1,
                                                     most_images, sampler_.options().budget_ms / 2);
    double elapsed_ms = 0;
    for (std::size_t count = 1; count <= times.size(); ++count) {
      elapsed_ms += times[count - 1];
      if (!std::has_single_bit(count)) continue;
      const auto x = static_cast<double>(count);
      const double later_ms = count == 1 ? 0 : run.streams_ms + elapsed_ms - times.front();
      add(std::string(processor_of(run.backend)), x, Figure::of({run.cold_ms() + later_ms}));
      if (on_gpu) add("GPU, already started", x, Figure::of({elapsed_ms}));
    }
  }
  left_out_ = " Each line is one series of runs, added to the measured cost of starting.";
  return finished("images");
}

}  // namespace

void check_sweep(const std::string& over, const Chain& chain) {
  if (std::ranges::count(plain_sweeps, lower_case(over)) == 0) place_of(over, chain);
}

std::vector<std::string> sweeps_for(const Chain& chain) {
  std::vector<std::string> names(plain_sweeps.begin(), plain_sweeps.end());
  for (const Place& place : places_in(chain))
    names.push_back(concat(place.step + 1, ".", place.name));
  return names;
}

void add_sweep(Profile& profile, const std::string& over, const Image& image, const Chain& chain,
               const ProfileOptions& options) {
  Sweeper sweeper(profile, image, chain, options);
  const std::string name = lower_case(over);
  profile.sweep = name == "size"     ? sweeper.over_size()
                  : name == "strips" ? sweeper.over_strips()
                  : name == "images" ? sweeper.over_images()
                                     : sweeper.over_parameter(place_of(over, chain));
  profile.sweep->over = name;
}

}  // namespace warplight
