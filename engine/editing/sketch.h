#pragma once

#include <complex>
#include <memory>

#include "core/chain/chain.h"

// How presses and drags on the picture make and change a mask's step, or a healing step.
namespace warplight {

/// In the pixels of the picture that the step is given, from its corner.
using Position = std::complex<double>;

struct Outline {
  std::vector<std::vector<Position>> lines = {};
  std::vector<Position> handles = {};
};

struct Brush {
  double size = 0.08;  ///< Its diameter, as a share of the longer side.
  double softness = 0.6;
  bool erases = false;
};

class Sketch {
 public:
  Sketch() = default;
  Sketch(const Sketch&) = delete;
  Sketch& operator=(const Sketch&) = delete;
  virtual ~Sketch() = default;

  /// `reach` is how many pixels count as near.
  virtual void press(Position at, double reach) = 0;
  virtual void drag(Position to) = 0;
  /// What a key does in place of the mouse.
  virtual void enter(Position at) { press(at, 0); }
  [[nodiscard]] virtual Outline outline() const { return {}; }
  /// What to do next, in a sentence or two.
  [[nodiscard]] virtual std::string_view hint() const = 0;

  /// Nothing until enough has been drawn.
  std::optional<Step> step;
  Size size;
  Brush brush;
  Image source;       ///< The image that the chain starts from.
  Chain corrections;  ///< The steps that make the picture on which a mask is measured.

 protected:
  [[nodiscard]] Position position_of(Spot spot) const {
    return {spot.x * size.width, spot.y * size.height};
  }
  /// Rounded, so that the chain stays readable.
  [[nodiscard]] Spot spot_of(Position position) const;
  [[nodiscard]] double longer_side() const { return std::max(size.width, size.height); }
  /// The index of the nearest of the outline's handles, if one is in reach.
  [[nodiscard]] std::optional<int> handle_near(Position at, double reach) const;
};

/// Four decimals place a point of the largest photograph to about a pixel.
double rounded_share(double share);

/// Half its axes are `across` and `down`.
std::vector<Position> ellipse_line(Position centre, Position across, Position down);

/// A way to draw.
struct SketchKind {
  std::string_view title;
  std::string_view purpose;
  std::string_view key;
  std::string_view operation;
  std::unique_ptr<Sketch> (*make)();
  /// Nothing for one that draws with no brush.
  std::optional<Brush> brush = {};
};

const std::vector<SketchKind>& sketch_kinds();

std::unique_ptr<Sketch> make_gradient_sketch();
std::unique_ptr<Sketch> make_ellipse_sketch();
std::unique_ptr<Sketch> make_polygon_sketch();
std::unique_ptr<Sketch> make_brush_sketch();
std::unique_ptr<Sketch> make_healing_sketch();
std::unique_ptr<Sketch> make_range_sketch();

}  // namespace warplight
