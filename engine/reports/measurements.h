#pragma once

#include <span>

#include "core/chain/chain.h"
#include "core/plan/measurement.h"

// The tables that steps give, as files.
namespace warplight {

struct StepTable {
  int step;  ///< Its index in the chain.
  std::string_view operation;
  std::string given_name;  ///< Its `as`.
  std::shared_ptr<const Measurement> table;
};

/// Whether a step that is switched on gives a table.
bool measures(const Chain& chain);

/// In the order of the steps.
std::vector<StepTable> tables_of(const Chain& chain, const std::vector<Finding>& findings);

/// The tables of one image, or of one frame of a stream.
struct Measured {
  std::string image;
  std::optional<std::int64_t> frame;
  std::vector<StepTable> tables;
};

/// A row for each row of each table, under the columns of them all.
class MeasurementSheet {
 public:
  /// With the columns that those have.
  explicit MeasurementSheet(std::span<const Measured> samples);

  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string rows(const Measured& measured) const;

 private:
  bool has_frames_ = false;
  bool has_channels_ = false;
  std::vector<std::string_view> columns_;
};

std::string measurements_csv(std::span<const Measured> all);

/// What `apply --json` says besides the tables.
struct Applied {
  std::string image;
  std::string output;
  std::string chain;
  std::string_view backend;
  Shape result;
};

std::string applied_json(const Applied& applied, std::span<const Measured> all);

}  // namespace warplight
