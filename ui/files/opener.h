#pragma once

#include "engine/editing/pyramid.h"
#include "engine/run/backends.h"
#include "ui/background.h"
#include "ui/files/chain_keeper.h"

namespace warplight {

class Exporter;

/// A camera's 24 megapixels for a GPU, and what a CPU can follow a slider at.
QString built_in_sample(BackendChoice backend);

/// Brings images into the document, each with its chain, and knows their neighbours in the folder.
class Opener : public QObject {
  Q_OBJECT

 public:
  /// It decodes on the device that the exporter works on.
  Opener(Document& document, ChainKeeper& keeper, const Exporter& exporter, Banners& banners);

  [[nodiscard]] bool is_opening() const { return !awaited_.isEmpty(); }
  /// The open image's folder, in order. Empty for a sample.
  [[nodiscard]] const QStringList& neighbours() const { return neighbours_; }
  [[nodiscard]] static QStringList recent();
  /// The image that was open last. Empty if that was a sample.
  [[nodiscard]] static QString last();
  /// Whether an image without a saved chain gets the last image's.
  [[nodiscard]] bool keeps_chain() const { return keeps_chain_; }
  void set_keeps_chain(bool keeps) { keeps_chain_ = keeps; }

  /// The first image. A chain that was `given` wins over its saved one, and is kept for later
  /// images.
  void start(Image image, const QString& source, const std::optional<Chain>& given,
             const Chain& if_neither = {});
  /// It overtakes an open that has not finished. `then` follows only if it is opened.
  void open(const QString& path, const std::function<void()>& then = {});
  /// Reads the image again, and keeps its chain and its history.
  void reload();
  /// 1 is the next in the folder, and -1 the one before.
  void step(int by);
  /// It is first written to the user's data folder, so that its chain has a place.
  void open_pasted(const QImage& image);

 signals:
  void neighbours_changed();
  /// The JPEG that a camera RAW holds, which can be shown until its own picture is ready.
  void previewed(const warplight::Shape& shape,
                 const std::shared_ptr<const warplight::Pyramid>& picture);
  /// Whatever was being opened will not be.
  void given_up();
  /// An open has ended, in whatever way.
  void settled();

 private:
  using Load = std::function<Image(const std::stop_token&)>;

  [[nodiscard]] Load load_of(const QString& source) const;
  void begin(const QString& source, const Load& load, const std::function<void(Image)>& use);
  void offer_preview(const QString& source);
  void end();
  bool adopt(Image image, const QString& source);
  void look_around();

  Document& document_;
  ChainKeeper& keeper_;
  const Exporter& exporter_;
  Banners& banners_;
  bool keeps_chain_ = false;
  QString awaited_;
  QStringList neighbours_;
  QStringList unreadable_;  ///< Since the last image that opened.
  Background loading_;
  Background listing_;
};

}  // namespace warplight
