#pragma once

#include <QWidget>

#include "ui/code/code_checker.h"

class QLabel;

namespace warplight {

class Chart;

/// What the checker has found, and the buttons that ask it for more.
class CheckPanel : public QWidget {
 public:
  CheckPanel(Document& document, CodeChecker& checker);

 private:
  QWidget* make_buttons();
  void show_report();
  /// Gives the step the values of a candidate.
  void adopt(int candidate);

  Document& document_;
  CodeChecker& checker_;
  QWidget* buttons_;
  QLabel* status_;
  QLabel* verdict_;
  QLabel* account_;
  QLabel* sanitizer_;
  Chart* chart_;
};

}  // namespace warplight
