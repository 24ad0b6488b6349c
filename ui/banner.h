#pragma once

#include <QFrame>
#include <QTimer>
#include <functional>

class QHBoxLayout;
class QLabel;
class QProgressBar;
class QPushButton;

namespace warplight {

/// A message above the canvas that interrupts nothing.
class Banner : public QFrame {
 public:
  /// A button, which also dismisses the message.
  struct Offer {
    QString text;
    std::function<void()> take;
  };

  /// `role` is that of `make_label`, and the object name of the text.
  explicit Banner(const char* role);

  /// It stays until it is dismissed. An empty message hides the banner.
  void say(const QString& message, const std::vector<Offer>& offers = {});
  /// It goes by itself.
  void mention(const QString& message, const std::vector<Offer>& offers = {});
  /// With a bar and Cancel. Work that ends at once never shows.
  void begin_work(const QString& message, const std::function<void()>& cancel);
  /// Without a share, the bar only shows that the work goes on.
  void show_work(const QString& message, std::optional<double> share = {});

 private:
  void fill(const QString& message, const std::vector<Offer>& offers);

  QHBoxLayout* row_;
  QLabel* text_;
  QProgressBar* progress_;
  QWidget* dismiss_;
  std::vector<QPushButton*> buttons_;
  QTimer toggle_;  ///< Shows or hides it later.
};

/// The banners that stay, in a column.
struct Banners : QWidget {
  Banners();

  /// A column of those that come and go. It lies over the canvas, so that the picture stays put.
  QWidget passing;

  Banner chain_error{"error"};
  Banner error{"error"};
  Banner export_error{"error"};  ///< It may come long after, so no other work dismisses it.
  Banner batch_error{"error"};   ///< Likewise.
  Banner trust{"warning"};
  Banner reading{"warning"};
  Banner source{"warning"};
  Banner recovery{"warning"};
  Banner news{"news"};
  Banner opening{"news"};
  Banner exporting{"news"};
  Banner batch{"news"};
  Banner partial_view{"news"};
};

}  // namespace warplight
