#pragma once

#include <QAbstractButton>
#include <array>
#include <span>

namespace warplight {

class Profiler;
struct Frame;

/// One line with the GPU's upload, kernels and download for the picture, against the CPU's time. A
/// figure fades while it is of an earlier edit.
class TimeStrip final : public QAbstractButton {
 public:
  explicit TimeStrip(const Profiler& profiler);

  /// Until its profile is there, the kernels are those that this frame ran.
  void show_frame(const Frame& frame);
  [[nodiscard]] QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Part {
    const char* name;
    QColor colour;
    std::optional<double> ms = {};
    bool is_live = false;

    [[nodiscard]] QString text() const;
  };
  enum Slot { upload, kernels, download, cpu };

  void follow_profile();
  void describe();
  /// Without a GPU there is only the last.
  [[nodiscard]] std::span<const Part> shown() const;

  const Profiler& profiler_;
  std::array<Part, 4> parts_;
  bool has_gpu_ = false;
  std::weak_ptr<std::byte> source_;
};

}  // namespace warplight
