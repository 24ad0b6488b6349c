#include <libheif/heif.h>

#include <cstring>
#include <mutex>

#include "core/text.h"
#include "engine/files/formats/reading.h"
#include "engine/files/metadata/binary.h"

// libvips passes over a file's nclx colours and associated alpha, so libheif is asked directly.
namespace warplight {
namespace {

using Context = std::shared_ptr<heif_context>;
using Handle = std::shared_ptr<heif_image_handle>;
using Picture = std::shared_ptr<heif_image>;
using Codes = std::shared_ptr<heif_color_profile_nclx>;

Context new_context() {
  static std::once_flag once;
  std::call_once(once, [] { heif_init(nullptr); });
  return {heif_context_alloc(), heif_context_free};
}

/// What a call makes through its last argument. It is null if the call fails.
template <class Made, class Release, class Call>
std::shared_ptr<Made> made_by(Call call, Release release, heif_error& error) {
  Made* made = nullptr;
  error = call(&made);
  return error.code == heif_error_Ok && made != nullptr ? std::shared_ptr<Made>(made, release)
                                                        : nullptr;
}

std::string block_of(const Handle& handle, const char* type, std::string_view content = "") {
  std::vector<heif_item_id> items(
      heif_image_handle_get_number_of_metadata_blocks(handle.get(), type));
  heif_image_handle_get_list_of_metadata_block_IDs(handle.get(), type, items.data(),
                                                   static_cast<int>(items.size()));
  for (const heif_item_id item : items) {
    if (!contains(heif_image_handle_get_metadata_content_type(handle.get(), item), content))
      continue;
    std::string bytes(heif_image_handle_get_metadata_size(handle.get(), item), '\0');
    if (heif_image_handle_get_metadata(handle.get(), item, bytes.data()).code == heif_error_Ok)
      return bytes;
  }
  return {};
}

/// Apple's is an auxiliary image, and ISO 21496's a `tmap` item. Both are named in the `meta` box.
bool has_gain_map(std::string_view file) {
  const std::string_view after_brands = part_of(file, read_whole(file.substr(0, 4)));
  const std::string_view header =
      file.substr(0, file.size() - after_brands.size() + read_whole(after_brands.substr(0, 4)));
  return contains(header, "hdrgainmap") || contains(header, "tmap");
}

void take_colours(OpenedImage& opened, const std::string& path, const Handle& handle) {
  heif_error error{};
  const Codes codes = made_by<heif_color_profile_nclx>(
      [&](auto** out) { return heif_image_handle_get_nclx_color_profile(handle.get(), out); },
      heif_nclx_color_profile_free, error);
  // Only RGB that is stored as it is can be stored without loss.
  opened.metadata.lossless =
      codes && codes->matrix_coefficients == heif_matrix_coefficients_RGB_GBR;
  std::string icc(heif_image_handle_get_raw_color_profile_size(handle.get()), '\0');
  if (!icc.empty()) heif_image_handle_get_raw_color_profile(handle.get(), icc.data());
  const bool is_hdr =
      codes &&
      (codes->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
       codes->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG);
  if ((!is_hdr && take_profile(opened, path, icc)) || !codes) return;
  opened.state_colours(path, "nclx colours", [&] {
    return ColourStatement::of_code_points(codes->color_primaries, codes->transfer_characteristics);
  });
}

void decode(const std::string& path, const Handle& handle, const Rows& rows) {
  const bool deep = rows.shape.format.depth == Depth::u16;
  const bool alpha = rows.shape.format.alpha;
  const heif_chroma layout =
      deep ? (alpha ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RRGGBB_BE)
           : (alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
  heif_error error{};
  const Picture picture = made_by<heif_image>(
      [&](auto** out) {
        return heif_decode_image(handle.get(), out, heif_colorspace_RGB, layout, nullptr);
      },
      heif_image_release, error);
  if (!picture) refuse_damaged(path, error.message);
  const auto measure = [&](auto of) { return of(picture.get(), heif_channel_interleaved); };
  if (Size{measure(heif_image_get_width), measure(heif_image_get_height)} != rows.shape.size)
    refuse_damaged(path, "its picture has another size than its header");
  int pitch = 0;
  const std::uint8_t* in =
      heif_image_get_plane_readonly(picture.get(), heif_channel_interleaved, &pitch);
  const std::uint32_t largest =
      (1U << std::clamp(measure(heif_image_get_bits_per_pixel_range), 1, 16)) - 1;
  for (int y = 0; y < rows.window.height; ++y, in += pitch) {
    std::memcpy(rows.at(0, y), in, rows.row_bytes());
    for (std::size_t i = 0; deep && i < rows.row_bytes() / 2; ++i) {
      rows.at<std::uint16_t>(0, y)[i] = stretched(
          std::min<std::uint32_t>(in[2 * i] << 8 | in[2 * i + 1], largest), largest, 65535);
    }
  }
  if (alpha && heif_image_handle_is_premultiplied_alpha(handle.get()) != 0)
    undo_associated_alpha(rows);
}

}  // namespace

OpenedImage open_heif(const InputFile& file) {
  const Context context = new_context();
  heif_error error = heif_context_read_from_memory_without_copy(context.get(), file.bytes.data(),
                                                                file.bytes.size(), nullptr);
  if (error.code != heif_error_Ok) refuse_damaged(file.path, error.message);
  const Handle handle = made_by<heif_image_handle>(
      [&](auto** out) { return heif_context_get_primary_image_handle(context.get(), out); },
      heif_image_handle_release, error);
  if (!handle) refuse_damaged(file.path, error.message);
  const Size size = checked_size(heif_image_handle_get_width(handle.get()),
                                 heif_image_handle_get_height(handle.get()), file.path);
  const bool deep = heif_image_handle_get_luma_bits_per_pixel(handle.get()) > 8;
  OpenedImage opened{{size,
                      {deep ? Depth::u16 : Depth::u8, true,
                       heif_image_handle_has_alpha_channel(handle.get()) != 0}}};
  // The block starts with the offset of its own header. libheif turns the picture as the container
  // says, which overrules EXIF.
  const std::string exif = block_of(handle, "Exif");
  opened.take_exif(part_of(exif, 4 + read_whole(part_of(exif, 0, 4))));
  opened.orientation = 1;
  opened.metadata.xmp = block_of(handle, "mime", "rdf+xml");
  take_colours(opened, file.path, handle);
  if (has_gain_map(file.bytes)) opened.notice_gain_map(file.path);
  opened.pages = heif_context_get_number_of_top_level_images(context.get());
  opened.working_bytes = 4 * Image::bytes_of(opened.shape);
  opened.decode = [file, context, handle](const Rows& rows, std::vector<std::string>& /*notices*/,
                                          const std::stop_token& /*stop*/) {
    decode(file.path, handle, rows);
  };
  return opened;
}

}  // namespace warplight
