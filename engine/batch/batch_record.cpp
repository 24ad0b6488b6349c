#include "engine/batch/batch_record.h"

#include <xxhash.h>

#include <fstream>
#include <sstream>

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "core/code/user_code.h"
#include "engine/files/file_bytes.h"
#include "engine/files/output_file.h"
#include "engine/files/raw_layout.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

/// Raise it when a release changes what the same chain writes, so that batches redo their outputs.
constexpr int results_version = 3;

std::string hex_text(XXH128_hash_t digest) {
  std::ostringstream text;
  text << std::hex << digest.high64 << '-' << digest.low64;
  return text.str();
}

std::string digest_of(std::string_view text) {
  return hex_text(XXH3_128bits(text.data(), text.size()));
}

std::string output_key(const BatchFile& file, const fs::path& content) {
  return digest_of(concat(file.output.filename().string(), '/', digest_of_file(content)));
}

/// Relative, so that a project that is moved as a whole stays the same.
std::string place_of(const BatchFile& file) {
  const fs::path input = destination_of(file.input.parent_path() / ".") / file.input.filename();
  return digest_of(
      input.lexically_relative(destination_of(file.output.parent_path() / ".")).string());
}

}  // namespace

std::string recipe_of(Chain chain, const SaveOptions& options) {
  std::erase_if(chain, [](const Step& step) {
    return !step.enabled && !step.has("from") && !step.has("as");
  });
  for (Step& step : chain) {
    change_files(step, [&](const Parameter& /*parameter*/, File& file) {
      file.path = makes_an_image(step) ? digest_of_file(file.path) : "";
      if (step.code) file.path += step.code->digest();
    });
  }
  return digest_of(concat(results_version, ' ', options.quality.value_or(0), ' ',
                          int{options.strip_metadata}, ' ', int{options.keep_private}, ' ',
                          options.depth ? to_text(*options.depth) : "", ' ',
                          static_cast<int>(options.colours), ' ', options.max_kb.value_or(0),
                          options.planar ? " chw " : " ", stated_layout_text(), chain_line(chain)));
}

std::string digest_of_file(const fs::path& path) {
  if (path.string().starts_with(sample_prefix)) return digest_of(path.string());
  check_readable(path);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 18, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    XXH3_128bits_update(state.get(), block.data(), file.gcount());
  return hex_text(XXH3_128bits_digest(state.get()));
}

BatchRecord::BatchRecord(const std::vector<BatchFile>& files) {
  for (const BatchFile& file : files) folders_.try_emplace(file.output.parent_path());
  for (auto& [folder, origins] : folders_) {
    std::ifstream record(folder / file_name);
    for (std::string line; std::getline(record, line);) {
      std::string key;
      if (Origin origin; std::istringstream(line) >> key >> origin.place >> origin.input >>
                         origin.recipe >> origin.backend)
        origins.emplace(key, origin);
    }
  }
}

bool BatchRecord::is_current(const BatchFile& file, const std::string& recipe,
                             std::optional<BackendKind> backend) const {
  if (std::error_code missing; !fs::is_regular_file(file.output, missing)) return false;
  const auto [first, last] =
      folders_.at(file.output.parent_path()).equal_range(output_key(file, file.output));
  if (first == last) {
    throw LeftAlone(concat(file.output.string(),
                           " was left alone: no batch wrote it, or it has changed since"));
  }
  const std::string input = digest_of_file(file.input);
  const std::string place = place_of(file);
  bool is_its_own = false;
  for (const auto& [key, origin] : std::ranges::subrange(first, last)) {
    if (origin.input == input && origin.recipe == recipe &&
        (!backend || origin.backend == name_of(*backend)))
      return true;
    is_its_own = is_its_own || origin.input == input || origin.place == place;
  }
  if (is_its_own) return false;
  // Cameras use the same names again, so two shoots easily meet in one folder.
  throw LeftAlone(concat(file.output.string(),
                         " was left alone: it was made of another image than ",
                         file.input.string()));
}

void BatchRecord::add(const BatchFile& file, const std::string& input, const std::string& recipe,
                      BackendKind backend, const fs::path& written) const {
  // A line that a stop cut short must not run into this one.
  append_to_file(file.output.parent_path() / file_name,
                 concat('\n', output_key(file, written), ' ', place_of(file), ' ', input, ' ',
                        recipe, ' ', name_of(backend)));
}

}  // namespace warplight
