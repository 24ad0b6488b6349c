#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/image/format.h"

namespace warplight {

/// A hash of how something is computed.
using Key = std::uint64_t;

/// An image in a plan: a source, or what a stage gives. Its key is made from that stage and the
/// keys of its inputs, so the same key means the same pixels in any plan for the same source.
struct Node {
  Key key = 0;
  Shape shape;
};

/// Numbers that are too many for a stage's own fields.
using Constants = std::shared_ptr<const std::vector<float>>;

inline Constants constants_of(std::vector<float> numbers) {
  return std::make_shared<const std::vector<float>>(std::move(numbers));
}

/// What a stage is given besides the image that it works on.
struct Given {
  Constants constants = {};
  std::vector<Node> images = {};
};

}  // namespace warplight
