#pragma once

#include "engine/batch/batch.h"
#include "ui/files/exporter.h"

namespace warplight {

/// Applies the document's chain to many images in the background, as an export would to one.
class BatchRunner : public QObject {
 public:
  BatchRunner(const Exporter& exporter, Banners& banners)
      : exporter_(exporter), banners_(banners) {}

  [[nodiscard]] bool is_running() const { return running_; }
  /// It is refused while another runs.
  void run(const QStringList& inputs, const QString& folder, const Output& output, bool overwrite,
           BatchChain which);

 private:
  /// An offer to run it again keeps this chain, whatever has been edited since.
  struct Request {
    std::vector<std::string> paths;
    QString folder;
    Output output;
    Chain chain;
    bool overwrite;
    bool saved;
    std::pair<std::filesystem::path, Chain> open_image;
  };

  void start(const Request& request);
  void work(const Request& request, BatchOptions options, const Background::Task& task);
  void finish(Request request, const BatchProgress& progress, const QStringList& notices);
  void fail(const Request& request, const QString& cause);

  const Exporter& exporter_;
  Banners& banners_;
  bool running_ = false;
  int written_ = 0;
  Background background_;
};

}  // namespace warplight
