#include "ui/code/code_checker.h"

#include "ui/qt_text.h"

namespace warplight {

CodeChecker::CodeChecker(const Document& document, Background::Turns& turns)
    : document_(document), background_(&turns) {
  // Before the profiler and the comparison take their turns.
  constexpr int settling_ms = 100;
  settling_.setSingleShot(true);
  settling_.setInterval(settling_ms);
  connect(&settling_, &QTimer::timeout, this, [this] { sweep({}); });
}

void CodeChecker::set_status(const QString& status) {
  status_ = status;
  emit changed();
}

void CodeChecker::outdate() {
  settling_.stop();
  background_.stop();
  if (!step_) return;
  step_.reset();
  is_current_ = false;
  sanitizer_text_.clear();
  emit marked(nullptr);
  set_status("Waiting for the edits to settle…");
}

void CodeChecker::schedule(std::optional<int> step, int device) {
  if (step && step == step_) return;
  outdate();
  step_ = step;
  device_ = device;
  if (step_) return settling_.start();
  report_.reset();
  set_status({});
}

void CodeChecker::start(const std::vector<std::string>& sweeps, const Work& work) {
  if (!step_) return;
  settling_.stop();
  background_.stop();
  set_status("Checking…");
  background_.queue(
      [this, sweeps, work, device = device_](const Background::Task& task) {
        const auto progress = [&](const std::string& what) {
          task.report([this, what] { set_status(to_qt(concat("Checking ", trimmed(what), "…"))); });
        };
        work(task, {sweeps, device, task.stop, progress});
      },
      [this](const QString& cause) {
        report_.reset();
        set_status(capitalised(cause.toStdString()));
      });
}

void CodeChecker::sweep(const std::vector<std::string>& sweeps) {
  start(sweeps, [this, image = document_.image(), chain = document_.chain(),
                 step = step_.value_or(0)](const Background::Task& task,
                                           const CheckOptions& options) {
    std::vector<Diagnostic> errors;
    try {
      if (options.sweeps.empty()) static_cast<void>(files_.code_of(chain, step));
    } catch (const CompileError& error) {
      errors = error.diagnostics();
    }
    task.report([this, errors] { emit compiled(errors); });
    const CodeReport report = check_code(image, chain, step, files_, options);
    // A sweep's marks would be those of a variant that the chain does not have.
    const bool has_marks = options.sweeps.empty() && !report.marks().empty();
    task.report(
        [this, report,
         marks = has_marks ? std::make_shared<const Pyramid>(report.marks(), task.stop) : nullptr] {
          report_ = report;
          is_current_ = true;
          emit marked(marks);
          set_status({});
        });
  });
}

void CodeChecker::run_sanitizer() {
  start({}, [this, image = document_.image(), chain = document_.chain(), step = step_.value_or(0)](
                const Background::Task& task, const CheckOptions& options) {
    task.report([this, found = sanitize(image, chain, step, files_, options)] {
      sanitizer_text_ = to_qt(concat("compute-sanitizer has found ",
                                     found.is_clean ? "nothing" : "faults", ".\n", found.text));
      set_status({});
    });
  });
}

}  // namespace warplight
