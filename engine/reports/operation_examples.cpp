#include "engine/reports/operation_examples.h"

#include <algorithm>
#include <array>

namespace warplight {
namespace {

struct Example {
  std::string_view operation;
  std::string_view chain;
};

constexpr auto examples = std::to_array<Example>({
    {"develop", "develop kelvin=4300 tint=5"},
    {"exposure", "exposure stops=0.7"},
    {"white-balance", "white-balance temperature=15 tint=-5"},
    {"tone", "tone highlights=-40 shadows=30 clarity=10"},
    {"dehaze", "dehaze amount=30"},
    {"tone-map", "exposure stops=2 | tone-map white=3"},
    {"brightness-contrast", "brightness-contrast brightness=10 contrast=1.2"},
    {"gamma", "gamma value=1.4"},
    {"levels", "levels black=12 white=240 gamma=1.1"},
    {"curves", R"(curves points="0,0; 64,52; 192,204; 255,255")"},
    {"posterize", "posterize levels=6"},
    {"threshold", "gray | threshold level=100"},
    {"abs", "depth to=float | sobel output=x | abs"},
    {"depth", "depth to=16"},
    {"saturation", "saturation amount=1.3"},
    {"vibrance", "vibrance amount=40"},
    {"hue", "hue degrees=20"},
    {"hsl", "hsl blue-lightness=-30 green-saturation=-20"},
    {"monochrome", "monochrome filter=orange"},
    {"grade", "grade shadows=20 shadows-hue=200 highlights=15"},
    {"grain", "grain amount=40 size=2"},
    {"shadows-highlights", "shadows-highlights shadows=30 highlights=-20"},
    {"color-matrix", R"(color-matrix matrix="0,0,1; 0,1,0; 1,0,0")"},
    {"lut", "lut file=film.cube mix=0.7"},
    {"vignette", "vignette amount=0.3"},
    {"channel", "channel pick=green"},
    {"convert", "convert code=rgb2lab"},
    {"in-range", R"(convert code=rgb2hsv | in-range low="35,80,60" high="85,255,255")"},
    {"standardize", R"(standardize mean="0.485,0.456,0.406" std="0.229,0.224,0.225")"},
    {"add", "add value=20"},
    {"subtract", "blur sigma=20 as=ground | subtract from=@source image=@ground"},
    {"multiply", "multiply image=texture.png fit=stretch"},
    {"divide", "blur sigma=40 as=light | divide from=@source image=@light scale=200"},
    {"difference", "median size=5 | difference image=@source"},
    {"min", "min value=200"},
    {"max", "flip | max image=@source"},
    {"weighted", "blur sigma=3 | weighted image=@source alpha=-0.5 beta=1.5"},
    {"magnitude",
     "depth to=float as=f | sobel output=x as=dx | sobel from=@f output=y | magnitude image=@dx"},
    {"and", "gray | threshold level=128 as=light | and from=@source image=@light"},
    {"or", "canny as=edges | or from=@source image=@edges"},
    {"xor", "xor value=128"},
    {"merge", "gray as=g | merge from=@source alpha=@g"},
    {"blend", "blur sigma=15 as=glow | blend from=@source image=@glow mode=screen opacity=0.4"},
    {"blur", "blur sigma=3"},
    {"box", "box width=9 height=3"},
    {"sharpen", "sharpen sigma=1.2 amount=0.8"},
    {"convolve", R"(convolve kernel="0,-1,0; -1,5,-1; 0,-1,0")"},
    {"median", "median size=5"},
    {"bilateral", "bilateral size=9 sigma-color=40"},
    {"sobel", "gray | sobel"},
    {"scharr", "gray | depth to=float | scharr output=y"},
    {"laplacian", "gray | blur sigma=1 | laplacian"},
    {"dilate", "dilate size=5 shape=rect"},
    {"erode", "erode size=3 iterations=2"},
    {"open", "otsu | open size=5"},
    {"close", "otsu | close width=15 height=3 shape=rect"},
    {"tophat", "gray | tophat size=15"},
    {"blackhat", "gray | blackhat size=15"},
    {"gradient", R"(gray | gradient element="0,1,0; 1,1,1; 0,1,0")"},
    {"adaptive-threshold", "adaptive-threshold size=31 offset=10"},
    {"denoise", "denoise luminance=30 color=70"},
    {"auto-levels", "auto-levels clip=0.5"},
    {"normalize", "gray | normalize low=16 high=235"},
    {"equalize", "gray | equalize"},
    {"clahe", "gray | clahe clip=3 tiles=8"},
    {"otsu", "otsu invert=true"},
    {"canny", "blur size=5 | canny low=40 high=120"},
    {"distance", "otsu | distance | normalize"},
    {"components", "otsu | components min-area=50"},
    {"measure", "otsu as=light | measure from=@source mask=@light"},
    {"resize", "resize long-edge=2048"},
    {"crop", "crop x=100 y=50 width=400 height=300"},
    {"rotate", "rotate degrees=-2.5 expand=false"},
    {"flip", "flip axis=vertical"},
    {"lens", "lens distortion=15 vertical=20"},
    {"pad", R"(pad size=40 fill="255,255,255")"},
    {"letterbox", "letterbox width=640 height=640"},
    {"affine", R"(affine matrix="1,0.2,0; 0,1,30")"},
    {"perspective", R"(perspective corners="80,40; 560,70; 600,440; 30,400")"},
    {"undistort",
     R"(undistort camera="600,0,320; 0,600,240; 0,0,1" coefficients="-0.25,0.08,0,0")"},
    {"remap", "remap map=places.npy filter=cubic"},
    {"heal", R"(heal size=0.015 strokes="0.31,0.22; 0.64,0.18")"},
    {"clone", R"(clone size=0.05 dx=0.1 dy=0 strokes="0.3,0.7 0.4,0.72")"},
    {"mask-linear", "mask-linear y1=0.1 y2=0.5 as=sky | exposure stops=-1 mask=@sky"},
    {"mask-radial",
     "mask-radial x=0.4 width=0.3 height=0.4 as=face | exposure stops=0.5 mask=@face"},
    {"mask-polygon",
     R"(mask-polygon points="0.2,0.2; 0.5,0.2; 0.5,0.4; 0.2,0.4" as=sign | blur sigma=12 mask=@sign)"},
    {"mask-brush",
     R"(mask-brush strokes="0.2,0.8 0.8,0.7" size=0.1 as=path | exposure stops=0.6 mask=@path)"},
    {"mask-range", "mask-range hue=215 hue-width=60 as=blue | saturation amount=1.4 mask=@blue"},
    {"mask-refine",
     "mask-linear as=rough | mask-refine image=@rough as=sky | exposure stops=-1 mask=@sky"},
    {"code", R"(code pixel="return {1 - p.r, p.g, p.b, p.a};")"},
    {"kernel", R"(kernel file=examples/kernels/blur.cu entry=tiled like="blur sigma=2")"},
});

}  // namespace

std::string_view example_of(const Operation& operation) {
  const auto* found = std::ranges::find(examples, operation.name, &Example::operation);
  return found == examples.end() ? operation.name : found->chain;
}

}  // namespace warplight
