#include "ui/file_jobs.h"

#include "engine/chain_file.h"
#include "engine/image_file.h"
#include "engine/streamer.h"
#include "kernels/device.h"
#include "ui/qt_text.h"

namespace warplight {

FileJobs::FileJobs(const Processing& processing) : processing_(processing) {
  pool_.setMaxThreadCount(1);
}

void FileJobs::open(const QString& path) {
  start({}, [this, path]() -> Report {
    return [this, path, image = load_image(path.toStdString())] { emit opened(image, path); };
  });
}

void FileJobs::export_to(const QString& path, const Image& source, const Chain& chain, int device) {
  start("Nothing was exported: ", [this, path, source, chain, device]() -> Report {
    const std::filesystem::path file = path.toStdString();
    check_output_path(file);
    const Plan plan = plan_chain(StepFiles().load(chain), source.shape(), processing_.fusion);
    const ChosenStreamer chosen =
        choose_streamer(processing_.backend, {{device}, processing_.background_budget()});
    QStringList notices;
    // Where there is no GPU at all, the status bar has already said so.
    if (!chosen.fallback_reason.empty() && cuda_status(device).usable()) {
      notices.append(to_qt("it ran on the CPU, because " + chosen.fallback_reason));
    }
    for (const std::string& notice :
         save_image(chosen.streamer->render_image({source, plan}), file)) {
      notices.append(to_qt(notice));
    }
    return [this, path, notices] { emit exported(path, notices); };
  });
}

void FileJobs::start(const QString& on_failure, std::function<Report()> job) {
  pool_.start([this, on_failure, job = std::move(job)] {
    Report report;
    try {
      report = job();
    } catch (const std::bad_alloc&) {
      report = [this, on_failure] {
        emit failed(on_failure + "there is not enough memory for this image");
      };
    } catch (const std::exception& error) {
      report = [this, message = on_failure + to_qt(error.what())] { emit failed(message); };
    }
    QMetaObject::invokeMethod(this, report);
  });
}

}  // namespace warplight
