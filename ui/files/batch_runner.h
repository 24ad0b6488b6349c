#pragma once

#include "engine/batch.h"
#include "ui/files/exporter.h"

namespace warplight {

/// Applies the document's chain to many images in the background, as an export would to one.
class BatchRunner : public QObject {
 public:
  BatchRunner(const Exporter& exporter, Banners& banners)
      : exporter_(exporter), banners_(banners) {}

  [[nodiscard]] bool is_running() const { return running_; }
  /// It is refused while another runs.
  void run(const QStringList& inputs, const QString& folder, const Output& output, bool overwrite);

 private:
  void finish(const BatchProgress& progress, const QString& folder, const QStringList& notices,
              const std::function<void()>& replace);

  const Exporter& exporter_;
  Banners& banners_;
  bool running_ = false;
  Background background_;
};

}  // namespace warplight
