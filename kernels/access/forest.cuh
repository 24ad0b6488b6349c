#pragma once

#include <cstdint>

namespace warplight {

/// A union-find that any number of threads use at once, without locks. A root always joins a lower
/// one. `Links` says where a node's parent lies, and has `is_always_root(node)`.
template <class Links>
struct Forest : Links {
  __device__ std::uint32_t root(std::uint32_t node) const {
    const auto link = [&](std::uint32_t of) -> volatile std::uint32_t& {
      return *this->link_of(of);
    };
    const auto parent_of = [&](std::uint32_t child) -> std::uint32_t {
      return Links::is_always_root(child) ? +child : +link(child);
    };
    for (std::uint32_t parent = parent_of(node); parent != node;) {
      const std::uint32_t above = parent_of(parent);
      if (above != parent) link(node) = above;
      node = parent;
      parent = above;
    }
    return node;
  }

  __device__ void join(std::uint32_t a, std::uint32_t b) const {
    while ((a = root(a)) != (b = root(b))) {
      const std::uint32_t higher = max(a, b);
      const std::uint32_t lower = min(a, b);
      a = atomicCAS(this->link_of(higher), higher, lower);
      if (a == higher) return;
      b = lower;
    }
  }
};

}  // namespace warplight
