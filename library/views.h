#pragma once

#include <optional>

#include "core/image/image.h"
#include "core/image/strided.h"
#include "warplight/warplight.h"

// Between the caller's views and the engine's images.
namespace warplight {

/// An Error, about `what`, for one that no image has.
Shape shape_of(const wl::Shape& shape, const std::string& what);
wl::Shape public_shape(const Shape& shape);

/// An Error, about `what`, unless its samples can be read.
void check_view(const wl::ConstView& view, const std::string& what);
/// "host memory", or "CUDA device 1".
std::string place_text(int device);

/// Whether they could share a byte.
bool overlap(const wl::ConstView& a, const wl::ConstView& b);

/// The view, if it is laid out as the engine's rows are.
std::optional<Rows> as_rows(const wl::ConstView& view);
/// The same for its planes, one under another.
std::optional<Rows> as_stacked_planes(const wl::ConstView& view);

Repacking into_rows(const wl::ConstView& view, const Rows& rows);
Repacking out_of_rows(const Rows& rows, const wl::View& view);
/// On all cores.
void repack_on_host(const Repacking& work);

/// Of a host view. It shares the view's memory if it can and `may_share`.
Image image_of(const wl::ConstView& view, bool may_share);
/// A copy, in which any red and blue have changed places.
Image swapped_image_of(const wl::ConstView& view);

}  // namespace warplight
