#include "engine/files/image_file.h"
#include "library/errors.h"
#include "library/runtime.h"
#include "library/views.h"

namespace wl {

Image::Image(const Shape& shape) {
  memory_ = publicly([&] {
    warplight::shape_of(shape, "the image");
    return warplight::allocate_host_memory(interleaved(shape).row * shape.height);
  });
  view_ = {memory_.get(), shape};
}

Image read(const std::filesystem::path& path) { return read(path, Chain(""), Backend::cpu); }

Image read(const std::filesystem::path& path, const Chain& chain, Backend backend) {
  return publicly([&] {
    const warplight::Image result =
        chain.runtime().run_on_file(warplight::load_image(path), backend);
    Image image(public_shape(result.shape()));
    repack_on_host(out_of_rows(result.rows(), image.view()));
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
