#include "engine/files/chain_file.h"

#include "core/chain/chain_text.h"
#include "engine/files/file_bytes.h"
#include "engine/files/image_file.h"

namespace warplight {
namespace {

template <class Change>
Chain with_paths(Chain chain, Change change) {
  for (Step& step : chain) {
    change_files(step, [&](const Parameter& /*parameter*/, File& file) {
      if (!file.path.starts_with(sample_prefix)) file.path = change(file.path);
    });
  }
  return chain;
}

}  // namespace

Chain load_chain(const std::filesystem::path& path) {
  const std::string text = read_file(path, max_chain_bytes);
  Chain chain;
  try {
    chain = parse_chain(text);
  } catch (const Error& error) {
    throw Error(concat(path.string(), ", ", error.what()));
  }
  return with_paths(chain, [&](const std::string& file) { return path.parent_path() / file; });
}

std::string save_chain(const Chain& chain, const std::filesystem::path& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  const Chain relocated = with_paths(with_absolute_paths(chain), [&](const std::string& file) {
    std::error_code unreachable;
    const std::string relative = std::filesystem::relative(file, folder, unreachable);
    return unreachable ? file : relative;
  });
  check_chain_limits(relocated);
  std::string text = chain_document(relocated);
  write_file(path, text);
  return text;
}

Chain with_absolute_paths(Chain chain) {
  return with_paths(std::move(chain),
                    [](const std::string& file) { return std::filesystem::absolute(file); });
}

std::vector<std::string> paths_in(Chain chain) {
  std::vector<std::string> paths;
  with_paths(std::move(chain), [&](const std::string& file) { return paths.emplace_back(file); });
  return paths;
}

}  // namespace warplight
