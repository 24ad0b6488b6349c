#include "ui/files/exporter.h"

#include <QClipboard>
#include <QGuiApplication>

#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/run/file_run.h"
#include "engine/run/host_memory.h"
#include "kernels/runtime/device.h"
#include "render/look.h"
#include "ui/files/places.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

/// If a fatal error ends the GPU, before or meanwhile, the CPU does it all again.
void with_streamer(const Plan& plan, BackendChoice backend, const GpuOptions& gpu_options,
                   const std::function<void(const std::string& why)>& on_fallback,
                   const std::function<void(Streamer&)>& work) {
  const auto has_gpu = [&] { return cuda_status(gpu_options.devices.front()).usable(); };
  try {
    check_fits_in_memory(plan, backend);
    const ChosenStreamer chosen = choose_streamer(backend, gpu_options);
    // Where the GPU cannot be used at all, the status bar has already said so.
    if (!chosen.fallback_reason.empty() && has_gpu()) on_fallback(chosen.fallback_reason);
    work(*chosen.opened);
  } catch (const Error& error) {
    if (error.blame() != Blame::backend || !allows_gpu(backend) || has_gpu()) throw;
    with_streamer(plan, BackendKind::cpu, gpu_options, on_fallback, work);
  }
}

}  // namespace

void Exporter::set_device(BackendChoice backend, int device) {
  processing_.backend = backend;
  processing_.device = device;
}

GpuOptions Exporter::gpu_options() const {
  return processing_.in_background(processing_.device.value_or(0));
}

Chain Exporter::chain_with(const Chain& ending) const {
  Chain chain = document_.chain();
  chain.insert(chain.end(), ending.begin(), ending.end());
  return chain;
}

void Exporter::render(const QString& doing, const QString& on_failure, const Chain& ending,
                      Finish finish, Use use) {
  const auto end = [this] {
    if (--exports_left_ > 0) return;
    banners_.exporting.say({});
    if (const auto then = std::exchange(then_, {})) then();
  };
  ++exports_left_;
  banners_.export_error.say({});
  banners_.news.say({});
  banners_.exporting.begin_work(doing, [this] {
    exports_.stop();
    exports_left_ = 0;
    then_ = {};
  });
  exports_.queue(
      [this, end, finish = std::move(finish), use = std::move(use), source = document_.image(),
       chain = chain_with(ending), processing = processing_,
       gpu_options = gpu_options()](const Background::Task& task) {
        const Plan plan = finish(plan_chain(fitted_to(StepFiles().load(chain), source),
                                            source.shape(), processing.fusion),
                                 processing.fusion);
        const auto on_fallback = [&](const std::string& why) {
          task.report(
              [this, why] { banners_.error.say("It runs on the CPU, because " + to_qt(why)); });
        };
        with_streamer(plan, processing.backend, gpu_options, on_fallback, [&](Streamer& streamer) {
          task.report(use({source, plan}, streamer, task));
        });
        task.report(end);
      },
      [this, end, on_failure](const QString& cause) {
        then_ = {};
        end();
        banners_.export_error.say(on_failure + cause);
      });
}

void Exporter::export_to(const QString& path, const Output& output) {
  const QString on_failure = "Nothing was exported: ";
  if (is_same_file(path, document_.source())) {
    return banners_.export_error.say(on_failure + "that is the image itself; choose another name");
  }
  render(
      "Exporting " + path, on_failure, output.ending,
      [path, save = output.save](const Plan& plan, Fusion fusion) {
        return plan_for_file(plan, path.toStdString(), save, fusion);
      },
      [this, path, save = output.save](const Pipeline& pipeline, Streamer& streamer,
                                       const Background::Task& task) {
        SaveOptions options = save;
        options.stop = task.stop;
        check_output_path(path.toStdString());
        const FileJob job{.plan = pipeline.plan,
                          .source = pipeline.source,

                          .output = path.toStdString(),
                          .save = options};
        std::vector<std::string> lines =
            run_file(job, [&](const auto& work) { work(streamer); }).writing_notices;
        std::erase(lines, private_notice);  // The dialog has said so.
        if (has_stand_in(pipeline.plan, streamer.backend().kind()))
          lines.emplace_back(stand_in_notice);
        const QString notices = to_qt(join(lines, "\n"));
        return [this, path, notices] {
          notices.isEmpty() ? banners_.news.mention("Exported " + path)
                            : banners_.news.say("Exported " + path + '\n' + notices);
        };
      });
}

void Exporter::copy_to_clipboard() {
  render(
      "Copying the result", "Nothing was copied: ", {},
      [](const Plan& plan, Fusion fusion) { return converted(plan, nullptr, Depth::u8, fusion); },
      [this](const Pipeline& pipeline, Streamer& streamer, const Background::Task& task) {
        const Image result = streamer.render_image(pipeline, task.stop);
        QImage raster = to_raster(result, {});
        if (!result.shape().format.alpha) raster.reinterpretAsFormat(QImage::Format_RGB32);
        return [this, raster] {
          QGuiApplication::clipboard()->setImage(raster);
          banners_.news.mention("Copied the result");
        };
      });
}

}  // namespace warplight
