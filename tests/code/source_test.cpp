#include "engine/code/source.h"

#include <sys/stat.h>

#include "engine/code/expression.h"
#include "engine/code/sliders.h"
#include "engine/editing/rearranging.h"
#include "engine/reports/programs.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/own_code.h"

namespace warplight {
namespace {

class CodeFile : public testing::Test {
 protected:
  [[nodiscard]] Step step(const char* name = "a.pixel") const {
    return parse_chain(concat("code file='", folder_ / name, '\'')).front();
  }
  [[nodiscard]] std::string digest_of(const std::string& text) const {
    folder_.write("a.pixel", text);
    return read_source(step()).digest;
  }
  [[nodiscard]] std::string refusal() const {
    return error_of([&] { StepFiles().load({step()}); });
  }

  FreshHome home_;
  ScratchFolder folder_;
};

TEST_F(CodeFile, IsTheSameCodeHoweverItWasSaved) {
  const std::string plain = digest_of("// café\nreturn p;\n");
  EXPECT_EQ(digest_of("\xEF\xBB\xBF// café\r\nreturn p;\r\n"), plain);
  EXPECT_EQ(digest_of("// café\rreturn p;\r"), plain);
  EXPECT_NE(digest_of("// café\nreturn p ;\n"), plain);
  EXPECT_TRUE(
      mentions(error_of([&] { return digest_of(std::string("\xFF\xFEr\0e\0", 6)); }), {"UTF-16"}));
}

TEST_F(CodeFile, HeadersGiveFunctionsAndKeepTheirOwnLines) {
  std::filesystem::create_directory(folder_ / "lib");
  folder_.write("lib/half.h",
                "#pragma once\n#include \"two.h\"\ninline float half(float v) { return v / two; }");
  folder_.write(
      "lib/two.h",
      "#pragma once\n#include \"half.h\"\nconstexpr float two = 2; // No line end follows.");
  folder_.write("a.pixel",
                "#include <cmath>\n#include \"lib/half.h\"\n/* #include \"gone.h\" */\n#include "
#include "engine/files/step_files.h"
                "\"lib/half.h\"\nreturn {half(p.r), 0, 0};");
  StepFiles files(Trust::typed);
  EXPECT_EQ(
      samples_of(
          Runner(BackendKind::cpu).run(files.load({step()}), image_of({{1, 1}, gray8}, {100}))),
      std::vector<float>{50});
  folder_.write("lib/two.h", "\n\nconstexpr float two = deux;");
  EXPECT_TRUE(mentions(error_of([&] { files.load({step()}); }), {"two.h:3:", "deux"}));
}

TEST_F(CodeFile, IsTrustedByItsContentAndThatOfItsHeaders) {
  folder_.write("k.h", "constexpr float k = 1;");
  folder_.write("a.pixel", "#include \"k.h\"\nreturn p * k;");
  EXPECT_TRUE(mentions(refusal(), {"not trusted", "a.pixel", "k.h", "--trust"}));
  StepFiles(Trust::typed).load({step()});
  EXPECT_TRUE(mentions(refusal(), {"not trusted"}));
  StepFiles(Trust::granted).load({step()});
  EXPECT_EQ(refusal(), "(no error)");
  folder_.write("b.pixel", folder_.read("a.pixel"));
  EXPECT_FALSE(has_untrusted_code(step("b.pixel")));
  folder_.write("k.h", "constexpr float k = 2;");
  EXPECT_TRUE(mentions(refusal(), {"not trusted"}));
}

TEST_F(CodeFile, CannotIncludeWhatItsDigestWouldMiss) {
  for (const char* text :
       {"#define H \"k.h\"\n#include H", "#include </tmp/k.h>", "#include <../../tmp/k.h>",
        "#include", "#import </tmp/k.h>", "#include_next </tmp/k.h>"})
    EXPECT_TRUE(mentions(error_of([&] { return digest_of(text); }), {"a.pixel:", "in quotes"}))
        << text;
  EXPECT_TRUE(mentions(error_of([] { typed("code pixel='#include \"k.h\"'"); }), {"give file="}));
  folder_.write("a.pixel", "#include \"../no such header.h\"\nreturn p;");
  EXPECT_TRUE(mentions(error_of([&] { StepFiles(Trust::typed).load({step()}); }),
                       {"a.pixel:1:", "was not found"}));
}

TEST_F(CodeFile, APipeOrHeadersWithoutEndAreRefused) {
  ASSERT_EQ(mkfifo((folder_ / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(mentions(error_of([&] { read_source(step("pipe")); }), {"not an ordinary file"}));
  for (int i = 0; i < 40; ++i)
    folder_.write(concat(i, ".h"),
                  concat("#include \"", i + 1, ".h\"\n#include \"", i + 1, ".h\"\n"));
  EXPECT_TRUE(mentions(error_of([&] { return digest_of("#include \"0.h\""); }), {"too long"}));
}

TEST_F(CodeFile, IsCopiedAsACommandOnlyOnceItIsTrusted) {
  folder_.write("a.pixel", "return p * 2;");
  const auto command = [&] { return as_command_line({"in.png", {step()}, "out.png"}); };
  EXPECT_TRUE(mentions(error_of(command), {"step 1 (code)", "not trusted"}));
  remember_trust(read_source(step()));
  EXPECT_TRUE(mentions(command(), {"a.pixel"}));
}

TEST_F(CodeFile, ADamagedCacheIsCompiledAgain) {
  const std::string chain = "code pixel='return p * 2;'";
  typed(chain);
  for (const auto& file : std::filesystem::directory_iterator(home_.folder() / "warplight/code"))
    std::filesystem::resize_file(file.path(), file.file_size() / 2);
  EXPECT_EQ(
      samples_of(Runner(BackendKind::cpu).run(typed(chain), image_of({{1, 1}, gray8}, {100}))),
      std::vector<float>{200});
}

TEST(CodeText, SurvivesBeingSavedWithItsQuotesBarsAndLines) {
  const Chain chain = parse_chain(
      "code pixel='// \"it''s\" # one\r\nreturn {x | 1, 0, 0};' Gain=0.5 lift=-2 mix=0.5 | "
      "kernel file=a.cu entry=blur<5> block=32x8 args='in, out, [1, 2]' like='gray | blur "
      "sigma=2'");
  EXPECT_EQ(chain[0].text("pixel"), "// \"it's\" # one\nreturn {x | 1, 0, 0};");
  EXPECT_EQ(slider_values(chain[0]), (SliderValues{{"gain", 0.5}, {"lift", -2}}));
  EXPECT_EQ(parse_chain(chain_document(chain)), chain);
  EXPECT_EQ(parse_chain(chain_line(chain)), chain);
  const Step reset = with_step_reset(chain, 0).front();
  EXPECT_EQ(reset.text("pixel"), chain[0].text("pixel"));
  EXPECT_TRUE(slider_values(reset).empty());
}

TEST(Arithmetic, FollowsC) {
  const auto value = [](std::string_view text) {
    return evaluate(tokens_of(text), {{"width", {67}}, {"block.x", {32}}}).value;
  };
  EXPECT_EQ(value("(width + block.x - 1) / block.x"), 3);
  EXPECT_EQ(value("width / 2.f - -1e-1 * 10"), 34.5);
  EXPECT_EQ(value("width % 4 * sizeof(unsigned short) + sizeof(float3)"), 18);
  EXPECT_TRUE(mentions(error_of([&] { value("widht"); }), {"the nearest name is width"}));
  EXPECT_TRUE(mentions(error_of([&] { value("1 / (width - 67)"); }), {"divides by zero"}));
  for (const char* text : {"", "1 +", "(1", "1 2", "sizeof(", "width."})
    EXPECT_TRUE(mentions(error_of([&] { value(text); }), {"is not a number"})) << text;
}

}  // namespace
}  // namespace warplight
