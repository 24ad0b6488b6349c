#include "engine/reports/programs.h"

#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "support/command_line.h"
#include "support/images.h"

namespace warplight {
namespace {

/// Programs that are built against the library, and run beside it.
class Programs : public CommandLine {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "only a program that was built with the sanitizer could load this library";
#endif
    folder_.write(awkward_, folder_.read("in.pgm"));
    folder_.write("second", "P5\n3 1\n255\n\1\2\3");
  }

  [[nodiscard]] Errand errand() const {
    Chain chain =
        parse_chain("# a \"note\" \\\nsubtract image=any | measure | add image=@previous");
    chain[0].set("image", File{folder_ / "second"});
    return {folder_ / awkward_, chain, "out.png"};
  }
  void expect_result(const Outcome& outcome) {
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(mentions(outcome.out, {"measure"}));
    EXPECT_EQ(samples_of(load_image(folder_ / "out.png")), (std::vector<float>{19, 38, 255}));
  }

  std::string awkward_ = "a \"b\" 'c' \\n é\t.pgm";
};

TEST_F(Programs, WhatIsCopiedAsCppRunsAgainstTheInstalledLibrary) {
  folder_.write("main.cpp", as_cpp(errand()));
  folder_.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
      project(Mine CXX)
      find_package(Warplight 0.1 REQUIRED)
      add_executable(mine main.cpp)
      target_compile_options(mine PRIVATE -Wall -Wextra -Werror)
      target_link_libraries(mine Warplight::Warplight))");
  expect_result(shell(R"(cmake --install "${warplight%/*}" --prefix usr >&2 &&
      cmake -B b -DCMAKE_PREFIX_PATH="$PWD/usr" >&2 && cmake --build b >&2 && b/mine)"));
}

TEST_F(Programs, WhatIsCopiedAsPythonRuns) {
  if (std::string_view(WARPLIGHT_PYTHON).empty()) GTEST_SKIP() << "the package is not built";
  folder_.write("main.py", as_python(errand()));
  expect_result(shell(R"(PYTHONPATH="${warplight%/*}/python" )" WARPLIGHT_PYTHON " -B main.py"));
}

TEST_F(Programs, TheProgramRunsOnTheLibraryWhichLinksNothingOfTheWindows) {
  const std::string needed = shell(R"(readelf -d "${warplight%/*}/libwarplight.so")").out;
  EXPECT_TRUE(mentions(needed, {"libopencv_imgproc"}));
  for (const char* part : {"Qt", "libGL", "OpenGL", "QCustomPlot", "scintilla", "xcb"})
    EXPECT_FALSE(contains(needed, part)) << part;
  EXPECT_TRUE(mentions(shell(R"(nm -CDu "$warplight")").out, {"warplight::plan_chain"}));
}

}  // namespace
}  // namespace warplight
