#pragma once

#include <span>

#include "engine/profiling/profile.h"
#include "ui/charts/drawing.h"

// Each view of a profile, as a pure function of it.
namespace warplight {

/// A view with nothing to show says why.
Drawing drawing_of(const Profile& profile, ProfileView view);

Drawing phases_drawing(const Profile& profile);
Drawing steps_drawing(const Profile& profile);
/// One under another, on one time axis.
Drawing timeline_drawing(std::span<const Trace> traces);
Drawing sweep_drawing(const Sweep& sweep);
Drawing transfers_drawing(const Profile& profile);

/// A tooltip with all that is known of a figure.
QString figure_tip(const std::string& title, const Figure& time, std::size_t bytes = 0);

/// The two times of one row, with the shorter in front. Either may be null.
void add_race(Drawing& drawing, Panel& panel, const std::string& title, const Figure* gpu,
              const Figure* cpu, int step = -1);

}  // namespace warplight
