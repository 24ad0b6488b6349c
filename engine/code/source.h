#pragma once

#include <filesystem>
#include <functional>

#include "core/chain/chain.h"

namespace warplight {

constexpr std::size_t max_source_bytes = 4'000'000;

/// A step's code as it was at one moment. The compilers get this text, and open none of the user's
/// files themselves, so what runs is what was trusted.
struct CodeSource {
  struct Part {
    std::filesystem::path path;  ///< Empty for code that the step itself holds.
    std::string name;            ///< As messages give it.
    std::string text;            ///< With plain line ends.
  };

  std::vector<Part> parts;  ///< The code itself, and then each file that it includes.
  /// The code with its own headers written out in it. A pixel function is only a function's body,
  /// so its headers are in `head` instead.
  std::string body;
  std::string head;
  std::string digest;  ///< Of the kind of step and of every part's text, wherever they lie.
};

using BeforeReading = std::function<void(const std::filesystem::path&)>;

/// It runs nothing, so the code need not be trusted. `before_reading` hears of each file that it
/// looks for, whether that is there or not.
CodeSource read_source(
    const Step& step, const BeforeReading& before_reading = [](const auto& /*path*/) {});

/// One file, with plain line ends and without a byte-order mark.
std::string source_text_in(const std::filesystem::path& path);

/// SHA-256, because trust rests on it.
std::string secure_digest(std::string_view bytes);

}  // namespace warplight
