#pragma once

#include "engine/comparison/allowance.h"
#include "engine/comparison/table_difference.h"
#include "engine/run/chain_runner.h"

namespace warplight {

/// One step that the result depends on, on two backends.
struct StepComparison {
  int step = 0;  ///< Its index in the chain.
  std::string name;
  bool per_pixel = false;
  Discrepancy own;          ///< With both given the second's input.
  Discrepancy accumulated;  ///< With each given its own.
  Allowance allowance;
  /// The same two for a step that measures. On the same input its tables must be equal.
  std::optional<TableDifference> own_table;
  std::optional<TableDifference> accumulated_table;

  [[nodiscard]] bool within_tolerance() const {
    return allowance.admits(own) && !(own_table && own_table->differs());
  }
};

/// A chain, step by step on two backends.
struct Trail {
  std::vector<StepComparison> steps;
  /// A backend whose steps, run together, do not give what they give one by one.
  std::optional<BackendKind> fuses_wrongly;

  /// Null if every step is within its tolerance.
  [[nodiscard]] const StepComparison* culprit() const;
  /// The first whose tables differ when each side is given its own input, or null.
  [[nodiscard]] const StepComparison* first_unlike_table() const;
};

enum class Agreement { identical, within_tolerance, differs };

constexpr std::string_view name_of(Agreement agreement) {
  constexpr std::array<std::string_view, 3> names = {"identical", "within tolerance", "differs"};
  return names.at(static_cast<std::size_t>(agreement));
}

struct ComparedImage {
  std::string name;  ///< A backend's, or a file's.
  Image image;
};

using ImagePair = std::array<ComparedImage, 2>;

struct Comparison {
  std::array<std::string, 2> names;
  std::array<Shape, 2> shapes;
  Discrepancy whole;
  double ssim = 1;
  std::optional<double> tolerance;  ///< For the whole, in levels. It overrules the steps' own.
  std::optional<Trail> trail;       ///< Between two backends.
  std::string pattern;              ///< Against a file: what explains the difference, if known.

  [[nodiscard]] Agreement agreement() const;
};

/// An Error that names both sizes, if they differ.
void check_same_size(Size result, Size file, const std::string& name);

enum class Channels { all, colours };

/// The image as it is compared: for `colours`, without its alpha.
Image with_only(Channels channels, const Image& image);

/// The figures of the whole.
Comparison compare_images(const ImagePair& pair, std::optional<double> tolerance = {},
                          const std::stop_token& stop = {});

/// `results` are the two's of the whole chain, whose files have been loaded, with only `channels`.
Trail follow_steps(ChainRunner& first, ChainRunner& second, const Image& source, const Chain& chain,
                   const ImagePair& results, Channels channels = Channels::all,
                   const std::stop_token& stop = {});

}  // namespace warplight
