#include "engine/colour/conversion.h"

#include "engine/backends.h"
#include "engine/workspace.h"

namespace warplight {

Image converted(const Image& image, const ColourSpace* space, Depth depth,
                const std::stop_token& stop) {
  if (image.shape().format.space == space && image.shape().format.depth == depth) return image;
  Workspace workspace(make_backend(BackendKind::cpu), Workspace::Keep::nothing);
  workspace.set_source(image);
  return workspace.render_image(converted(plan_stages({}, image.shape()), space, depth), stop);
}

}  // namespace warplight
