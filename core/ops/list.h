#pragma once

#include <variant>

#include "core/ops/arithmetic.h"
#include "core/ops/blur.h"
#include "core/ops/brightness_contrast.h"
#include "core/ops/convolve.h"
#include "core/ops/crop.h"
#include "core/ops/depth.h"
#include "core/ops/exposure.h"
#include "core/ops/gamma.h"
#include "core/ops/gray.h"
#include "core/ops/invert.h"
#include "core/ops/morphology.h"
#include "core/ops/resize.h"
#include "core/ops/saturation.h"
#include "core/ops/threshold.h"

namespace warplight {

// clang-format off
/// Every operation, in the order in which menus and docs show them.
using OperationList = TypeList<
    Exposure,
    BrightnessContrast,
    Gamma,
    Invert,
    Threshold,
    ChangeDepth,
    Saturation,
    Gray,
    Add,
    Subtract,
    Blur,
    Convolve,
    Dilate,
    Erode,
    Resize,
    Crop>;

/// Every family of filters that those operations lower to. cpu/ and kernels/ bind theirs by overload.
using Filter = std::variant<
    Smoothing,
    Convolve,
    Morphology,
    Resize,
    Remap>;
// clang-format on

}  // namespace warplight
