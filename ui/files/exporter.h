#pragma once

#include "engine/files/image_file.h"
#include "engine/run/streamer.h"
#include "render/frame.h"
#include "ui/background.h"
#include "ui/banner.h"
#include "ui/document.h"

namespace warplight {

/// How a result becomes a file.
struct Output {
  std::string extension;  ///< In a batch, none keeps each input's.
  Chain ending;           ///< The step that gives it its size, if any.
  SaveOptions save;
};

/// What each image of a batch is given.
enum class BatchChain { look, whole, saved };

/// Runs the document's chain at full size in the background, on a backend of its own that is chosen
/// as the renderer's is. Destroying it waits for exports, so that closing the window loses none.
class Exporter : public QObject {
 public:
  Exporter(const Processing& processing, Document& document, Banners& banners)
      : processing_(processing), document_(document), banners_(banners) {}
  ~Exporter() override { exports_.wait(); }

  void set_device(BackendChoice backend, int device);
  [[nodiscard]] const Processing& processing() const { return processing_; }
  [[nodiscard]] GpuOptions gpu_options() const;
  [[nodiscard]] const QString& source() const { return document_.source(); }
  [[nodiscard]] Chain chain_with(const Chain& ending) const;

  [[nodiscard]] bool is_busy() const { return exports_left_ > 0; }
  /// `then` follows the exports that are under way, unless one fails or is cancelled.
  void after_exports(std::function<void()> then) { then_ = std::move(then); }

  void export_to(const QString& path, const Output& output = {});
  /// As 8-bit sRGB, which is what other programs take a pasted image for.
  void copy_to_clipboard();

 private:
  /// Runs the pipeline, and returns what is to be done on the window's thread.
  using Use =
      std::function<std::function<void()>(const Pipeline&, Streamer&, const Background::Task&)>;

  /// Takes the chain's plan on to the colours and the depth that are wanted.
  using Finish = std::function<Plan(const Plan&, Fusion)>;

  void render(const QString& doing, const QString& on_failure, const Chain& ending, Finish finish,
              Use use);

  Processing processing_;
  Document& document_;
  Banners& banners_;
  int exports_left_ = 0;
  std::function<void()> then_;
  Background exports_;
};

}  // namespace warplight
