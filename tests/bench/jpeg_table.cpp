#include <sstream>

#include "bench/pipe.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "core/jpeg/codec.h"
#include "engine/comparison/discrepancy.h"
#include "engine/files/file_bytes.h"
#include "engine/files/image_file.h"
#include "engine/profiling/checks.h"
#include "support/backend_test.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

constexpr Runs runs{.least = 9, .most = 21, .budget_ms = 200};
constexpr Runs few_runs{.least = 3, .most = 3, .budget_ms = 0};

/// One file, which each way decodes, and whose pixels it encodes again at the same quality.
class Contest {
 public:
  Contest(const Image& picture, int quality) : options_{.quality = quality} {
    save_image(picture, path_, options_);
    pixels_ = load_image(path_);
    file_ = encode_image(pixels_, path_, options_).bytes;
  }

  void run_libjpeg() {
    const Image room(pixels_.shape());
    print_decoder(
        "libjpeg-turbo, one thread",
        repeat(few_runs, [&] { return elapsed_ms([&] { ImageReader(path_).decode_into(room); }); }),
        room);
    print_encoder(
        "libjpeg-turbo, one thread",
        repeat(few_runs,
               [&] { return elapsed_ms([&] { encode_image(pixels_, path_, options_); }); }),
        file_);
  }

  void run_ours() {
    const std::unique_ptr<Backend> backend = make_backend(BackendKind::cuda);
    JpegCodec& codec = *backend->jpeg_codec();
    const ImageReader reader(path_);
    std::optional<OwnedRows> decoded;
    std::string bytes;
    const auto decode = [&] {
      decoded.reset();
      if (const std::optional<CodedImage> coded = reader.coded()) decoded = codec.decode(*coded);
      if (!decoded) throw Error("the codec declined the file");
    };
    const auto encode = [&] {
      bytes = encode_image(codec, decoded->rows, pixels_.metadata, path_, options_).bytes;
    };
    const auto time = [&](SpanKind kind, const auto& work) {
      const Timing whole =
          repeat(runs, [&] { return elapsed_ms([&] { work(), backend->finish(); }); });
      const Timing kernels = repeat(runs, [&] { return work(), backend->finish().total_ms(kind); });
      return std::pair(whole, to_text(kernels));
    };
    const auto [decoding, decoding_kernels] = time(SpanKind::decode, decode);
    print_decoder("`cuda`", decoding, fetched(*backend, *decoded), decoding_kernels);
    const auto [encoding, encoding_kernels] = time(SpanKind::encode, encode);
    print_encoder("`cuda`", encoding, bytes, encoding_kernels);
  }

  void run_nvjpeg(const std::string& program) {
    Pipe pipe(concat("exec '", program, "' '", path_, "' ", options_.quality.value_or(0)));
    for (std::string line; !(line = pipe.line()).empty();) {
      std::string way;
      Timing timing;
      int size = 0;
      std::istringstream(line) >> way >> timing.median_ms >> timing.spread_ms >> size;
      const Image made(way == "encoder" ? Shape{{size, 1}, gray8} : pixels_.shape());
      if (!pipe.fill(made.rows())) throw Error("nvJPEG's result is too short");
      if (way == "encoder") {
        print_encoder("nvJPEG", timing, {made.rows().at<const char>(0, 0), made.rows().bytes()});
      } else {
        print_decoder("nvJPEG, " + way, timing, made);
      }
    }
  }

 private:
  void print_decoder(const std::string& way, const Timing& timing, const Image& image,
                     const std::string& kernels = {}) const {
    const Discrepancy apart = discrepancy_of(image.rows(), pixels_.rows());
    Report::row({"decode", way, to_text(timing), kernels,
                 apart.differing == 0 ? "the same pixels"
                                      : concat("up to ", apart.max_error, " levels off")});
  }
  void print_encoder(const std::string& way, const Timing& timing, std::string_view bytes,
                     const std::string& kernels = {}) const {
    const double share = static_cast<double>(bytes.size()) / static_cast<double>(file_.size());
    Report::row(
        {"encode", way, to_text(timing), kernels,
         bytes == file_ ? "the same bytes" : concat(fixed_text(share, 3), " times the size")});
  }

  ScratchFolder folder_;
  std::string path_ = folder_ / "in.jpg";
  SaveOptions options_;
  Image pixels_;
  std::string file_;
};

}  // namespace

void print_jpeg_table(Report& report) {
  const Image picture = photograph_of(full_size);
  for (const auto& [quality, sampling] : {std::pair(92, "4:4:4"), {85, "4:2:0"}}) {
    Report::heading(concat("A 24 MP JPEG at quality ", quality, ", ", sampling),
                    {"Work", "Way", "ms", "Of it kernels", "Beside libjpeg-turbo"}, 2);
    report.attempt("jpeg", [&, quality = quality] {
      Contest contest(picture, quality);
      if (!report.options().no_cpu) contest.run_libjpeg();
      contest.run_ours();
      if (!report.options().nvjpeg_program.empty())
        contest.run_nvjpeg(report.options().nvjpeg_program);
    });
  }
}

}  // namespace warplight
