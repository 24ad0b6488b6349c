#include "engine/code/kernel_check.h"

#include <random>

#include "cpu/parallel.h"
#include "engine/code/kernel_faults.h"
#include "engine/comparison/pattern.h"
#include "engine/comparison/words.h"

namespace warplight {
namespace {

/// No block or vector divides them. One is taller than it is wide, and the last has blocks enough
/// to fill a card more than once, which a race needs to show itself.
constexpr std::array<Size, 3> awkward_sizes = {{{67, 37}, {131, 257}, {1021, 515}}};

Image noise(const Shape& shape) {
  const Image image(shape);
  const float full = shape.format.full();
  std::minstd_rand random;
  const auto sample = [&] { return full * static_cast<float>(random() >> 15) / 65535; };
  for_each_pixel(shape.bounds(), [&](int x, int y) {
    store_pixel(image.rows(), x, y, {sample(), sample(), sample(), sample()});
  });
  return image;
}

template <class Visit>
void on_all_cores(const BufferLayout& layout, Visit visit) {
  with_sample_type(layout.depth, [&]<class Sample>() {
    for_each_band(strips_of(Rect::of(layout.size), 64), {}, [&](std::size_t /*index*/, Rect band) {
      for_each_pixel(band, [&](int x, int y) { visit(Sample{}, x, y); });
    });
  });
}

std::string in_layout(const Image& image, const BufferLayout& layout) {
  std::string bytes(layout.bytes(), '\0');
  const Rows& rows = image.rows();
  on_all_cores(layout, [&]<class Sample>(Sample, int x, int y) {
    layout.store<Sample>(reinterpret_cast<std::byte*>(bytes.data()), x, y,
                         load_samples(rows.at<const Sample>(x, y), rows.channels));
  });
  return bytes;
}

/// With alpha if the buffer has a fourth channel, since the kernel must get that right too.
Image from_layout(const std::string& bytes, const BufferLayout& layout, Format format) {
  format.alpha = layout.channels == 4;
  const Image image({layout.size, format});
  on_all_cores(layout, [&]<class Sample>(Sample, int x, int y) {
    store_samples(image.rows().at<Sample>(x, y), layout.channels,
                  layout.load<Sample>(reinterpret_cast<const std::byte*>(bytes.data()), x, y));
  });
  return image;
}

/// Enough for a last row of blocks that does not stop at the edge, twice over.
std::size_t near_bytes(const KernelCall& call) {
  const KernelBuffers& buffers = *call.buffers;
  return round_up<std::size_t>(
      std::max(2 * call.block[1], 64U) * std::max(buffers.input.pitch, buffers.output.pitch) +
          (64 << 10),
      512);
}

KernelTrial trial_of(const KernelSetup& setup, Size size) {
  const KernelCall call = setup.call(size);
  return {.binary = *call.binary, .call = call, .guard_bytes = near_bytes(call)};
}

/// Those that `like` can take.
std::vector<Size> sizes_for(const KernelSetup& setup) {
  std::vector<Size> sizes;
  for (const Size size : awkward_sizes) {
    try {
      static_cast<void>(setup.call(setup.fitting_size(size)));
      sizes.push_back(setup.fitting_size(size));
    } catch (const Error&) {
      continue;
    }
  }
  return sizes;
}

class Checker {
 public:
  Checker(const KernelSetup& setup, const Observe& observe, RunPlan reference, std::stop_token stop)
      : setup_(setup),
        observe_(observe),
        reference_(std::move(reference)),
        stop_(std::move(stop)) {}

  /// The smallest size comes first, and a larger one runs only if that can do no harm. Without
  /// pixels, the picture gives only its size.
  KernelCheck check(Size size, const Image& picture) && {
    for (const Size awkward : sizes_for(setup_)) {
      if (!run(awkward, noise({awkward, setup_.input_format()}))) return std::move(found_);
    }
    const bool is_small = size.area() <= awkward_sizes.back().area();
    if (!picture.empty() || found_.faults.empty())
      run(size, picture.empty() && is_small ? noise({size, setup_.input_format()}) : picture);
    return std::move(found_);
  }

