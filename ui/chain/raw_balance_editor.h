#pragma once

#include <QWidget>

#include "core/image/sensor.h"
#include "ui/document.h"

namespace warplight {

class NumberEditor;

/// The sliders of a camera RAW's white balance, in kelvin and tint. Their neutral is as shot.
class RawBalanceEditor : public QWidget {
 public:
  explicit RawBalanceEditor(Document& document);

  /// Whether the document's image has such a balance.
  [[nodiscard]] bool applies() const;
  void show_chain();

 private:
  void add_slider(const Parameter& parameter, double Illuminant::*part,
                  const std::vector<std::uint32_t>& ramp);

  Document& document_;
  std::vector<std::pair<double Illuminant::*, NumberEditor*>> editors_;
};

}  // namespace warplight
