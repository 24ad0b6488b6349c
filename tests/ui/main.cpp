#include <gtest/gtest.h>

#include <QApplication>

#include "render/display.h"
#include "ui/theme.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const warplight::Application<QApplication> application(argv[0]);
  warplight::apply_theme();
  return RUN_ALL_TESTS();
}
