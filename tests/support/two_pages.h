#pragma once

#include <string>

namespace warplight {

/// A TIFF of two gray pages, each 4×4.
void write_two_black_pages(const std::string& path);

}  // namespace warplight
