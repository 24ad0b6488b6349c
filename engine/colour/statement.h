#pragma once

#include <stop_token>

#include "core/image/rows.h"
#include "engine/colour/profiles.h"

namespace warplight {

/// What a file's samples are. All but the first are recoded into floats under the sRGB curve.
enum class Signal { encoded, linear, pq, hlg };

/// What a file says that its colours are. The default is sRGB.
struct ColourStatement {
  /// Each is an Error, which gives the cause alone, if the statement cannot be used.
  static ColourStatement of_profile(std::string_view icc);
  /// By the code points of ITU-T H.273, as HEIF's nclx and PNG's cICP hold them.
  static ColourStatement of_code_points(int primaries, int transfer);
  static ColourStatement of_light(const Primaries& primaries) {
    return {recoded_space(primaries), Signal::linear};
  }

  const ColourSpace* space = nullptr;  ///< Of the samples, once they are recoded.
  Signal signal = Signal::encoded;
};

/// The luminance of an HDR signal that becomes white, as ITU-R BT.2408 advises, in cd/m².
constexpr int reference_white = 203;

/// Fills float rows from those of a signal. They may be the same rows.
void recode(Signal signal, const Rows& from, const Rows& to, const std::stop_token& stop);

}  // namespace warplight
