#include "engine/code/kernel_code.h"

#include "core/chain/chain_text.h"
#include "core/plan/lowering.h"
#include "engine/code/blaming.h"
#include "engine/code/code_cache.h"
#include "engine/run/backends.h"
#include "engine/run/workspace.h"

namespace warplight {
namespace {

std::string version_of(const KernelSetup& setup, Size size) {
  return concat("fit to run ", setup.call(size).binary->digest, ' ', operation_text(setup.step()),
                ' ', to_text(Shape{size, setup.input_format()}));
}

}  // namespace

KernelCode::KernelCode(const CodeSource& source, const Step& step, std::shared_ptr<Sandbox> sandbox)
    : digest_(source.digest),
      source_(source, step),
      sandbox_(std::move(sandbox)),
      usual_capability_(usual_capability()) {
  static_cast<void>(compiled(usual_capability_));
}

CompiledKernel KernelCode::compiled(int capability) const {
  return compiled_.get(concat(capability), [&] { return source_.compile(capability); });
}

KernelSetup KernelCode::setup(const Step& step, Format picture, int capability) const {
  return {step, compiled(capability == 0 ? usual_capability_ : capability), source_.constants(),
          picture};
}

void KernelCode::lower(const Step& step, Lowering& stages) const {
  const Shape picture = stages.node().shape;
  const auto routine = std::make_shared<KernelRoutine>(shared_from_this(), step, picture);
  const KernelSetup setup = routine->setup();
  if (setup.fitting_size(picture.size) != picture.size) {
    throw Error(concat("the picture is ", to_text(picture.size),
                       ", and it needs sides that are multiples of ", step.text("multiple")));
  }
  // Whatever is wrong with its values is said now, on any backend.
  static_cast<void>(setup.call(picture.size));
  conform(stages, setup.input_format());
  stages.add(UserFilter{.routine = routine, .is_whole = true}, setup.output_shape(picture.size));
}

Observe KernelCode::observer(const Step& step, int device, const std::stop_token& stop) const {
  return [sandbox = sandbox_, seconds = timeout_of(step), device, stop](KernelTrial trial) {
    trial.device = device;
    return sandbox->observe(trial, seconds, stop);
  };
}

void KernelCode::admit(const KernelSetup& setup, Size size, int device,
                       const std::stop_token& stop) const {
  const std::string version = version_of(setup, size);
  admitted_.get(version, [&] {
    return cached(version, [&] {
      const KernelCheck check =
          check_safety(setup, size, observer(setup.step(), device, stop), stop);
      if (check.faults.empty()) return std::string();
      throw Error(concat(entry(), " has failed its checks, and was not run on the picture. ",
                         join(check.faults, " ")));
    });
  });
}

void KernelCode::note_passed(const KernelSetup& setup, Size size) const {
  admitted_.get(version_of(setup, size), [] { return std::string(); });
}

void KernelRoutine::run_on_host(const PassJob& job, BackendKind backend) const {
  const Plan plan = blaming_step_of(job, "kernel", [&] {
    const KernelSetup own = setup();
    if (own.has_like()) return own.like_plan(picture_.size);
    throw Error(concat("a kernel cannot run on ", name_of(backend),
                       "; give like= with the steps that stand for it there"));
  });
  Workspace workspace(make_backend(backend), Workspace::Keep::nothing);
  // The job's own rows outlive the workspace, so it need not own them.
  workspace.set_resident_source({job.input, Buffer(job.input.data, [](std::byte* /*rows*/) {})});
  workspace.render(plan, job.output, job.stop);
}

KernelCall KernelRoutine::call_for(const PassJob& job, Gpu gpu) const {
  return blaming_step_of(job, "kernel", [&] {
    const KernelSetup own = setup(gpu.capability);
    code_->admit(own, picture_.size, gpu.device, job.stop);
    return own.call(picture_.size);
  });
}

}  // namespace warplight
