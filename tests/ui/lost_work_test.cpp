#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

class LostWorkTest : public WindowTest {
 protected:
  LostWorkTest() { save_image(image_of({{64, 48}, gray8}, {10}), folder_ / "a.png"); }
};

TEST_F(LostWorkTest, EveryConflictGetsABackupOfItsOwn) {
  open_file("a.png");
  for (const char* theirs : {"gray\n", "invert\n"}) {
    folder_.write("a.png.chain", theirs);
    press("Ctrl+S");
  }
  EXPECT_EQ(folder_.read("a.png.chain.bak"), "gray\n");
  EXPECT_EQ(folder_.read("a.png.chain.2.bak"), "invert\n");
}

TEST_F(LostWorkTest, ASavedChainThatAGivenOnePassedOverIsBackedUp) {
  folder_.write("a.png.chain", "gray\n");
  open_file("a.png", parse_chain("invert"));
  press("Ctrl+S");
  EXPECT_EQ(folder_.read("a.png.chain.bak"), "gray\n");
}

TEST_F(LostWorkTest, CommentsOutlastEditing) {
  folder_.write("a.png.chain", "# For the prints.\n\ninvert\nblur sigma=9  # soft\n");
  open_file("a.png");
  window_->document().reset_step(1);
  window_->document().remove_step(0);
  press("Ctrl+S");
  EXPECT_EQ(folder_.read("a.png.chain"),
            "# warplight chain 2\n# For the prints.\nblur sigma=2 border=reflect101  # soft\n");
}

TEST_F(LostWorkTest, ARenamedImageIsFollowedAndItsChainIsSavedBesideIt) {
  open_file("a.png", parse_chain("invert"));
  fs::rename(folder_ / "a.png", folder_ / "b.png");
  ASSERT_TRUE(eventually([this] { return window_->windowTitle().startsWith("b.png"); }));
  press("Ctrl+S");
  EXPECT_TRUE(fs::exists(folder_ / "b.png.chain"));
  fs::remove(folder_ / "b.png");
  EXPECT_TRUE(eventually([this] { return says("b.png has been removed"); }));
}

TEST_F(LostWorkTest, AChangedImageCanBeReadAgainUnderTheSameEdits) {
  open_file("a.png");
  window_->document().set_chain(parse_chain("invert"));
  save_image(image_of({{640, 480}, gray8}, {55}), folder_ / "a.png");
  ASSERT_TRUE(eventually([this] { return says("a.png has changed"); }));
  click("Read it again");
  settle_open();
  EXPECT_EQ(middle_colour(), levels(200, 200, 200));
  EXPECT_TRUE(window_->document().history().canUndo());
}

TEST_F(LostWorkTest, AChainThatCouldNotBeLoadedAgainIsNeverMade) {
  open_file("a.png");
  window_->document().set_chain(Chain(max_chain_steps + 1, parse_chain("invert").front()));
  EXPECT_TRUE(says("1001 steps"));
  EXPECT_EQ(window_->document().step_count(), 0);
}

TEST_F(LostWorkTest, SavingElsewhereCountsWhereNothingCanBeSavedBesideTheImage) {
  fs::create_symlink("missing/folder", folder_ / "a.png.chain");
  Banners banners;
  Document document;
  ChainKeeper keeper(document, banners);
  document.open(load_image(folder_ / "a.png"), path("a.png"), {});
  document.set_chain(parse_chain("invert"));
  ASSERT_FALSE(keeper.save());
  keeper.save_as(path("elsewhere.chain"));
  EXPECT_FALSE(document.is_modified());
  EXPECT_TRUE(banners.error.isHidden());
}

}  // namespace
}  // namespace warplight
