#include "support/two_pages.h"

#include "engine/files/formats/vips.h"

namespace warplight {

void write_two_black_pages(const std::string& path) {
  start_vips();
  vips::VImage::black(4, 8).tiffsave(path.c_str(), vips::VImage::option()->set("page_height", 4));
}

}  // namespace warplight
