#include <future>

#include "app/command.h"
#include "app/interrupt.h"
#include "core/chain/chain_text.h"
#include "engine/files/file_bytes.h"
#include "engine/files/frame_files.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/reports/measurements.h"
#include "engine/reports/report_files.h"
#include "engine/run/file_run.h"
#include "engine/run/forecast.h"
#include "engine/run/host_memory.h"
#include "kernels/runtime/device.h"

namespace warplight {

namespace {

/// A file of one frame is an image like any other, which need not fit the GPU whole.
bool is_stream(const JobArguments& job, const OutputArguments& output) {
  if (job.image == "-" || output.path == "-") return true;
  if (!raw_layout_of(job.image)) return false;
  return is_pipe(job.image) || ((output.path.empty() || names_raw_file(output.path)) &&
                                ImageReader(job.image).pages() > 1);
}

void check_files(const JobArguments& job, const ApplyArguments& arguments, const Chain& chain) {
  const OutputArguments& output = arguments.output;
  if (output.path.empty() && arguments.json.empty() && arguments.csv.empty())
    throw Error(
        "--output is required, unless --json or --csv takes the measurements; see warplight apply "
        "--help");
  if (!arguments.csv.empty() && !measures(chain))
    throw Error("--csv has no table to write; give the chain a step such as components or measure");
  if (!output.path.empty() && output.path != "-") check_output_path(output.path);
  if (output.path == "-" && (arguments.json == "-" || arguments.csv == "-"))
    throw Error("the frames and a report would both go to standard output");
  std::vector<std::string> others = job.inputs(chain);
  std::ranges::replace(others, std::string("-"), std::string("/dev/stdin"));
  for (const std::string& input : others) {
    if (!output.overwrite) refuse_same_file(input, output.path, "give --overwrite to replace it");
  }
  for (const std::string& report : {arguments.json, arguments.csv}) {
    if (!report.empty() && !output.path.empty() && is_same_place(report, output.path))
      throw Error(concat("the result and a report would both go to ", report));
  }
  check_reports({{arguments.json, ReportKind::result}, {arguments.csv, ReportKind::measurements}},
                others, output.overwrite);
}

}  // namespace

bool tells_of_fallback(const ApplyArguments& arguments) {
  return arguments.verbose || !cuda_status().driver.empty();
}

std::vector<std::string> apply_notices(const JobArguments& job, const ApplyArguments& arguments,
                                       const Chain& chain) {
  std::vector<std::string> notices;
  if (measures(chain) && arguments.json.empty() && arguments.csv.empty())
    notices.emplace_back("the chain's measurements were not written; give --json or --csv");
  const std::optional<RawLayout> layout = raw_layout_of(job.image);
  if (layout && layout->type.has_chroma_rows && !contains(chain_line(chain), layout->type.name)) {
    notices.push_back(
        concat(layout->type.name,
               " opens as gray planes; for its colours, start the chain with convert code=yuv2rgb_",
               layout->type.name));
  }
  return notices;
}

int apply_command(const JobArguments& job, const ApplyArguments& arguments) {
  end_cleanly_on_interrupt();
  const OutputArguments& output = arguments.output;
  const Chain chain = job.chain.load();
  check_files(job, arguments, chain);
  if (is_stream(job, output))
    return stream_command(job, arguments, StepFiles(job.chain.trust()).load(chain));
  ImageReader reader(job.image);
  if (reader.pages() > 1) {
    refuse_same_file(job.image, output.path,
                     "all but its first page would be lost, so give another name");
  }
  Chain loaded = StepFiles(job.chain.trust()).load(chain);
  const bool writes = !output.path.empty();
  Plan own;
  const auto plan_for = [&](const std::shared_ptr<const Metadata>& metadata) {
    loaded = fitted_to(loaded, reader.shape().format, metadata);
    own = plan_chain(loaded, reader.shape(), job.fusion());
    return writes ? plan_for_file(own, output.path, output.save, job.fusion()) : own;
  };
  Plan plan = plan_for(reader.header());

  Forecast forecast{job.gpu_options.first_device()};
  forecast.add(plan, reader.suits_codec(),
               writes && suits_codec(plan.output(), output.path, output.save));
  const BackendChoice asked = job.backend_choice();
  const bool cpu_is_sooner = !asked && forecast.sooner() == BackendKind::cpu;
  const BackendChoice choice = cpu_is_sooner ? BackendKind::cpu : asked;
  check_fits_in_memory(plan, choice);
  // One image repays the start of a lane only by giving it this much to stage.
  constexpr std::size_t bytes_for_a_lane = 64 * megabyte;
  const std::size_t bytes = Image::bytes_of(plan.input()) + Image::bytes_of(plan.output());
  const std::shared_future<ChosenStreamer> starting = std::async(std::launch::async, [&] {
    GpuOptions gpu_options = job.gpu_options;
    gpu_options.most_threads =
        std::clamp(static_cast<int>(bytes / bytes_for_a_lane), 4, gpu_options.most_threads);
    return choose_streamer(choice, gpu_options);
  });
  // A camera RAW is unpacked while the GPU starts.
  if (reader.shape().format.is_raw()) plan = plan_for(reader.metadata());
  const FileRun run = run_file({.plan = plan,
                                .reader = &reader,
                                .source = Image(plan.input()),
                                .output = output.path,
                                .save = in_order_of(job.image, chain, output.save),
                                .strips = job.strips,
                                .expects_codec = allows_gpu(choice)},
                               [&](const auto& work) { work(*starting.get().opened); });

  // Notices wait for the write, so that a failure is the only line printed.
  const auto& [streamer, fallback_reason] = starting.get();
  const std::array measured = {Measured{job.image, {}, tables_of(loaded, run.findings)}};
  if (!arguments.csv.empty()) write_report(arguments.csv, measurements_csv(measured));
  if (!arguments.json.empty()) {
    write_report(arguments.json, applied_json({job.image, output.path, chain_line(loaded),
                                               name_of(streamer->backend().kind()), own.output()},
                                              measured));
  }
  if (!asked && (fallback_reason.empty() ? arguments.verbose : tells_of_fallback(arguments))) {
    say(concat("ran on ", name_of(streamer->backend().kind()), ", because ",
               fallback_reason.empty() ? forecast.reason() : fallback_reason));
  }
  if (has_stand_in(plan, streamer->backend().kind())) say(stand_in_notice);
  say_each(run.reading_notices);
  say_each(chain_notices(loaded));
  say_each(apply_notices(job, arguments, loaded));
  say_each(streamer->take_notices());
  say_each(run.writing_notices);
  return exit_done;
}

}  // namespace warplight
