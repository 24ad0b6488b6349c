#pragma once

#include "ui/chain/parameter_editor.h"

// The controls of a `code` step that no other step has.
namespace warplight {

/// A button that leads to the code's pane.
ParameterEditor* make_code_button();
/// A slider for each that the step's code declares.
ParameterEditor* make_declared_sliders();

}  // namespace warplight
