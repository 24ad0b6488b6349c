#pragma once

#include "core/plan/graph.h"
#include "core/plan/instruction.h"

namespace warplight {

/// The earlier results that a step names, by parameter.
using NamedImages = std::map<std::string_view, Node>;

/// Adds a line of stages to a graph. An operation's `lower` asks it for the image so far, and adds
/// to that.
class Lowering {
 public:
  /// What its stages are for.
  struct Origin {
    int step = -1;
    std::string_view name = {};
    /// Of all that decides its stages, other than the shapes that they meet and give.
    Key key = 0;
    const NamedImages* named = nullptr;
    bool prepares = false;
    bool rounds = false;
  };

  Lowering(Graph& graph, const Node& input, const Origin& origin)
      : graph_(graph), node_(input), origin_(origin) {}

  /// The image that the next stage will meet.
  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] Size size() const { return node_.shape.size; }
  [[nodiscard]] Format format() const { return node_.shape.format; }

  template <class Work>
  void add(const Work& work, Given given = {}) {
    add(work, node_.shape, std::move(given));
  }
  template <class Work>
  void add(const Work& work, Format output, Given given = {}) {
    add(work, Shape{size(), output}, std::move(given));
  }
  template <class Work>
  void add(const Work& work, Shape output, Given given = {}) {
    given.images.insert(given.images.begin(), node_);
    push(computation(work), output, std::move(given));
  }
  /// Goes on from a mask for the image so far, which `work` makes from no image.
  template <class Work>
  void start(const Work& work, Constants constants = {}) {
    node_.shape = mask_shape(node_.shape);
    push(computation(work), node_.shape, {std::move(constants)});
  }

  /// Another line for the same step. `text` says all that its stages depend on.
  [[nodiscard]] Lowering branch(const Node& input, std::string_view text) const;
  /// The line that makes another image fit to be read beside this one.
  [[nodiscard]] Lowering second_image(const Node& input) const;
  /// Says that the stages from here on also depend on `text`.
  void add_to_key(std::string_view text) { origin_.key = key_of(concat(origin_.key, " ", text)); }
  void go_on_from(const Node& node) { node_ = node; }

  /// The file or the earlier result that a parameter names. `as_stored` asks for the file's own
  /// numbers, where it was recoded to make a picture.
  Node image(const Step& step, std::string_view parameter, bool as_stored);
  Node source_of(const FileContent& content, bool is_table = false);

  /// Converts to gray first, for an operation that needs it.
  void need_gray();
  /// Promotes gray first, for an operation that can make colour of it.
  void need_colour();
  void drop_alpha();
  /// Says that the image is data from here on, such as a mask, and stands for no colours.
  void make_data();

  /// Brings the image into another colour space, which is no table, and to `depth`, rounding once.
  /// `as_light` leaves it without that space's curve.
  void convert(const ColourSpace* space, Depth depth, bool as_light = false);
  void convert(Depth depth);
  /// Takes the floats of a camera RAW through the film curve, unless they have been, or back.
  void add_film();
  void undo_film();
  /// Leaves a space that is a table for the nearest that can be converted both ways, at `depth`.
  void leave_table(Depth depth);
  /// Converts the floats that a step has worked in to the chain's own format. A later step can
  /// still get at them.
  void round_to(const ColourSpace* space, Depth depth);
  /// The floats that an image is the rounding of, or else the image itself.
  [[nodiscard]] Node unrounded(const Node& node) const { return graph_.unrounded(node); }
  [[nodiscard]] Depth source_depth() const {
    return graph_.sources.front().node.shape.format.depth;
  }
  /// Lowers a step on sRGB samples. Those of another space get there as unclipped floats, and come
  /// back to their own space and depth, so no colour is lost on the way.
  void lower_in_srgb(const Step& step);
  /// Whether the next stage lies between those two conversions, and so needs `portable_power`.
  [[nodiscard]] bool is_converted() const { return converted_; }

 private:
  template <class Work>
  static std::shared_ptr<const Computation> computation(const Work& work) {
    if constexpr (PerSample<Work> || PerPixel<Work>) {
      return computation_of(PixelOp(work));
    } else {
      return computation_of(Filter(work));
    }
  }
  void push(std::shared_ptr<const Computation> computation, Shape output, Given given);

  /// Adds a stage that its shapes say all about, so that every step which asks for it shares it.
  template <class Work>
  void add_conversion(const Work& work, Format output);

  Graph& graph_;
  Node node_;
  Origin origin_;
  int stage_count_ = 0;
  bool converted_ = false;
};

}  // namespace warplight
