#pragma once

#include <QObject>
#include <map>
#include <vector>

#include "render/frame.h"
#include "ui/background.h"

namespace warplight {

/// How many colour samples lie at each of the 256 levels. Empty if that is not known.
using Histogram = std::vector<int>;

/// Estimates the histogram of what steps are given, from a small copy of the image.
class InputHistograms : public QObject {
  Q_OBJECT

 public:
  /// Answers through `counted`: at once, if the image and the earlier steps are as they last were.
  void request(const Edit& edit, int step);

 signals:
  void counted(int step, const warplight::Histogram& histogram);

 private:
  struct Entry {
    Chain earlier;
    Histogram histogram;
    Background counting;
  };

  Image source_;
  std::map<int, Entry> entries_;
};

}  // namespace warplight
