#pragma once

#include "ui/canvas/scene.h"

class QPainter;

namespace warplight {

/// Whether `paint_overlay` would paint anything.
bool has_overlay(const Scene& scene, double pixel_ratio);
/// Labels, the wipe, the legend, the grid with its values, and a frame round the probed pixel.
void paint_overlay(QPainter& painter, const Scene& scene, std::optional<QPoint> probed);

/// An outline, with a ring round it if it is too small to find.
void paint_mark(QPainter& painter, const QPolygonF& outline);

/// As the inspector and the grid both write it.
QString sample_text(double sample);

}  // namespace warplight
