#include "render/gl_status.h"

#include <QGuiApplication>
#include <QOpenGLExtraFunctions>

#include "core/error.h"
#include "render/display.h"
#include "render/gl_context.h"
#include "render/interop.h"
#include "render/texture.h"

namespace warplight {
namespace {

std::string gl_text(GLenum name) {
  const auto* text = reinterpret_cast<const char*>(gl().glGetString(name));
  return text != nullptr ? text : "";
}

}  // namespace

GlStatus probe_gl(char* program_name) {
  GlStatus status;
  try {
    const Application<QGuiApplication> application(program_name);
    GlContext context;
    context.make_current();
    status.renderer = gl_text(GL_RENDERER);
    status.version = gl_text(GL_VERSION);
    status.max_texture = Texture::max_side();
    const InteropStatus interop = probe_interop();
    status.interop_problem = interop.problem;
    status.interop_cure = interop.cure;
  } catch (const Error& error) {
    status.problem = error.what();
  }
  return status;
}

}  // namespace warplight
