#pragma once

#include "core/image/sensor.h"
#include "core/ops/reorient.h"
#include "engine/raw/raw_file.h"

namespace warplight {

/// Takes a RAW's values from LibRaw, upright and cropped as the camera meant, so that the image
/// that a chain starts from lies as its picture does.
class Unpacking {
 public:
  explicit Unpacking(RawFile& raw);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// Its levels are final only once the values have been read.
  [[nodiscard]] const Sensor& sensor() const { return sensor_; }
  /// What the values take while LibRaw holds them.
  [[nodiscard]] std::size_t working_bytes() const;
  /// Whether the file says how the camera balanced the light.
  [[nodiscard]] bool has_white_balance() const;
  /// Once the file has read them.
  Image take_values(const std::stop_token& stop);

 private:
  void turn_upright(Rect crop);
  void take_colours();
  void even_out_black(const Rows& values);
  void take_white(const Rows& values, const std::stop_token& stop);
  [[nodiscard]] int colour_at(int x, int y) const;
  [[nodiscard]] int black_at(int x, int y, int channel) const;
  [[nodiscard]] Rows own_values();
  [[nodiscard]] Rows developed_by_libraw();

  RawFile& raw_;
  /// A layout that Warplight has no method for, such as four colours or samples on a diagonal grid,
  /// is demosaiced by LibRaw.
  bool is_unusual_ = false;
  Reorient upright_{};  ///< From a place in the picture to one among the values that saw light.
  Shape shape_;
  Sensor sensor_;
};

}  // namespace warplight
