#include <unistd.h>

#include "app/command.h"
#include "app/interrupt.h"
#include "core/chain/chain_text.h"
#include "engine/files/frame_files.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/reports/measurements.h"
#include "engine/run/frame_stream.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

/// Headerless frames, or an image file as one frame.
class Frames {
 public:
  explicit Frames(const std::string& path) : layout_(raw_layout_of(path)) {
    if (layout_) {
      check_fits_in_memory(layout_->frame_bytes(), "a frame of " + layout_->text());
      reader_.emplace(path, *layout_);
    } else if (path == "-") {
      throw Error(
          "standard input takes raw frames; give their --size and --type, as in --size 1920x1080 "
          "--type rgb24");
    } else {
      image_ = load_image(path);
      say_each(reading_notices(image_));
    }
  }

  [[nodiscard]] Shape shape() const { return layout_ ? layout_->shape() : image_.shape(); }
  [[nodiscard]] const Image& image() const { return image_; }
  bool read(const Image& room) {
    if (reader_) return reader_->read(room);
    if (std::exchange(was_read_, true)) return false;
    copy_rows(image_.rows(), room.rows());
    return true;
  }

 private:
  std::optional<RawLayout> layout_;
  std::optional<FrameReader> reader_;
  Image image_;
  bool was_read_ = false;
};

/// Everything that a stream writes. Its files hold whole frames whenever it is committed.
class Results {
 public:
  Results(const ApplyArguments& arguments, const Chain& chain, const Plan& plan, SaveOptions save,
          Applied applied)
      : arguments_(arguments),
        chain_(chain),
        save_(std::move(save)),
        applied_(std::move(applied)),
        type_(RawType::of(plan.output().format,
                          has_blue_first(arguments.output.path, save_.blue_first))) {
    save_.planes = stacked_planes(plan);
    const std::string& path = arguments.output.path;
    if (path == "-" || names_raw_file(path)) frames_.emplace(path);
    if (!arguments.csv.empty()) csv_.emplace(arguments.csv);
    // Whoever reads the frames must be told a layout that is not the input's.
    const std::optional<RawLayout> input = raw_layout_of(applied_.image);
    const bool is_as_input = input && input->type.name == type_.name &&
                             plan.output().size == plan.input().size && !save_.planar;
    if (!frames_ || (is_as_input && !arguments.verbose)) return;
    const Size size = plan.output().size;
    say(concat("writing frames of ", size.width, "x", size.height / save_.planes, " ", type_.name,
               save_.planar ? concat(" in ", counted(save_.planes, "plane")) : ""));
  }

  void add(const FrameResult& result) {
    const Rows& rows = result.image.rows();
    const std::string_view bytes(rows.at<const char>(0, 0), rows.bytes());
    const std::string& path = arguments_.output.path;
    if (frames_ && type_.blue_first) swap_red_and_blue(rows);
    // A pipe may never take it, which must not hold up a commit.
    if (path == "-") frames_->write(bytes);
    const std::scoped_lock lock(mutex_);
    if (is_committed_) return;
    if (frames_ && path != "-") frames_->write(bytes);
    if (!frames_ && !path.empty()) keep_only(result);
    const Measured measured{{}, result.index, tables_of(chain_, result.findings)};
    if (csv_) {
      const MeasurementSheet sheet({&measured, 1});
      csv_->write((result.index == 0 ? sheet.heading() : "") + sheet.rows(measured));
    }
    if (!arguments_.json.empty() && !measured.tables.empty()) measured_.push_back(measured);
    has_frames_ = true;
  }

  /// Any thread may call it, and only the first call counts.
  void commit() {
    constexpr std::chrono::seconds longest_write{10};
    const std::unique_lock lock(mutex_, longest_write);
    if (!lock || std::exchange(is_committed_, true) || !has_frames_) return;
    if (frames_) frames_->commit();
    if (!only_.empty()) say_each(save_image(only_, arguments_.output.path, save_));
    if (csv_) csv_->commit();
    if (!arguments_.json.empty()) write_report(arguments_.json, applied_json(applied_, measured_));
  }

 private:
  void keep_only(const FrameResult& result) {
    if (result.index > 0) {
      throw Error(concat("more than one frame came, and ", arguments_.output.path,
                         " holds one image; write the frames to - or to a .raw file"));
    }
    only_ = Image(result.image.shape());
    copy_rows(result.image.rows(), only_.rows());
  }

  const ApplyArguments& arguments_;
  const Chain& chain_;
  SaveOptions save_;
  Applied applied_;
  RawType type_;
  std::optional<GrowingFile> frames_;
  std::optional<GrowingFile> csv_;
  Image only_;
  std::vector<Measured> measured_;
  std::timed_mutex mutex_;
  bool has_frames_ = false;
  bool is_committed_ = false;
};

}  // namespace

int stream_command(const JobArguments& job, const ApplyArguments& arguments, const Chain& given) {
  const OutputArguments& output = arguments.output;
  if (output.path == "-" && isatty(STDOUT_FILENO) != 0)
    throw Error(
        "raw frames would go to the terminal; pipe them to a program, or write a .raw file");
  Frames frames(job.image);
  const Chain chain = fitted_to(given, frames.image());
  const Plan own = plan_frame(chain, Image(frames.shape()), job.fusion());
  const bool is_named = !output.path.empty() && output.path != "-";
  const Plan plan =
      plan_for_file(own, is_named ? output.path : "frames.raw", output.save, job.fusion());
  check_fits_in_memory(plan, job.backend_choice());
  auto [stream, fallback_reason] = open_chosen(job.backend_choice(), [&](BackendKind kind) {
    return FrameStream(processors_for(kind, job.gpu_options).front());
  });
  if (!fallback_reason.empty() && tells_of_fallback(arguments))
    say("running on cpu, because " + fallback_reason);
  if (has_stand_in(plan, stream.kind())) say(stand_in_notice);
  say_each(chain_notices(chain, true));
  say_each(apply_notices(job, arguments, chain));

  Results results(
      arguments, chain, plan, in_order_of(job.image, chain, output.save),
      {job.image, output.path, chain_line(chain), name_of(stream.kind()), own.output()});
  // A camera's stream has no other end.
  const std::shared_ptr<void> keeping = before_interrupting([&] { results.commit(); });
  // What has come through a pipe cannot be read again, so the frames before a broken one are kept.
  std::optional<Error> broken;
  const auto read = [&](const Image& room) {
    try {
      return frames.read(room);
    } catch (const Error& error) {
      broken = error;
      return false;
    }
  };
  try {
    stream.run(plan, {read, [&](const FrameResult& result) { results.add(result); }});
  } catch (const Error& error) {
    if (output.path != "-") throw;
    broken = error;  // The frames have gone out, so their tables are kept.
  }
  results.commit();
  if (broken) throw Error(*broken);
  return exit_done;
}

}  // namespace warplight
