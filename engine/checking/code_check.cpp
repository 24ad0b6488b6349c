#include "engine/checking/code_check.h"

#include <glib.h>

#include "core/chain/chain_text.h"
#include "core/ops/code.h"
#include "engine/checking/candidates.h"
#include "engine/checking/code_timer.h"
#include "engine/code/kernel_code.h"
#include "engine/comparison/discrepancy.h"
#include "engine/comparison/words.h"
#include "engine/editing/rearranging.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/run/chain_runner.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

/// The plan that ends in the pass of a step's code.
Plan plan_to_code(const Image& source, Chain chain, int index, const Step& step, StepFiles& files) {
  chain.at(index) = step;
  const Plan plan =
      plan_chain(fitted_to(files.load(up_to_step(chain, index)), source), source.shape());
  const auto is_it = [&](const Pass& pass) {
    return user_routine_of(pass) != nullptr && pass.stages.front().step == index;
  };
  const auto found = std::ranges::find_if(plan.passes, is_it);
  if (found == plan.passes.end())
    throw Error(concat("step ", index + 1, " changes nothing, so its code does not run"), index);
  return plan.up_to(found->key());
}

const KernelRoutine* kernel_in(const Plan& plan) {
  return dynamic_cast<const KernelRoutine*>(user_routine_of(plan.passes.back()));
}

class Examiner {
 public:
  Examiner(const Image& source, const CheckOptions& options)
      : source_(source),
        options_(options),
        capability_(cuda_status(options.device).capability),
        gpu_(BackendKind::cuda, {{options.device}}),
        timer_(options.device, options.stop) {}

  void examine(const Plan& plan, Candidate& candidate) {
    const Pass& pass = plan.passes.back();
    std::vector<Image> inputs;
    for (const Node& input : pass.inputs) inputs.push_back(image_of(plan, input.key));
    std::optional<Plan> like;
    if (const KernelRoutine* kernel = kernel_in(plan)) {
      const KernelSetup setup = kernel->setup(capability_);
      check_kernel(*kernel, setup, inputs.front(), candidate);
      if (!Kernel::like(candidate.step).value_or(Chain()).empty())
        like = setup.like_plan(pass.input().size);
    } else {
      check_pixel_function(plan, inputs, candidate);
    }
    if (candidate.faults.empty()) candidate.times = timer_.time(pass, inputs, like, candidate.call);
  }

 private:
  Image image_of(const Plan& plan, Key key) {
    for (const Source& source : plan.sources) {
      if (source.node.key == key) return source.image.empty() ? source_ : source.image;
    }
    Image& image = inputs_[key];
    if (image.empty()) image = gpu_.run({source_, plan.up_to(key)}, options_.stop);
    return image;
  }

  void check_kernel(const KernelRoutine& kernel, const KernelSetup& setup, const Image& input,
                    Candidate& candidate) {
    const auto reference = [&](const Image& image, const Plan& like) {
      const auto run = [&] { return reference_.run({image, like}, options_.stop); };
      if (image.rows().data != input.rows().data) return run();
      Image& known = expected_[{image.rows().data, like.key()}];
      return known.empty() ? known = run() : known;
    };
    const Observe observe = kernel.code().observer(setup.step(), options_.device, options_.stop);
    KernelCheck check = check_fully(setup, input, observe, reference, options_.stop);
    if (check.faults.empty()) kernel.code().note_passed(setup, input.shape().size);
    candidate.faults = std::move(check.faults);
    if (!check.marks.empty() && !std::exchange(has_marks_, true)) candidate.marks = check.marks;
    candidate.sizes = check.sizes;
    candidate.max_error = check.max_error;
    if (setup.has_like()) candidate.reference = setup.like_name();
  }

  /// It has been tried in the sandbox already, and cannot write outside its pixel.
  void check_pixel_function(const Plan& plan, const std::vector<Image>& inputs,
                            Candidate& candidate) {
    const Pass& pass = plan.passes.back();
    Pipeline alone{inputs.front(), {{}, {pass}}};
    for (std::size_t i = 0; i < inputs.size(); ++i)
      alone.plan.sources.push_back({pass.inputs[i], i == 0 ? Image() : inputs[i]});
    const Image own = gpu_.run(alone, options_.stop);
    const Image expected = reference_.run(alone, options_.stop);
    const double tolerance = gpu_tolerance_of(candidate.step).levels;
    const Discrepancy difference =
        discrepancy_of(own.rows(), expected.rows(), {tolerance}, options_.stop);
    candidate.sizes = {pass.input().size};
    candidate.reference = "the same code on the CPU";
    candidate.max_error = difference.max_error;
    if (difference.past_bound == 0) return;
    candidate.faults = {
        concat("It differs from ", candidate.reference, " by ", extent_text(difference),
               ", where the tolerance is ", tolerance, '.'),
        "Functions such as sin and pow differ in their last bits, and a comparison can magnify "
        "that."};
  }

