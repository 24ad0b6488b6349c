#include "app/command_line.h"

#include <CLI/CLI.hpp>
#include <filesystem>

#include "app/manual_page.h"
#include "engine/batch/batch.h"
#include "engine/batch/batch_files.h"
#include "engine/files/presets.h"

namespace warplight {
namespace {

constexpr int most = 1'000'000'000;
constexpr const char* overwrite_help = "Let a report replace a file of another kind";
constexpr const char* json_help = "Also write JSON to this file; - prints only the JSON";

std::vector<int> devices_from(const std::string& text) {
  constexpr std::size_t most_devices = 64;
  if (lower_case(text) == "all") return {};
  std::vector<int> devices;
  for (const std::string_view part : split(text, ',')) {
    const double number = read_number(trimmed(part)).value_or(-1);
    const bool is_device = number >= 0 && number <= most && number == std::floor(number);
    if (!is_device || devices.size() == most_devices) {
      throw Error(concat("--devices ", cite(text), " is not a list of up to ", most_devices,
                         " device numbers; write it as in 0,1 or all"));
    }
    devices.push_back(static_cast<int>(number));
  }
  return devices;
}

void add_image_option(CLI::App& command, JobArguments& job) {
  command.add_option("image", job.image, "An image file, or sample:WIDTHxHEIGHT")
      ->required(command.get_parent() != nullptr);
}

void add_raw_options(CLI::App& command, RawArguments& raw) {
  auto* size =
      command.add_option("--size", raw.size, "Of an input that has no header, such as 1920x1080")
          ->type_name("WxH");
  auto* type =
      command
          .add_option("--type", raw.type, "Its pixels, as ffmpeg names them, such as gray or rgb24")
          ->needs(size);
  size->needs(type);
  command.add_option("--pitch", raw.pitch, "Its bytes from one row to the next, if they have gaps")
      ->check(CLI::Range(1, most).description(""))
      ->type_name("BYTES")
      ->needs(size);
}

void add_chain_options(CLI::App& command, JobArguments& job) {
  add_raw_options(command, job.raw);
  auto* text =
      command.add_option("--chain", job.chain.text, "Steps, such as \"gray | blur sigma=2\"");
  auto* file = command.add_option("--chain-file", job.chain.file, "A .chain file")->excludes(text);
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  command
      .add_option("--preset", job.chain.preset,
                  "A built-in chain, which `ops` describes, or one saved in the editor")
      ->type_name(concat('{', join(names, ","), '}'))
      ->excludes(text, file);
  command.add_flag("--trust", job.chain.trusted,
                   "Run the code that chain files hold or name, now and later");
}

void add_job_options(CLI::App& command, JobArguments& job) {
  add_chain_options(command, job);
  command.add_option("--backend", job.backend, "What runs the chain")
      ->transform(CLI::IsMember({"auto", "cuda", "cpu", "reference"}, CLI::ignore_case))
      ->capture_default_str();
  command.add_option("--threads", job.threads, "The default is all cores")
      ->check(CLI::Range(1, 4096));
  command.add_flag("--no-fuse", job.no_fuse, "Give every step a pass of its own");
  command
      .add_option_function<int>(
          "--gpu-memory", [&](int megabytes) { job.gpu_options.gpu_memory = megabytes * megabyte; },
          "The most to use on each GPU; the default is most of what is free")
      ->check(CLI::Range(1, most).description(""))
      ->type_name("MB");
  if (command.get_parent() == nullptr) return;
  command.add_option("--strips", job.strips, "Work in this many; the default suits the job")
      ->check(CLI::Range(1, most).description(""));
  command
      .add_option_function<std::string>(
          "--devices",
          [&](const std::string& list) { job.gpu_options.devices = devices_from(list); },
          "The GPUs that share the work, such as 0,1 or all; the default is 0")
      ->type_name("LIST");
}

void add_output_options(CLI::App& command, OutputArguments& output) {
  command
      .add_option("--quality", output.save.quality,
                  concat("For JPEG, WebP and AVIF; the default is ", SaveOptions::usual_quality,
                         ", and a lossless WebP or AVIF stays so"))
      ->check(CLI::Range(1, 100));
  const auto set_depth = [&](const std::string& name) {
    output.save.depth = name == "8" ? Depth::u8 : name == "16" ? Depth::u16 : Depth::f32;
  };
  command
      .add_option_function<std::string>("--depth", set_depth,
                                        "The samples to write; the default is the result's")
      ->transform(CLI::IsMember({"8", "16", "float"}, CLI::ignore_case));
  const auto set_colours = [&](const std::string& name) {
    output.save.colours = static_cast<OutputColours>(std::ranges::find(output_colour_names, name) -
                                                     output_colour_names.begin());
  };
  command
      .add_option_function<std::string>(
          "--color-space", set_colours,
          "Convert to this, and keep the other metadata; the default is source")
      ->transform(CLI::IsMember(
          std::vector<std::string>(output_colour_names.begin(), output_colour_names.end()),
          CLI::ignore_case));
  command
      .add_option("--max-kb", output.save.max_kb,
                  "Lower the quality until the file takes no more than so many thousand bytes")
      ->check(CLI::Range(1, most).description(""));
  command
      .add_option_function<std::string>(
          "--layout", [&](const std::string& name) { output.save.planar = name == "chw"; },
          "For npy and raw: chw writes one channel after another; the default is hwc")
      ->transform(CLI::IsMember({"hwc", "chw"}, CLI::ignore_case));
  auto* strip = command.add_flag("--strip-metadata", output.save.strip_metadata,
                                 "Convert to sRGB, and leave out ICC, EXIF, XMP and IPTC");
  command
      .add_flag("--keep-private", output.save.keep_private, "Keep the location and serial numbers")
      ->excludes(strip);
}

void add_apply(CLI::App& app, JobArguments& job, ApplyArguments& arguments) {
  CLI::App* apply =
      app.add_subcommand("apply", "Run a chain on an image or on frames, and write the result");
  OutputArguments& output = arguments.output;
  add_image_option(*apply, job);
  add_job_options(*apply, job);
  apply->add_option("-o,--output", output.path,
                    "The extension picks the format; - writes raw frames");
  add_output_options(*apply, output);
  apply->add_option("--json", arguments.json, "Also write the measurements as JSON; - prints them");
  apply->add_option("--csv", arguments.csv, "The same as a table for a spreadsheet");
  apply->add_flag("--overwrite", output.overwrite,
                  "Allow the output to replace an input, or a report another kind of file");
  apply->add_flag("-v,--verbose", arguments.verbose, "Also say which backend ran, and why");
  apply->footer(
      "The image - is raw frames on standard input. For example:\n"
      "  ffmpeg -i in.mp4 -f rawvideo -pix_fmt rgb24 - |\n"
      "    warplight apply - --size 1920x1080 --type rgb24 --chain 'difference image=@previous' -o "
      "out.raw");
}

void add_batch(CLI::App& app, JobArguments& job, BatchArguments& arguments) {
  CLI::App* batch = app.add_subcommand("batch", "Run a chain on many images");
  batch->add_option("inputs", arguments.inputs, "Image files, and folders of them")->required();
  add_job_options(*batch, job);
  batch->add_option("-o,--output", arguments.output.path, "The folder to write into")->required();
  const auto extensions = writable_extensions();
  batch
      ->add_option("--format", arguments.format,
                   "The default is each input's own, and jpg for a camera RAW")
      ->transform(CLI::IsMember(std::vector<std::string>(extensions.begin(), extensions.end()),
                                [](const std::string& text) {
                                  return lower_case(text.substr(text.starts_with('.') ? 1 : 0));
                                }));
  batch->add_flag(
      "--saved", arguments.saved,
      "Give each image the chain that is saved beside it, and then any other that is given");
  batch->add_option("--csv", arguments.csv,
                    concat("Where the measurements go; the default is ", usual_table_name,
                           " in the output folder"));
  add_output_options(*batch, arguments.output);
  batch->add_flag("--overwrite", arguments.output.overwrite,
                  "Write every output, even over a file that no batch wrote");
}

void add_profile(CLI::App& app, JobArguments& job, ProfileArguments& arguments) {
  CLI::App* profile = app.add_subcommand("profile", "Time a chain on the GPU and the CPU");
  profile->add_option("images", arguments.images, "Image files, or sample:WIDTHxHEIGHT")
      ->required();
  add_job_options(*profile, job);
  profile
      ->add_option("--view", arguments.views,
                   "What to print and chart, parted by commas; the default is phases")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(
          CLI::IsMember({"phases", "steps", "timeline", "sweep", "transfers", "frames", "all"},
                        CLI::ignore_case));
  profile->add_option("--sweep", arguments.sweep, "What to vary while it is timed")
      ->type_name("{size,strips,images} or STEP.PARAMETER");
  profile->add_option("--json", arguments.json, json_help);
  profile->add_option("--csv", arguments.csv,
                      "Also write a table for a spreadsheet; - prints only that");
  profile->add_option("--trace", arguments.trace,
                      "Also write the timeline for Perfetto; - prints only that");
  profile->add_option("--chart", arguments.chart, "Also draw the views, as .png or .pdf");
  profile->add_option("--baseline", arguments.baseline,
                      "Exit with 1 unless it is clearly no slower than this saved profile");
  profile->add_flag("--warm-cache", arguments.warm_cache,
                    "Leave the GPU's L2 cache as the last run left it");
  profile->add_flag("--overwrite", arguments.overwrite,
                    concat(overwrite_help, ", or the baseline"));
}

void add_compare(CLI::App& app, JobArguments& job, CompareArguments& arguments) {
  CLI::App* compare =
      app.add_subcommand("compare", "Show where two backends differ, or a result and a file");
  add_image_option(*compare, job);
  add_job_options(*compare, job);
  auto* backends = compare
                       ->add_option("--backends", arguments.backends,
                                    "The default is cuda,cpu, or without a GPU cpu,reference")
                       ->type_name("A,B");
  compare->add_option("--against", arguments.against, "Compare the result with this image")
      ->excludes(backends);
  const auto set_tolerance = [&](const std::string& text) {
    arguments.tolerance = read_number(text);
    if (arguments.tolerance.value_or(-1) >= 0) return;
    throw Error(concat("--tolerance ", cite(text), " is not a number of levels, as in 1 or 0.5"));
  };
  compare
      ->add_option_function<std::string>("--tolerance", set_tolerance,
                                         "Exit with 1 if the largest error is more than this")
      ->type_name("LEVELS");
  compare->add_option("--diff", arguments.diff, "Also write a heat map of the errors");
  compare->add_option("--json", arguments.json, json_help);
  compare->add_flag("--ignore-alpha", arguments.ignore_alpha, "Compare only the colours");
  compare->add_flag("--overwrite", arguments.overwrite, overwrite_help);
  compare->footer(
      "The exit status is 1 past the tolerance. For example:\n"
      "  warplight compare in.png --chain 'blur sigma=2' --against mine.png --tolerance 1");
}

void add_check(CLI::App& app, JobArguments& job, CheckArguments& arguments) {
  CLI::App* check = app.add_subcommand("check", "Check, time and tune a kernel of your own");
  add_image_option(*check, job);
  add_chain_options(*check, job);
  check->add_option("--step", arguments.step, "Its number; the default is the last that runs code")
      ->check(CLI::Range(1, most).description(""));
  check->add_option("--device", arguments.device, "The GPU's number; the default is 0")
      ->check(CLI::Range(0, most).description(""));
  check
      ->add_option(
          "--sweep", arguments.sweeps,
          "Try each entry, each usual block, or values such as block=32x8,64x4 or TILE=8,16; "
          "several sweeps are combined")
      ->type_name("{entry,block} or NAME=VALUES")
      ->allow_extra_args(false);
  check->add_flag("--sanitize", arguments.sanitize, "Also run it under compute-sanitizer");
  check->add_option("--marks", arguments.marks, "Also write its picture with the faults marked");
  check->add_option("--chart", arguments.chart, "Also draw the times, as .png or .pdf");
  check->add_option("--json", arguments.json, json_help);
  check->add_flag("--overwrite", arguments.overwrite, overwrite_help);
  check->footer(
      "The exit status is 1 if it is faulty. For example:\n"
      "  warplight check in.png --chain 'kernel file=mine.cu like=\"blur sigma=2\"' --sweep block");
}

void add_ops(CLI::App& app, OpsArguments& arguments) {
  CLI::App* ops = app.add_subcommand("ops", "List the operations and their parameters");
  ops->add_option("name", arguments.name, "One operation, to show in full");
  ops->add_option("--json", arguments.json, json_help);
  ops->add_flag("--overwrite", arguments.overwrite, overwrite_help);
  ops->add_flag("--markdown", arguments.markdown, "Print the manual's page")
      ->excludes("name", "--json");
}

std::string usage_message(const CLI::App& app, const CLI::ParseError& error,
                          const JobArguments& job) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  const std::string help =
      concat("; see warplight ", &command == &app ? "" : command.get_name() + " ", "--help");
  const std::vector<std::string> extras = app.remaining(true);
  if (extras.empty()) return error.what() + help;
  std::error_code missing;
  if (&command == &app && !job.image.empty() && !std::filesystem::exists(job.image, missing) &&
      job.image.find_first_of(".:") == std::string::npos) {
    std::vector<std::string> names;
    for (const CLI::App* each : app.get_subcommands({})) names.push_back(each->get_name());
    return concat("unknown command ", cite(job.image), "; choose one of ", join(names, ", "));
  }
  if (command.get_name() == "compare" && !extras.front().starts_with('-')) {
    return concat("to compare two files, put --against before ", cite(extras.front()));
  }
  return concat(cite(extras.front()), " was not expected", help);
}

/// Last first, as CLI11 takes them. It would read `[a,b]` as a list, so such a path gets a `./`.
std::vector<std::string> words_for_parser(int argc, char** argv) {
  std::vector<std::string> words(std::reverse_iterator(argv + argc),
                                 std::reverse_iterator(argv + 1));
  for (std::string& word : words) {
    if (word.starts_with('[') && word.ends_with(']')) word.insert(0, "./");
  }
  return words;
}

}  // namespace

std::optional<Request> read_command_line(int argc, char** argv) {
  CLI::App app(
      "Edits images on the GPU, and shows what every edit costs. With no subcommand it opens the "
      "editor.",
      "warplight");
  app.set_version_flag("--version", "Warplight " WARPLIGHT_VERSION);
  const CLI::Option* man = app.add_flag("--man")->group("");
  app.require_subcommand(0, 1);
  Request request;
  JobArguments& job = request.job;
  add_image_option(app, job);
  add_job_options(app, job);
  add_apply(app, job, request.apply);
  add_batch(app, job, request.batch);
  add_compare(app, job, request.compare);
  add_check(app, job, request.check);
  add_profile(app, job, request.profile);
  add_ops(app, request.ops);
  app.add_subcommand("doctor", "Check the GPU, its driver, OpenGL and interop");

  try {
    app.parse(words_for_parser(argc, argv));
  } catch (const CLI::Success& question) {
    app.exit(question);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(usage_message(app, error, job));
  }
  if (*man) {
    write_report("-", manual_page(app));
    return std::nullopt;
  }
  if (!app.get_subcommands().empty()) request.command = app.get_subcommands().front()->get_name();
  return request;
}

}  // namespace warplight
