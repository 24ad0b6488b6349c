#pragma once

#include "engine/files/formats/reading.h"
#include "engine/files/row_progress.h"

namespace warplight {

/// Fills rows of gray or RGB with libjpeg itself. libvips would not read on to the end of the scan,
/// which is often the first place where damage shows. A file that is cut short is refused, and any
/// other warning becomes a notice.
void decode_jpeg(const InputFile& file, const Rows& rows, std::vector<std::string>& notices,
                 const std::stop_token& stop, RowProgress* progress);

}  // namespace warplight
