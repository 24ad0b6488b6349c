#include "core/plan/schedule.h"

#include <map>
#include <set>

namespace warplight {
namespace {

/// The regions of one image that are wanted.
struct Demand {
  /// Returns the index of the region that now holds `wanted`.
  std::size_t add(Rect wanted) {
    // Branches of branches could otherwise double their number at every step.
    constexpr std::size_t most_regions = 8;
    const auto waste = [&](Rect region) {
      return region.united(wanted).size().area() - region.size().area() - wanted.size().area();
    };
    const auto nearest = std::ranges::min_element(regions, {}, waste);
    if (regions.empty() || (waste(*nearest) > 0 && regions.size() < most_regions)) {
      regions.push_back(wanted);
      return regions.size() - 1;
    }
    *nearest = nearest->united(wanted);
    return nearest - regions.begin();
  }

  std::vector<Rect> regions;
  /// For each of them, which region of each input it reads.
  std::vector<std::array<std::size_t, max_inputs>> reads;
  std::map<std::size_t, std::size_t> pieces;  ///< Of those that are scheduled so far.
};

std::map<Key, Demand> demands_of(const Plan& plan, Rect region,
                                 const std::function<bool(Key)>& has) {
  std::map<Key, Demand> demands;
  demands[plan.key()].add(region);
  for (auto pass = plan.passes.rbegin(); pass != plan.passes.rend(); ++pass) {
    if (has && pass->key() != plan.key() && has(pass->key())) continue;
    Demand& demand = demands[pass->key()];
    if (pass->measures() && demand.regions.empty()) demand.add(pass->output().bounds());
    for (const Rect own : demand.regions) {
      auto& reads = demand.reads.emplace_back();
      for (std::size_t i = 0; i < pass->inputs.size(); ++i) {
        // The whole of an output is given the whole of its input, though a crop reads less. That
        // keeps it reusable when the step is edited, and lets `cpu` hand it to OpenCV.
        const Node& input = pass->inputs[i];
        reads.at(i) = demands[input.key].add(own == pass->output().bounds() ? input.shape.bounds()
                                                                            : pass->needs(own, i));
      }
    }
  }
  return demands;
}

}  // namespace

std::vector<Piece> schedule(const Plan& plan, Rect region, const std::function<bool(Key)>& has) {
  std::map<Key, Demand> demands = demands_of(plan, region, has);
  std::vector<Piece> pieces;
  // What no pass computes is fetched only when it is first read.
  const auto piece_of = [&](const Node& node, std::size_t index) {
    Demand& demand = demands.at(node.key);
    const auto [piece, is_new] = demand.pieces.emplace(index, pieces.size());
    if (is_new) {
      const auto source =
          std::ranges::find(plan.sources, node.key, [](const Source& one) { return one.node.key; });
      pieces.push_back({node, demand.regions[index], nullptr,
                        source == plan.sources.end() ? nullptr : &*source});
    }
    return piece->second;
  };
  for (const Pass& pass : plan.passes) {
    Demand& demand = demands[pass.key()];
    for (std::size_t index = 0; index < demand.reads.size(); ++index) {
      Piece piece{pass.stages.back().node(), demand.regions[index], &pass};
      for (std::size_t i = 0; i < pass.inputs.size(); ++i)
        piece.inputs.push_back(piece_of(pass.inputs[i], demand.reads[index].at(i)));
      piece.last_reader = demand.pieces[index] = pieces.size();
      for (const std::size_t input : piece.inputs) pieces[input].last_reader = pieces.size();
      pieces.push_back(std::move(piece));
    }
  }
  return pieces;
}

std::size_t most_held(const std::vector<Piece>& pieces,
                      const std::function<std::size_t(const Piece&)>& bytes,
                      const std::function<std::size_t(const Piece&)>& scratch) {
  std::size_t most = 0;
  std::size_t held = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    held += bytes(pieces[i]);
    most = std::max(most, held + (scratch && pieces[i].pass != nullptr ? scratch(pieces[i]) : 0));
    for (const std::size_t input : std::set(pieces[i].inputs.begin(), pieces[i].inputs.end())) {
      if (pieces[input].last_reader == i) held -= bytes(pieces[input]);
    }
  }
  return most;
}

}  // namespace warplight
