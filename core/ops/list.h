#pragma once

#include <variant>

#include "core/ops/absolute.h"
#include "core/ops/adaptive_threshold.h"
#include "core/ops/arithmetic.h"
#include "core/ops/auto_levels.h"
#include "core/ops/bilateral.h"
#include "core/ops/bitwise.h"
#include "core/ops/blend.h"
#include "core/ops/blur.h"
#include "core/ops/box.h"
#include "core/ops/brightness_contrast.h"
#include "core/ops/canny.h"
#include "core/ops/channel.h"
#include "core/ops/code.h"
#include "core/ops/color_matrix.h"
#include "core/ops/colour_codes/convert.h"
#include "core/ops/convert_colours.h"
#include "core/ops/convolve.h"
#include "core/ops/crop.h"
#include "core/ops/curves.h"
#include "core/ops/depth.h"
#include "core/ops/derivative.h"
#include "core/ops/distance.h"
#include "core/ops/exposure.h"
#include "core/ops/flip.h"
#include "core/ops/gamma.h"
#include "core/ops/gray.h"
#include "core/ops/histogram_steps.h"
#include "core/ops/in_range.h"
#include "core/ops/invert.h"
#include "core/ops/levels.h"
#include "core/ops/lut.h"
#include "core/ops/masks/brush.h"
#include "core/ops/masks/gradients.h"
#include "core/ops/masks/polygon.h"
#include "core/ops/masks/range.h"
#include "core/ops/masks/refine.h"
#include "core/ops/measuring/binary.h"
#include "core/ops/measuring/components.h"
#include "core/ops/measuring/measure.h"
#include "core/ops/median.h"
#include "core/ops/merge.h"
#include "core/ops/mix.h"
#include "core/ops/morphology_steps.h"
#include "core/ops/normalize.h"
#include "core/ops/pad.h"
#include "core/ops/photographic/dehaze.h"
#include "core/ops/photographic/denoise.h"
#include "core/ops/photographic/grade.h"
#include "core/ops/photographic/grain.h"
#include "core/ops/photographic/hue_bands.h"
#include "core/ops/photographic/retouch.h"
#include "core/ops/photographic/tone.h"
#include "core/ops/photographic/tone_map.h"
#include "core/ops/posterize.h"
#include "core/ops/raw/develop.h"
#include "core/ops/raw/film_curve.h"
#include "core/ops/raw/mosaic.h"
#include "core/ops/resize.h"
#include "core/ops/rotate.h"
#include "core/ops/saturation.h"
#include "core/ops/shadows_highlights.h"
#include "core/ops/sharpen.h"
#include "core/ops/split.h"
#include "core/ops/standardize.h"
#include "core/ops/threshold.h"
#include "core/ops/vibrance.h"
#include "core/ops/vignette.h"
#include "core/ops/warps/lens.h"
#include "core/ops/warps/projective.h"
#include "core/ops/warps/remap.h"
#include "core/ops/warps/undistort.h"
#include "core/ops/white_balance.h"

namespace warplight {

// clang-format off
/// Every operation, in the order in which menus and docs show them.
using OperationList = TypeList<
    Develop,
    Exposure,
    WhiteBalance,
    Tone,
    Dehaze,
    ToneMap,
    BrightnessContrast,
    Gamma,
    Levels,
    Curves,
    Invert,
    Posterize,
    Threshold,
    Abs,
    ChangeDepth,
    Saturation,
    Vibrance,
    Hue,
    Hsl,
    Monochrome,
    Grade,
    Grain,
    ShadowsHighlights,
    ColorMatrix,
    Lut,
    Vignette,
    Gray,
    Channel,
    Convert,
    InRange,
    Standardize,
    Add,
    Subtract,
    Multiply,
    Divide,
    Difference,
    Min,
    Max,
    Weighted,
    Magnitude,
    And,
    Or,
    Xor,
    Merge,
    Blend,
    Blur,
    Box,
    Sharpen,
    Convolve,
    Median,
    Bilateral,
    Sobel,
    Scharr,
    Laplacian,
    Dilate,
    Erode,
    Open,
    Close,
    TopHat,
    BlackHat,
    MorphologicalGradient,
    AdaptiveThreshold,
    Denoise,
    AutoLevels,
    Normalize,
    Equalize,
    Clahe,
    Otsu,
    Triangle,
    Canny,
    DistanceTransform,
    Components,
    Measure,
    Resize,
    Crop,
    Rotate,
    Flip,
    Lens,
    Pad,
    Letterbox,
    Affine,
    Perspective,
    Undistort,
    Remap,
    Split,
    Heal,
    Clone,
    LinearMask,
    RadialMask,
    PolygonMask,
    BrushMask,
    RangeMask,
    RefineMask,
    Code,
    Kernel>;

/// The per-pixel stages that operations lower to, besides those that are operations themselves.
using UnlistedPixelOps = TypeList<
    WithValue<Sum>,
    WithValue<Remainder>,
    WithValue<Product>,
    WithValue<AbsoluteDifference>,
    WithValue<Quotient>,
    WithValue<Least>,
    WithValue<Greatest>,
    WithValue<WeightedSum>,
    WithValue<Hypotenuse>,
    WithValue<BothBits>,
    WithValue<EitherBit>,
    WithValue<UnlikeBits>,
    SwapRedAndBlue,
    BytesToHsv,
    ToHue<false>,
    ToHue<true>,
    FromHue,
    LightToLab,
    LabToLight,
    ToYCrCb,
    FromYCrCb,
    AsBinary,
    ApplyCurve,
    ChangePrimaries,
    FilmCurve,
    UndoFilmCurve,
    Highlights,
    Portable<Gamma>,
    Mix<true>,
    Mix<false>,
    AsMask,
    GuidedTerms,
    GuidedFit,
    GuidedResult,
    Brightness,
    InNoiseUnits,
    AddEnlarged,
    LessAlongAxis>;

/// Every family of filters that those operations lower to. cpu/ and kernels/ bind theirs by overload.
using Filter = std::variant<
    Smoothing,
    Box,
    Convolve,
    Median,
    Bilateral,
    Derivative,
    Morphology,
    AutoLevels,
    HistogramMap,
    Canny,
    Normalize,
    DistanceTransform,
    Components,
    Measure,
    Demosaic,
    FromNv12,
    Resize,
    Reorient,
    Rotate,
    Reframe,
    Split,
    Warp<AffineMap>,
    Warp<PerspectiveMap>,
    Warp<LensMap>,
    Remap,
    Lens,
    DevelopMosaic,
    PolygonMask,
    BrushMask,
    Retouch,
    PatchNoise,
    TypicalNoise,
    NoiseByCosines,
    UserFilter>;
// clang-format on

}  // namespace warplight