 private:
  /// Returns whether a larger size may follow.
  bool run(Size size, const Image& input) {
    throw_if_stopped(stop_);
    KernelTrial trial = trial_of(setup_, size);
    const KernelBuffers& buffers = *trial.call.buffers;
    // A kernel that expects four floats and is given one byte strays sixteen times as far.
    if (size.area() <= awkward_sizes[1].area())
      trial.guard_bytes +=
          round_up<std::size_t>(16 * std::max(size.area(), buffers.output.size.area()), 512);
    if (input.empty()) trial.method = KernelTrial::Method::coverage;
    if (!input.empty()) trial.input = in_layout(input, buffers.input);
    found_.sizes.push_back(size);
    Observation seen;
    try {
      seen = observe_(trial);
    } catch (const CodeFailure& failure) {
      found_.faults.push_back(concat("At ", to_text(size), ", ", failure.what(), '.'));
      return false;
    }
    judge(trial, std::move(seen), input);
    return !strays_far_;
  }

  void judge(const KernelTrial& trial, Observation seen, const Image& input) {
    const KernelBuffers& buffers = *trial.call.buffers;
    const Size size = buffers.input.size;
    // How far it reads cannot be seen.
    strays_far_ = has_fault(seen, reads_outside) || seen.changes_input ||
                  std::max(seen.before.reach, seen.after.reach) >
                      trial.call.block[1] * buffers.output.pitch + trial.call.block_threads() * 64;
    std::vector<std::string> faults = fault_sentences(seen, buffers, setup_.assumes_layout());
    const bool has_pixels =
        !input.empty() && (!faults.empty() || (reference_ && setup_.has_like()));
    const Image output =
        has_pixels ? from_layout(seen.output, buffers.output, setup_.output_shape(size).format)
                   : Image();
    if (has_pixels && faults.empty()) faults = differences(input, output, seen);
    if (faults.empty()) return;
    // The last size to show a fault is the user's own picture, if that shows one.
    found_.faults = std::move(faults);
    found_.faults.front() =
        concat("At ", to_text(size), ", ", lower_case(found_.faults.front().substr(0, 1)),
               found_.faults.front().substr(1));
    if (has_pixels) found_.marks = marked(output, seen);
  }

  std::vector<std::string> differences(const Image& input, const Image& output, Observation& seen) {
    const Image expected = reference_(input, setup_.like_plan(input.shape().size));
    const Size size = output.shape().size;
    std::string marks(size.area(), '\0');
    const auto mark = [&](int x, int y, double /*error*/) {
      marks[std::int64_t{y} * size.width + x] = static_cast<char>(wrong_value);
      return false;
    };
    const double tolerance = gpu_tolerance_of(setup_.step()).levels;
    const Discrepancy difference =
        discrepancy_of(expected.rows(), output.rows(), {tolerance, mark}, stop_);
    found_.max_error = std::max(found_.max_error, difference.max_error);
    if (difference.past_bound == 0) return {};
    seen.faults = std::move(marks);
    std::vector<std::string> sentences = {concat(
        "It differs from ", setup_.like_name(), " in ", counted(difference.past_bound, "pixel"),
        " (", share_text(difference.share(difference.past_bound)), "), by up to ",
        level_text(difference.max_error), " levels at ", difference.worst.x, ",",
        difference.worst.y, ", where the tolerance is ", tolerance, '.')};
    const std::string slip = kernel_slip_of(expected, output, difference, stop_);
    if (!slip.empty()) sentences.push_back(slip);
    return sentences;
  }

  const KernelSetup& setup_;
  const Observe& observe_;
  RunPlan reference_;
  std::stop_token stop_;
  KernelCheck found_;
  bool strays_far_ = false;
};

}  // namespace

KernelCheck check_safety(const KernelSetup& setup, Size size, const Observe& observe,
                         const std::stop_token& stop) {
  return Checker(setup, observe, {}, stop).check(size, {});
}

KernelCheck check_fully(const KernelSetup& setup, const Image& picture, const Observe& observe,
                        const RunPlan& reference, const std::stop_token& stop) {
  return Checker(setup, observe, reference, stop).check(picture.shape().size, picture);
}

KernelTrial trial_for_sanitizer(const KernelSetup& setup, Size size) {
  const std::vector<Size> sizes = sizes_for(setup);
  if (!sizes.empty()) size = sizes.front();
  KernelTrial trial = trial_of(setup, size);
  trial.method = KernelTrial::Method::unguarded;
  trial.guard_bytes = 0;
  trial.input = in_layout(noise({size, setup.input_format()}), trial.call.buffers->input);
  return trial;
}

}  // namespace warplight
