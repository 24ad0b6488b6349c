#include "support/command_line.h"

namespace warplight {
namespace {

class ReportFiles : public CommandLine {
 protected:
  const std::string profile_ = "profile in.pgm --chain invert --backend cpu ";
  const std::string compare_ = "compare in.pgm --chain invert --backends cpu,reference ";
};

TEST_F(ReportFiles, ReplaceOnlyTheirOwnKindUnlessAsked) {
  ASSERT_EQ(warplight("apply in.pgm --chain '' -o photo.png").status, 0);
  const std::string photo = folder_.read("photo.png");
  std::vector<std::string> reports = {profile_ + "--json p.json",  profile_ + "--csv p.csv",
                                      profile_ + "--trace t.json", profile_ + "--chart c.png",
                                      profile_ + "--chart c.pdf",  compare_ + "--json c.json",
                                      "ops --json o.json"};
  for (const char* format : {"png", "jpg", "tif", "webp", "avif", "ppm"})
    reports.push_back(concat(compare_, "--diff d.", format));
  for (const std::string& report : reports) {
    const std::string name = report.substr(report.rfind(' ') + 1);
    folder_.write(name, photo);
    expect_refusal(warplight(report), 2, {name, "--overwrite"});
    EXPECT_EQ(folder_.read(name), photo);
    EXPECT_EQ(warplight(report + " --overwrite").status, 0) << report;
    EXPECT_EQ(warplight(report).err, "") << report;
  }
  expect_refusal(warplight(profile_ + "--json c.json"), 2, {"not a profile"});
  expect_refusal(warplight(compare_ + "--diff c.png"), 2, {"not a heat map"});
  ASSERT_EQ(warplight("apply d.png --chain invert -o art.png").status, 0);
  expect_refusal(warplight(compare_ + "--diff art.png"), 2, {"not a heat map"});
  expect_refusal(warplight(profile_ + "--baseline p.json --json ./p.json"), 2, {"baseline"});
}

TEST_F(ReportFiles, NeverReplaceEachOtherOrAnInput) {
  expect_refusal(warplight(profile_ + "--json a --csv ./a"), 2, {"two reports"});
  expect_refusal(warplight(profile_ + "--json a --csv link", "ln -s a link;"), 2, {"two reports"});
  expect_refusal(warplight(profile_ + "--json ./in.pgm --overwrite"), 2, {"also an input"});
}

}  // namespace
}  // namespace warplight