  const Image& source_;
  const CheckOptions& options_;
  int capability_;
  ChainRunner gpu_;
  ChainRunner reference_{BackendKind::reference};
  CodeTimer timer_;
  std::map<Key, Image> inputs_;
  std::map<std::pair<const std::byte*, Key>, Image> expected_;
  bool has_marks_ = false;
};

void describe(const Plan& plan, int capability, Candidate& candidate) {
  const KernelRoutine* kernel = kernel_in(plan);
  if (candidate.label.empty())
    candidate.label = kernel != nullptr ? kernel->code().entry() : "The code";
  if (kernel == nullptr) return;
  const KernelSetup setup = kernel->setup(capability);
  candidate.setup = setup.text();
  candidate.call = setup.call(plan.passes.back().input().size);
}

}  // namespace

std::optional<int> last_code_step(const Chain& chain) {
  for (int index = static_cast<int>(chain.size()); index-- > 0;) {
    if (chain[index].enabled && chain[index].operation().runs_code()) return index;
  }
  return std::nullopt;
}

CodeReport check_code(const Image& source, const Chain& chain, int step, StepFiles& files,
                      const CheckOptions& options) {
  std::vector<Variant> variants;
  blaming_step(chain, step, [&] {
    // Listing the variants compiles the code.
    files.check_trust_of(chain, step);
    variants = variants_of(chain.at(step), options.sweeps);
  });
  const CudaStatus cuda = cuda_status(options.device);
  CodeReport report{source.shape(), describe_machine(options.device), 0, cuda.problem, {}};
  std::optional<Examiner> examiner;
  std::vector<Error> errors;
  for (const Variant& variant : variants) {
    throw_if_stopped(options.stop);
    options.progress(
        concat(report.candidates.size() + 1, " of ", variants.size(), ' ', variant.label));
    Candidate& candidate = report.candidates.emplace_back(Candidate{variant.label, variant.step});
    try {
      const Plan plan = plan_to_code(source, chain, step, variant.step, files);
      report.picture = plan.passes.back().input();
      describe(plan, cuda.usable() ? cuda.capability : 0, candidate);
      if (!cuda.usable()) continue;
      if (!examiner) examiner.emplace(source, options);
      examiner->examine(plan, candidate);
    } catch (const Error& error) {
      if (error.blame() == Blame::backend) throw;
      candidate.faults = {errors.emplace_back(error).what()};
    }
  }
  if (errors.size() == variants.size()) throw Error(errors.front());
  if (examiner) report.peak_rate = peak_gigabytes_per_second(options.device);
  return report;
}

std::string sanitizer_program() {
  if (cuda_build().empty()) return {};
  const std::unique_ptr<char, decltype(&g_free)> found(
      g_find_program_in_path(toolkit_program("compute-sanitizer").c_str()), g_free);
  return found ? found.get() : "";
}

SanitizerReport sanitize(const Image& source, const Chain& chain, int step, StepFiles& files,
                         const CheckOptions& options) {
  // It slows a kernel down a hundred times or more.
  constexpr double seconds = 60;
  const Plan plan = plan_to_code(source, chain, step, chain.at(step), files);
  const KernelRoutine* kernel = kernel_in(plan);
  if (kernel == nullptr) throw Error("compute-sanitizer is for kernel steps");
  const std::string program = sanitizer_program();
  if (program.empty())
    throw Error("compute-sanitizer is not installed; it is part of the CUDA Toolkit",
                Blame::backend);
  const CudaStatus cuda = cuda_status(options.device);
  if (!cuda.usable())
    throw Error("compute-sanitizer cannot run, because " + cuda.problem, Blame::backend);
  KernelTrial trial =
      trial_for_sanitizer(kernel->setup(cuda.capability), plan.passes.back().input().size);
  trial.device = options.device;
  SanitizerReport report;
  for (const std::string tool : {"memcheck", "racecheck"}) {
    options.progress(tool);
    Sandbox sandbox({program, "--tool", tool, "--print-limit", "10", "--show-backtrace", "no",
                     Sandbox::usual_program()});
    std::string failure;
    try {
      sandbox.observe(trial, seconds, options.stop);
    } catch (const Error& error) {
      failure = concat(error.what(), '\n');
    }
    const std::string said = sandbox.close();
    report.is_clean &= failure.empty() && contains(said, " SUMMARY: 0 ");
    report.text +=
        concat(tool, " at ", to_text(trial.call.buffers->input.size), ":\n", said, failure);
  }
  return report;
}

}  // namespace warplight
