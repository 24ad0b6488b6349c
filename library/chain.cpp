#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/presets.h"
#include "library/errors.h"
#include "library/runtime.h"

namespace wl {

using warplight::concat;
using warplight::Runtime;

Chain::Chain(std::unique_ptr<Runtime> runtime) : runtime_(std::move(runtime)) {}

Chain::Chain(std::string_view text)
    : Chain(publicly([&] { return std::make_unique<Runtime>(warplight::parse_chain(text)); })) {}

Chain Chain::load(const std::filesystem::path& path, bool trust) {
  return Chain(publicly([&] {
    const warplight::Chain chain = warplight::load_chain(path);
    const auto has_code = [](const warplight::Step& step) { return step.operation().runs_code(); };
    if (const auto code = std::ranges::find_if(chain, has_code); code != chain.end() && !trust) {
      throw warplight::Error(
          concat(path.string(), " has code in step ", code - chain.begin() + 1,
                 ", which could do anything that you can; read it, and then load it with trust"));
    }
    return std::make_unique<Runtime>(chain);
  }));
}

Chain Chain::preset(std::string_view name) {
  return Chain(publicly([&] { return std::make_unique<Runtime>(warplight::preset_named(name)); }));
}

Chain::Chain(Chain&& other) noexcept = default;
Chain& Chain::operator=(Chain&& other) noexcept = default;
Chain::~Chain() = default;

std::string Chain::text() const { return warplight::chain_lines(runtime_->recipe()->chain()); }

void Chain::set(std::string_view parameter, double value) {
  set(parameter, warplight::number_text(value));
}

void Chain::set(std::string_view parameter, std::string_view value) {
  publicly([&] { runtime_->set(parameter, value); });
}

Shape Chain::result_shape(const Shape& input, const Options& options) const {
  return publicly([&] { return runtime_->recipe()->result_shape(input, options); });
}

std::vector<Table> Chain::run(const ConstView& input, const View& output,
                              const Options& options) const {
  return publicly([&] { return runtime_->run(*runtime_->recipe(), input, output, options); });
}

Image Chain::operator()(const ConstView& input, const Options& options) const {
  const auto recipe = runtime_->recipe();
  Image result(publicly([&] { return recipe->result_shape(input.shape, options); }));
  publicly([&] { runtime_->run(*recipe, input, result.view(), options); });
  return result;
}

}  // namespace wl
