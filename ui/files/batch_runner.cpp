#include "ui/files/batch_runner.h"

#include <QClipboard>
#include <QGuiApplication>

#include "engine/editing/look.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "engine/files/step_files.h"
#include "ui/qt_text.h"

namespace warplight {

void BatchRunner::run(const QStringList& inputs, const QString& folder, const Output& output,
                      bool overwrite, BatchChain which) {
  std::vector<std::string> paths;
  for (const QString& input : inputs) paths.push_back(input.toStdString());
  const Chain whole = exporter_.chain_with(output.ending);
  const Chain chain = which == BatchChain::look    ? look_of(whole)
                      : which == BatchChain::whole ? whole
                                                   : output.ending;
  start({paths,
         folder,
         output,
         chain,
         overwrite,
         which == BatchChain::saved,
         {exporter_.source().toStdString(), exporter_.chain_with({})}});
}

void BatchRunner::start(const Request& request) {
  if (running_) return banners_.error.say("Some images are still to do. Wait for them, or cancel.");
  const BatchOptions options{
      .backend = exporter_.processing().backend,
      .processors = [gpu_options = exporter_.gpu_options()](
                        BackendKind kind) { return processors_for(kind, gpu_options); },
      .fusion = exporter_.processing().fusion,
      .save = request.output.save,
      .overwrite = request.overwrite,
      .saved = request.saved,
      .being_edited = request.open_image};
  running_ = true;
  written_ = 0;
  banners_.error.say({});
  banners_.batch_error.say({});
  banners_.batch.begin_work("Applying the chain", [this] {
    background_.stop();
    running_ = false;
    banners_.batch.say("Stopped. The files that were written are whole.");
  });
  background_.queue(std::bind_front(&BatchRunner::work, this, request, options),
                    std::bind_front(&BatchRunner::fail, this, request));
}

void BatchRunner::work(const Request& request, BatchOptions options, const Background::Task& task) {
  const std::string folder = request.folder.toStdString();
  options.table = std::filesystem::path(folder) / usual_table_name;
  const auto files = list_batch(request.paths, folder, request.output.extension, request.overwrite);
  const Chain loaded = StepFiles().load(request.chain);
  prepare_outputs(files, loaded, options, folder);
  QStringList notices;
  int failures = 0;  // Their lines come first.
  for (const std::string& line : left_out_notices(request.paths)) notices.append(to_qt(line));
  const auto show = [&](const BatchProgress& now) {
    task.report([this, now] {
      written_ = now.written;
      const int done = now.finished();
      banners_.batch.show_work(to_qt(concat("Applying the chain: ", done, " of ", now.total)),
                               1. * done / now.total);
    });
  };
  const BatchListener listener{
      .started = [](BackendKind /*backend*/, const std::string& /*reason*/) {},
      .written = [&](const BatchFile& /*file*/, const BatchProgress& now) { show(now); },
      .notice =
          [&](const std::string& line, const BatchProgress& now) {
            if (line == private_notice) return;  // The dialog has said so.
            notices.insert(now.unwritten() > failures ? failures++ : notices.size(), to_qt(line));
            show(now);
          }};
  const BatchProgress progress = run_batch(files, loaded, options, listener, task.stop);
  task.report([=, this] { finish(request, progress, notices); });
}

void BatchRunner::fail(const Request& request, const QString& cause) {
  running_ = false;
  banners_.batch.say({});
  const std::string outcome =
      written_ == 0 ? "The chain was not applied: "
                    : concat("Stopped after writing ", counted(written_, "whole file"), ": ");
  banners_.batch_error.say(to_qt(outcome) + cause, {{"Try again", [=, this] { start(request); }}});
}

void BatchRunner::finish(Request request, const BatchProgress& progress,
                         const QStringList& notices) {
  constexpr int most_shown = 4;
  running_ = false;
  QString summary = to_qt(concat("Wrote ", counted(progress.written, "file"), " in ",
                                 figure_text(progress.elapsed_ms / 1000), " s to ")) +
                    request.folder;
  if (progress.skipped > 0) summary += to_qt(concat("; skipped ", progress.skipped, " up to date"));
  if (progress.left_alone > 0) summary += to_qt(concat("; left ", progress.left_alone, " alone"));
  if (progress.failed > 0) summary += to_qt(concat("; ", progress.failed, " failed"));
  std::vector<Banner::Offer> offers;
  request.overwrite = true;
  if (progress.left_alone > 0)
    offers.push_back({"Run again, replacing them", [=, this] { start(request); }});
  if (notices.size() > most_shown) {
    offers.push_back({QString("Copy all %1 notices").arg(notices.size()),
                      [notices] { QGuiApplication::clipboard()->setText(notices.join('\n')); }});
  }
  banners_.batch.say({});
  Banner& banner = progress.unwritten() > 0 ? banners_.batch_error : banners_.batch;
  banner.say((QStringList(summary) + notices.mid(0, most_shown)).join('\n'), offers);
}

}  // namespace warplight
