#include "ui/profile/profiler.h"

#include "engine/files/image_file.h"
#include "engine/profiling/reports.h"
#include "engine/run/host_memory.h"
#include "render/gl_context.h"
#include "render/texture_screen.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int settling_ms = 400;
constexpr double sampling_budget_ms = 1500;
constexpr const char* switched_off = "Not measured since the last edit.";

}  // namespace

Profiler::Profiler(const Processing& processing, Background::Turns& turns)
    : processing_(processing), background_(&turns) {
  // The GPU's figures mean little without the CPU's beside them, which `auto` adds.
  if (processing_.backend == BackendKind::cuda) processing_.backend.reset();
  try {
    context_ = std::make_unique<GlContext>();
    context_->move_to(nullptr);
  } catch (const Error& error) {
    gl_problem_ = error.what();
  }
  settling_.setSingleShot(true);
  settling_.setInterval(settling_ms);
  connect(&settling_, &QTimer::timeout, this, qOverload<>(&Profiler::measure));
}

Profiler::~Profiler() = default;

void Profiler::stop(const QString& status) {
  settling_.stop();
  background_.stop();
  measuring_ = false;
  status_ = status;
  emit status_changed();
}

void Profiler::outdate() {
  edit_.source = {};
  if (!opened_.isEmpty()) return;
  current_ = false;
  first_subject_ = {};
  stop(automatic_ ? "Waiting for the edits to settle…" : switched_off);
}

void Profiler::schedule(const Frame& frame, const QString& image_name) {
  edit_ = frame.edit;
  image_name_ = image_name.toStdString();
  device_ = frame.route.device;
  if (automatic_ && opened_.isEmpty()) settling_.start();
}

void Profiler::give_up(const QString& why) {
  if (opened_.isEmpty()) stop("Not measured: " + why);
}

void Profiler::set_automatic(bool automatic) {
  automatic_ = automatic;
  if (current_) return;
  automatic ? measure() : stop(switched_off);
}

void Profiler::cancel() { stop("Cancelled."); }

void Profiler::open(const QString& path) {
  Profile profile = load_profile(path.toStdString());
  opened_ = path;
  finish(std::move(profile));
}

void Profiler::measure() {
  measure({{image_name_, [image = edit_.source] { return image; }}});
}

void Profiler::measure_files(const QStringList& paths) {
  std::vector<Subject> subjects;
  for (const QString& path : paths) {
    subjects.push_back({path.toStdString(), [path] { return load_image(path.toStdString()); },
                        path.toStdString()});
  }
  if (!subjects.empty()) measure(subjects);
}

void Profiler::measure(const std::vector<Subject>& subjects) {
  opened_.clear();
  current_ = false;
  if (edit_.source.empty()) return stop("Not measured: the chain has given no picture yet");
  first_subject_ = subjects.front();
  start([subjects, chain = edit_.chain,
         shape = edit_.source.shape()](const ProfileOptions& options) {
    check_fits_in_memory(plan_chain(chain, shape), BackendKind::cpu);
    Profile profile = profile_chain(subjects, chain, options);
    if (profile.run(BackendKind::cuda) != nullptr) {
      profile.note(
          "The editor had loaded its kernels already, so a new process starts a little slower.");
    }
    return profile;
  });
}

void Profiler::look_at(ProfileView view, const std::string& sweep) {
  if (!current_ || !opened_.isEmpty()) return;
  stop({});
  const bool sweeps =
      view == ProfileView::sweep && (!profile_->sweep || profile_->sweep->over != sweep);
  const bool transfers = view == ProfileView::transfers && profile_->transfers.empty() &&
                         profile_->run(BackendKind::cuda) != nullptr;
  if (!sweeps && !transfers) return;
  start([sweeps, over = sweep, before = profile_, subject = first_subject_,
         chain = edit_.chain](ProfileOptions options) {
    Profile profile = *before;
    options.budget_ms *= 2;
    sweeps ? add_sweep(profile, over, subject.load(), chain, options)
           : add_transfers(profile, subject.load(), chain, options);
    return profile;
  });
}

void Profiler::finish(Profile profile) {
  profile_ = std::make_shared<Profile>(std::move(profile));
  current_ = true;
  stop({});
  emit profile_changed();
}

void Profiler::run(const Job& job, int device, const Background::Task& task) {
  ProfileOptions options{.backend = processing_.backend,
                         .fusion = processing_.fusion,
                         .budget_ms = sampling_budget_ms,
                         .stop = task.stop};
  options.gpu_options = {{device}, processing_.background_budget()};
  options.open_screen = [this] {
    return context_ ? make_texture_screen(*context_) : throw Error(gl_problem_);
  };
  options.progress = [&](double share, const std::string& what) {
    task.report([this, share, what] {
      status_ = "Measuring: " + to_qt(what);
      emit status_changed();
      emit progressed(share);
    });
  };
  task.report([this, profile = job(options)] { finish(profile); });
}

void Profiler::start(Job job) {
  stop({});
  background_.queue(std::bind_front(&Profiler::run, this, std::move(job), device_),
                    std::bind_front(&Profiler::give_up, this));
  measuring_ = true;
  status_ = "Measuring…";
  emit status_changed();
  emit progressed(0);
}

}  // namespace warplight
