#pragma once

#include "engine/run/streamer.h"

// A time is worth nothing if its result is wrong. These throw an Error with Fault::backend.
namespace warplight {

/// The chain's result on that streamer, unsplit and a step at a time. Each step's output is checked
/// against `reference`, given the same input, in two corners and in the middle.
Image checked_result(Streamer& streamer, const Image& image, const Chain& chain,
                     const std::stop_token& stop);

/// `way` completes "the result ...".
void check_same(const Image& result, const Image& checked, std::string_view way);

/// An image that no run leaves as it is, so that a pixel that was not written shows.
Image poisoned(Image image);

/// A plane of the backend's, as a host image.
Image fetched(Backend& backend, const OwnedRows& owned);

}  // namespace warplight
