#pragma once

#include <QObject>
#include <QThreadPool>
#include <map>
#include <stop_token>
#include <vector>

#include "render/frame.h"

namespace warplight {

/// How many colour samples lie at each of the 256 levels. Empty if that is not known.
using Histogram = std::vector<int>;

/// Estimates the histogram of what steps are given, from a small copy of the image, on a thread of
/// its own.
class InputHistograms : public QObject {
  Q_OBJECT

 public:
  InputHistograms();
  ~InputHistograms() override;

  /// Answers through `counted`: at once, if the image and the earlier steps are as they last were.
  void request(const Edit& edit, int step);

 signals:
  void counted(int step, const warplight::Histogram& histogram);

 private:
  struct Entry {
    Chain earlier;
    Histogram histogram;
    std::stop_source stop;
  };

  void forget();

  Image source_;
  std::map<int, Entry> entries_;
  QThreadPool pool_;
};

}  // namespace warplight
