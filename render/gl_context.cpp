#include "render/gl_context.h"

#include <QGuiApplication>

#include "core/error.h"

namespace warplight {

GlContext::GlContext() {
  // The offscreen platform may give a context, but crashes when it shows a QOpenGLWidget.
  if (QGuiApplication::platformName() == "offscreen") {
    throw Error("Qt's offscreen platform cannot show OpenGL");
  }
  context_.setShareContext(QOpenGLContext::globalShareContext());
  if (!context_.create() || context_.isOpenGLES() ||
      context_.format().version() < qMakePair(3, 3)) {
    throw Error("the display has no OpenGL 3.3");
  }
  if (context_.shareContext() == nullptr) throw Error("OpenGL cannot share textures here");
  surface_.setFormat(context_.format());
  surface_.create();
  make_current();
  const bool has_storage = context_.hasExtension("GL_ARB_texture_storage");
  context_.doneCurrent();
  if (!has_storage) throw Error("OpenGL lacks GL_ARB_texture_storage");
}

void GlContext::make_current() {
  if (!context_.makeCurrent(&surface_)) throw Error("the OpenGL context cannot be made current");
}

void GlContext::move_to(QThread* thread) {
  if (QOpenGLContext::currentContext() == &context_) context_.doneCurrent();
  context_.moveToThread(thread);
}

}  // namespace warplight
