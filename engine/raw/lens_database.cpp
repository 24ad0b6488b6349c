#include "engine/raw/lens_database.h"

#include <lensfun.h>

#include <cmath>

#include "core/memo.h"
#include "core/text.h"
#include "engine/files/metadata/camera.h"

namespace warplight {
namespace {

/// What Lensfun has found, best first.
template <class Entry>
std::vector<const Entry*> taken(const Entry** found) {
  std::vector<const Entry*> entries;
  for (const Entry** entry = found; entry != nullptr && *entry != nullptr; ++entry)
    entries.push_back(*entry);
  lf_free(static_cast<void*>(found));
  return entries;
}

/// A lens has an entry for each size of sensor that it was calibrated on. These are the ones that
/// suit the camera, best first. An Error says why there is none.
std::vector<const lfLens*> entries_for(const lfDatabase& database, const lfCamera& camera,
                                       const CameraSettings& shot) {
  // Lensfun starts the name of a mount in lower case if its lens is built in.
  const bool is_built_in = camera.Mount != nullptr && camera.Mount[0] >= 'a';
  if (!is_built_in && shot.lens.empty()) throw Error("the photograph's EXIF names no lens");
  std::vector<const lfLens*> lenses =
      taken(database.FindLenses(&camera, nullptr, is_built_in ? nullptr : shot.lens.c_str()));
  std::erase_if(lenses, [&](const lfLens* lens) {
    constexpr double leeway = 1.05;
    const bool reaches = shot.focal_length * leeway >= lens->MinFocal &&
                         shot.focal_length <= leeway * std::max(lens->MinFocal, lens->MaxFocal);
    // The others are that lens with a converter in front of it.
    return !reaches || (is_built_in && contains(lens->Model, " with "));
  });
  if (lenses.empty())
    throw Error(concat("Lensfun's database lacks the lens ",
                       is_built_in ? "of " + shot.camera() : shot.lens));
  std::erase_if(lenses, [best = lenses.front()](const lfLens* lens) {
    return std::string_view(lens->Model) != best->Model || lens->AspectRatio != best->AspectRatio;
  });
  return lenses;
}

/// Lensfun's r is 1 at `unit` times ours.
template <std::size_t Count>
void rescale(std::array<double, Count>& terms, double unit) {
  for (std::size_t i = 0; i < Count; ++i) terms.at(i) *= std::pow(unit, i);
}

/// Replaces the corrections that this entry has.
void take_from(const lfLens& lens, const lfCamera& camera, const CameraSettings& shot,
               LensProfile& profile) {
  // Lensfun measures on the sensor that the lens was calibrated with: vignetting by half its
  // diagonal, and the rest by half its shorter side.
  const double diagonals = lens.CropFactor / camera.CropFactor;
  const double short_sides = diagonals * std::hypot(lens.AspectRatio, 1);
  const auto focal_length = static_cast<float>(shot.focal_length);
  profile.aspect = lens.AspectRatio;
  if (lfLensCalibDistortion found{}; lens.InterpolateDistortion(focal_length, found)) {
    const auto [a, b, c] = found.Terms;
    if (found.Model == LF_DIST_MODEL_POLY3) profile.distortion = {1 - a, 0, a};
    if (found.Model == LF_DIST_MODEL_POLY5) profile.distortion = {1, 0, a, 0, b};
    if (found.Model == LF_DIST_MODEL_PTLENS) profile.distortion = {1 - a - b - c, c, b, a};
    rescale(profile.distortion, short_sides);
  }
  if (lfLensCalibTCA found{}; lens.InterpolateTCA(focal_length, found)) {
    const float* terms = found.Terms;
    const bool curves = found.Model == LF_TCA_MODEL_POLY3;
    profile.red = {terms[0], curves ? terms[2] : 0, curves ? terms[4] : 0};
    profile.blue = {terms[1], curves ? terms[3] : 0, curves ? terms[5] : 0};
    rescale(profile.red, short_sides);
    rescale(profile.blue, short_sides);
  }
  // Few cameras state the distance, which matters little.
  constexpr float far_away = 1000;
  if (lfLensCalibVignetting found{};
      shot.f_number > 0 && lens.InterpolateVignetting(
                               focal_length, static_cast<float>(shot.f_number), far_away, found)) {
    profile.falloff = {1, found.Terms[0], found.Terms[1], found.Terms[2]};
    rescale(profile.falloff, diagonals * diagonals);
  }
}

LensProfile looked_up(const CameraSettings& shot) try {
  if (shot.model.empty()) throw Error("the image has no EXIF that names its camera");
  if (!(shot.focal_length > 0)) throw Error("the photograph's EXIF has no focal length");
  static lfDatabase database;
  static const bool is_loaded = database.Load() == LF_NO_ERROR;
  if (!is_loaded) throw Error("Lensfun's database is not installed");
  auto cameras = taken(database.FindCameras(shot.make.c_str(), shot.model.c_str()));
  // Some formats have no EXIF of their own, and LibRaw words the names in its own way.
  if (cameras.empty())
    cameras = taken(database.FindCameras(shot.make.c_str(), shot.camera().c_str()));
  if (cameras.empty()) {
    cameras = taken(database.FindCamerasExt(shot.make.c_str(), shot.model.c_str()));
    std::erase_if(cameras, [&](const lfCamera* camera) {
      return !lower_case(camera->Model).ends_with(lower_case(shot.model));
    });
  }
  if (cameras.empty()) throw Error("Lensfun's database lacks the camera " + shot.camera());
  std::vector<const lfLens*> entries = entries_for(database, *cameras.front(), shot);
  std::ranges::reverse(entries);
  LensProfile profile{.name = entries.front()->Model};
  for (const lfLens* entry : entries) take_from(*entry, *cameras.front(), shot, profile);
  return profile;
} catch (const Error& error) {
  return {.problem = error.what()};
}

}  // namespace

std::shared_ptr<const LensProfile> lens_profile_for(std::string_view exif) {
  // It also keeps threads apart, since a search writes its scores into the database.
  static Memo<std::shared_ptr<const LensProfile>> known;
  const CameraSettings shot = CameraSettings::of(Exif::read(exif));
  return known.get(concat(shot.make, '\n', shot.model, '\n', shot.lens, '\n', shot.focal_length,
                          ' ', shot.f_number),
                   [&] { return std::make_shared<const LensProfile>(looked_up(shot)); });
}

}  // namespace warplight
