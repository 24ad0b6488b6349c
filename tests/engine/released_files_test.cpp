#include <nlohmann/json.hpp>

#include "core/chain/chain_text.h"
#include "engine/files/file_bytes.h"
#include "engine/profiling/reports.h"
#include "support/checkout.h"
#include "support/errors.h"

namespace warplight {
namespace {

std::vector<std::filesystem::path> fixtures(std::string_view extension) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(in_checkout("tests/fixtures"))) {
    if (entry.path().extension() == extension) paths.push_back(entry);
  }
  EXPECT_FALSE(paths.empty());
  return paths;
}

std::string text_of(const std::filesystem::path& path) { return read_file(path, max_chain_bytes); }

TEST(ReleasedFiles, EveryChainKeepsEachStepAndValue) {
  for (const auto& path : fixtures(".chain")) {
    const std::string text = text_of(path);
    const Chain chain = parse_chain(text);
    const std::vector<std::string_view> lines = split(trimmed(text), '\n');
    ASSERT_EQ(chain.size() + 1, lines.size()) << path;
    for (std::size_t i = 0; i < chain.size(); ++i) {
      // A later version may add parameters.
      for (const std::string_view word : split(lines[i + 1], ' ')) {
        EXPECT_TRUE(mentions(concat(" ", step_text(chain[i]), " "), {concat(" ", word, " ")}));
      }
    }
  }
}

TEST(ReleasedFiles, EveryProfileKeepsEachValue) {
  for (const auto& path : fixtures(".json")) {
    const auto saved = nlohmann::json::parse(text_of(path)).flatten();
    auto read = nlohmann::json::parse(profile_json(load_profile(path))).flatten();
    for (const auto& [key, value] : saved.items()) EXPECT_EQ(read[key], value) << path << key;
  }
}

}  // namespace
}  // namespace warplight
