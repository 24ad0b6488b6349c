#include "ui/files/exporter.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>

#include "engine/chain_file.h"
#include "engine/comparison/words.h"
#include "kernels/device.h"
#include "render/look.h"
#include "ui/files/places.h"
#include "ui/qt_text.h"

namespace warplight {

void Exporter::set_device(BackendChoice backend, int device) {
  processing_.backend = backend;
  processing_.device = device;
}

Sharing Exporter::sharing() const {
  return {{processing_.device.value_or(0)}, processing_.background_budget()};
}

Chain Exporter::chain_with(const Chain& ending) const {
  Chain chain = document_.chain();
  chain.insert(chain.end(), ending.begin(), ending.end());
  return chain;
}

void Exporter::render(const QString& doing, const QString& on_failure, const Chain& ending,
                      Use use) {
  const auto end = [this] {
    if (--exports_left_ == 0) banners_.exporting.say({});
  };
  ++exports_left_;
  banners_.error.say({});
  banners_.news.say({});
  banners_.exporting.begin_work(doing, [this] {
    exports_.stop();
    exports_left_ = 0;
  });
  exports_.queue(
      [this, end, use = std::move(use), source = document_.image(), chain = chain_with(ending),
       processing = processing_, sharing = sharing()](const Background::Task& task) {
        const Plan plan = plan_chain(StepFiles().load(chain), source.shape(), processing.fusion);
        const ChosenStreamer chosen = choose_streamer(processing.backend, sharing);
        // Where there is no GPU at all, the status bar has already said so.
        if (!chosen.fallback_reason.empty() && cuda_status(sharing.devices.front()).usable()) {
          task.report([this, why = to_qt(chosen.fallback_reason)] {
            banners_.error.say("It runs on the CPU, because " + why);
          });
        }
        task.report(use(chosen.streamer->render_image({source, plan}, task.stop), task));
        task.report(end);
      },
      [this, end, on_failure](const QString& cause) {
        end();
        banners_.error.say(on_failure + cause);
      });
}

void Exporter::export_to(const QString& path, const Output& output) {
  const QString on_failure = "Nothing was exported: ";
  if (is_same_file(path, document_.source())) {
    return banners_.error.say(on_failure + "that is the image itself; choose another name");
  }
  render("Exporting " + path, on_failure, output.ending,
         [this, path, save = output.save](const Image& result, const Background::Task& task) {
           SaveOptions options = save;
           options.stop = task.stop;
           check_output_path(path.toStdString());
           const QString notices =
               to_qt(join(save_image(result, path.toStdString(), options), "\n"));
           return [this, path, notices] {
             notices.isEmpty() ? banners_.news.mention("Exported " + path)
                               : banners_.news.say("Exported " + path + '\n' + notices);
           };
         });
}

void Exporter::copy_to_clipboard() {
  render("Copying the result", "Nothing was copied: ", {},
         [this, source = document_.image()](const Image& result, const Background::Task& /*task*/) {
           QImage raster =
               to_raster(result, {std::make_shared<DisplayTable>(display_table_of(source))});
           if (!result.shape().format.alpha) raster.reinterpretAsFormat(QImage::Format_RGB32);
           return [this, raster] {
             QGuiApplication::clipboard()->setImage(raster);
             banners_.news.mention("Copied the result");
           };
         });
}

void Exporter::apply_to_many(const QStringList& inputs, const QString& folder, const Output& output,
                             bool overwrite) {
  const BatchOptions options{
      .backend = processing_.backend,
      .workers = [sharing = sharing()](BackendKind kind) { return workers_for(kind, sharing); },
      .fusion = processing_.fusion,
      .save = output.save,
      .overwrite = overwrite};
  std::vector<std::string> paths;
  for (const QString& input : inputs) paths.push_back(input.toStdString());
  in_batch_ = true;
  banners_.error.say({});
  banners_.batch.begin_work("Applying the chain", [this] {
    batch_.stop();
    in_batch_ = false;
    banners_.batch.say("Stopped. The files that were written are whole.");
  });
  const auto job = [=, this, chain = chain_with(output.ending)](const Background::Task& task) {
    const auto files = list_batch(paths, folder.toStdString(), output.extension, overwrite);
    const Chain loaded = StepFiles().load(chain);
    if (!QDir().mkpath(folder)) throw Error("cannot make the folder " + folder.toStdString());
    QStringList notices;
    const auto show = [&](const BatchProgress& now) {
      task.report([this, done = now.written + now.skipped + now.failed, total = now.total] {
        banners_.batch.show_work(to_qt(concat("Applying the chain: ", done, " of ", total)),
                                 1. * done / total);
      });
    };
    const BatchListener listener{
        .started = [](BackendKind /*backend*/, const std::string& /*reason*/) {},
        .written = [&](const BatchFile& /*file*/, const BatchProgress& now) { show(now); },
        .notice =
            [&](const std::string& line, const BatchProgress& now) {
              notices.append(to_qt(line));
              show(now);
            }};
    const BatchProgress progress = run_batch(files, loaded, options, listener, task.stop);
    task.report([=, this] { finish_batch(progress, folder, notices); });
  };
  batch_.queue(job, [this](const QString& cause) {
    in_batch_ = false;
    banners_.batch.say({});
    banners_.error.say("The chain was not applied: " + cause);
  });
}

void Exporter::finish_batch(const BatchProgress& progress, const QString& folder,
                            const QStringList& notices) {
  constexpr int most_shown = 4;
  in_batch_ = false;
  QString summary = to_qt(concat("Wrote ", counted(progress.written, "file"), " in ",
                                 figure_text(progress.elapsed_ms / 1000), " s to ")) +
                    folder;
  if (progress.skipped > 0) summary += to_qt(concat("; ", progress.skipped, " already there"));
  if (progress.failed > 0) summary += to_qt(concat("; ", progress.failed, " failed"));
  std::vector<Banner::Offer> offers;
  if (notices.size() > most_shown) {
    offers.push_back({QString("Copy all %1 notices").arg(notices.size()),
                      [notices] { QGuiApplication::clipboard()->setText(notices.join('\n')); }});
  }
  banners_.batch.say((QStringList(summary) + notices.mid(0, most_shown)).join('\n'), offers);
}

}  // namespace warplight
