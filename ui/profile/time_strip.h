#pragma once

#include <QAbstractButton>

namespace warplight {

class Profiler;

/// One line with the GPU's upload, kernels and download for the picture, against the CPU's time. It
/// fades while it is of an earlier edit.
class TimeStrip final : public QAbstractButton {
 public:
  explicit TimeStrip(const Profiler& profiler);

  [[nodiscard]] QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Part {
    QString text;
    QColor colour;
    double ms;
    bool on_gpu;
  };

  void follow_profile();

  const Profiler& profiler_;
  std::vector<Part> parts_;
};

}  // namespace warplight
