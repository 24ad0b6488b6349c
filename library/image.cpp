#include "engine/files/image_file.h"
#include "engine/run/chain_runner.h"
#include "library/errors.h"
#include "library/views.h"

namespace wl {

Image::Image(const Shape& shape) {
  memory_ = publicly([&] {
    warplight::shape_of(shape, "the image");
    return warplight::allocate_host_memory(interleaved(shape).row * shape.height);
  });
  view_ = {memory_.get(), shape};
}

Image read(const std::filesystem::path& path) {
  return publicly([&] {
    warplight::Image file = warplight::load_image(path);
    const warplight::Shape shape = file.shape();
    if (shape.format.space != nullptr) {
      const warplight::Plan plan = converted(plan_chain({}, shape), nullptr, shape.format.depth);
      file = warplight::ChainRunner(warplight::BackendKind::cpu).run({file, plan}, {});
    }
    Image image(public_shape(file.shape()));
    repack_on_host(out_of_rows(file.rows(), image.view()));
    return image;
  });
}

void write(const std::filesystem::path& path, const ConstView& image, Order order) {
  publicly([&] {
    warplight::check_view(image, "the image");
    if (image.device != host) throw warplight::Error("only host memory can be written to a file");
    warplight::check_output_path(path);
    save_image(
        order == Order::bgr ? warplight::swapped_image_of(image) : warplight::image_of(image, true),
        path);
  });
}

}  // namespace wl
