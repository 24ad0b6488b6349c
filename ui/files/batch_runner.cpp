#include "ui/files/batch_runner.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>

#include "engine/chain_file.h"
#include "ui/qt_text.h"

namespace warplight {

void BatchRunner::run(const QStringList& inputs, const QString& folder, const Output& output,
                      bool overwrite) {
  if (running_) return banners_.error.say("Some images are still to do. Wait for them, or cancel.");
  const BatchOptions options{
      .backend = exporter_.processing().backend,
      .workers = [sharing =
                      exporter_.sharing()](BackendKind kind) { return workers_for(kind, sharing); },
      .fusion = exporter_.processing().fusion,
      .save = output.save,
      .overwrite = overwrite};
  std::vector<std::string> paths;
  for (const QString& input : inputs) paths.push_back(input.toStdString());
  running_ = true;
  banners_.error.say({});
  banners_.batch.begin_work("Applying the chain", [this] {
    background_.stop();
    running_ = false;
    banners_.batch.say("Stopped. The files that were written are whole.");
  });
  const auto job = [=, this,
                    chain = exporter_.chain_with(output.ending)](const Background::Task& task) {
    const auto files = list_batch(paths, folder.toStdString(), output.extension, overwrite);
    const Chain loaded = StepFiles().load(chain);
    if (!QDir().mkpath(folder)) throw Error("cannot make the folder " + folder.toStdString());
    QStringList notices;
    for (const std::string& line : left_out_notices(paths)) notices.append(to_qt(line));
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
    task.report([=, this] {
      finish(progress, folder, notices, [=, this] { run(inputs, folder, output, true); });
    });
  };
  background_.queue(job, [this](const QString& cause) {
    running_ = false;
    banners_.batch.say({});
    banners_.error.say("The chain was not applied: " + cause);
  });
}

void BatchRunner::finish(const BatchProgress& progress, const QString& folder,
                         const QStringList& notices, const std::function<void()>& replace) {
  constexpr int most_shown = 4;
  running_ = false;
  QString summary = to_qt(concat("Wrote ", counted(progress.written, "file"), " in ",
                                 figure_text(progress.elapsed_ms / 1000), " s to ")) +
                    folder;
  if (progress.skipped > 0)
    summary += to_qt(concat("; ", "skipped ", progress.skipped, " already there"));
  if (progress.failed > 0) summary += to_qt(concat("; ", progress.failed, " failed"));
  std::vector<Banner::Offer> offers;
  if (progress.skipped > 0) offers.push_back({"Run again, replacing them", replace});
  if (notices.size() > most_shown) {
    offers.push_back({QString("Copy all %1 notices").arg(notices.size()),
                      [notices] { QGuiApplication::clipboard()->setText(notices.join('\n')); }});
  }
  banners_.batch.say((QStringList(summary) + notices.mid(0, most_shown)).join('\n'), offers);
}

}  // namespace warplight
