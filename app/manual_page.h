#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace warplight {

/// The commands and their options, for `man`.
std::string manual_page(const CLI::App& app);

}  // namespace warplight
