#pragma once

#include "engine/checking/code_report.h"
#include "ui/charts/drawing.h"

namespace warplight {

/// A bar for each candidate, with its spread, and for the copy and the built-in steps beside the
/// fastest. A candidate's bar has its index as its `step`.
Drawing candidates_drawing(const CodeReport& report);

}  // namespace warplight
