#include "engine/batch/batch.h"

#include <atomic>
#include <fstream>
#include <future>
#include <set>

#include "core/on_exit.h"
#include "cpu/cpu_backend.h"
#include "engine/batch/batch_record.h"
#include "engine/editing/rearranging.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "engine/files/frame_files.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/reports/csv.h"
#include "engine/reports/measurements.h"
#include "engine/reports/report_files.h"
#include "engine/run/file_run.h"
#include "engine/run/forecast.h"
#include "engine/run/host_memory.h"
#include "engine/run/streamer_pool.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

/// A file whose header has been read.
struct Item {
  const BatchFile* file;
  std::int64_t pixels = 0;
  std::size_t host_bytes = 0;
  /// It failed among others, in a way that they may have caused.
  bool alone = false;
  bool finished = false;
};

/// The source, the images between passes, and the result with its encoded form.
std::size_t host_bytes(const Plan& plan) {
  return Image::bytes_of(plan.input()) + bytes_between_passes(plan) +
         2 * Image::bytes_of(plan.output());
}

/// The memory in which one thread keeps its source and its result, from file to file.
class Room {
 public:
  /// The images that it gave before must have gone.
  std::array<Image, 2> images_for(const Plan& plan) {
    constexpr std::size_t page = 4096;
    const std::size_t source_bytes = round_up(Image::bytes_of(plan.input()), page);
    const std::size_t bytes = source_bytes + round_up(Image::bytes_of(plan.output()), page);
    if (bytes > bytes_) grow(bytes);
    return {Image(plan.input(), memory_),
            Image(plan.output(), Buffer(memory_, memory_.get() + source_bytes))};
  }

  /// For once the GPU has started, so that the first file is decoded meanwhile.
  void pin_for(Backend& backend) {
    if (pinned_) return;
    backend.enter(1);
    pinned_ = pin_in_place(memory_.get(), bytes_);
  }

 private:
  void grow(std::size_t bytes) try {
    pinned_.reset();
    memory_.reset();
    bytes_ = 0;
    memory_ = allocate_host_memory(bytes);
    bytes_ = bytes;
  } catch (const Error& error) {
    throw OutOfMemory(error.what());
  }

  Buffer memory_;
  std::size_t bytes_ = 0;
  std::optional<std::shared_ptr<void>> pinned_;  ///< Null inside if it was refused.
};

/// What one image is given.
struct Recipe {
  Chain chain;
  std::string digest;
};

class Batch {
 public:
  Batch(const std::vector<BatchFile>& files, const Chain& chain, const BatchOptions& options,
        const BatchListener& listener, std::stop_token stop)
      : files_(files),
        common_{chain, recipe_of(chain, options.save)},
        options_(options),
        listener_(listener),
        stop_(std::move(stop)),
        record_(files) {}

  BatchProgress run();

 private:
  /// Shares the items out among up to `threads`, each of which runs `work(item, its own room)`.
  template <class Work>
  void each(const std::vector<Item*>& items, std::size_t threads, Work work);
  void read_header(Item& item);
  void run_wave(const std::vector<Item*>& items, std::size_t threads);
  void start_processors(StreamerPool& streamers, std::size_t threads);
  void process(Item& item, StreamerPool& streamers, Room& room, bool pinned);
  [[nodiscard]] bool has_saved_chain(const Item& item) const;
  [[nodiscard]] bool is_being_edited(const Item& item) const;
  [[nodiscard]] Recipe recipe_for(const Item& item) const;
  /// The chain as it runs on one file, and its plan.
  [[nodiscard]] std::pair<Chain, Plan> plan_for(
      const Item& item, const Recipe& recipe, Shape shape,
      const std::shared_ptr<const Metadata>& metadata) const;
  [[nodiscard]] bool is_current(const Item& item, const Recipe& recipe) const;
  void check_table() const;
  void write_table();
  void give_up(Item& item, const std::string& why, int BatchProgress::*count);
  void say(const std::vector<std::string>& lines, const std::string& prefix = {});

  const std::vector<BatchFile>& files_;
  const Recipe common_;
  const BatchOptions& options_;
  const BatchListener& listener_;
  std::stop_token stop_;
  const BatchRecord record_;
  const std::shared_ptr<CodeLoader> saved_code_ = std::make_shared<CodeLoader>();
  const double start_ms_ = now_ms();
  Threads threads_;
  /// It turns to `cpu` if a GPU that `auto` chose does not start.
  std::atomic<BackendKind> backend_ = BackendKind::cpu;
  std::vector<Processor> processors_;  ///< Empty until they have started.

  std::mutex mutex_;  ///< Guards what follows, and the listener.
  BatchProgress progress_;
  std::set<std::string> said_once_;
  Forecast forecast_;
  bool has_table_ = false;
  std::vector<Measured> measured_{files_.size()};  ///< In the order of the files.
};

template <class Work>
void Batch::each(const std::vector<Item*>& items, std::size_t threads, Work work) {
  threads = std::min(threads, items.size());
  std::atomic<std::size_t> next = 0;
  const auto failed = [&](Item& item, const std::string& why, bool others_may_be_to_blame) {
    item.alone = others_may_be_to_blame && threads > 1;
    if (!item.alone) give_up(item, why, &BatchProgress::failed);
  };
  threads_.run(threads, [&](std::size_t /*thread*/) {
    Room room;
    // However this thread ends, nothing is left for the others to start.
    const OnExit ending([&] { next = items.size(); });
    for (std::size_t i = next++; i < items.size(); i = next++) {
      throw_if_stopped(stop_);
      try {
        work(*items[i], room);
      } catch (const OutOfMemory& error) {
        failed(*items[i], concat(items[i]->file->input.string(), ": ", error.what()), true);
      } catch (const LeftAlone& error) {
        give_up(*items[i], error.what(), &BatchProgress::left_alone);
      } catch (const CodecError& error) {
        failed(*items[i], error.what(), true);
      } catch (const Error& error) {
        if (error.blame() == Blame::backend) throw;
        failed(*items[i], error.what(), false);
      }
    }
  });
}

void Batch::give_up(Item& item, const std::string& why, int BatchProgress::*count) {
  item.finished = true;
  const std::scoped_lock lock(mutex_);
  ++(progress_.*count);
  progress_.pixels_left -= item.pixels;
  say({why});
}

bool Batch::has_saved_chain(const Item& item) const {
  std::error_code missing;
  return options_.saved && (is_being_edited(item) ||
                            std::filesystem::exists(chain_beside(item.file->input), missing));
}

bool Batch::is_being_edited(const Item& item) const {
  return options_.being_edited && is_same_place(options_.being_edited->first, item.file->input);
}

Recipe Batch::recipe_for(const Item& item) const try {
  if (!has_saved_chain(item)) return common_;
  const Chain own = is_being_edited(item) ? options_.being_edited->second
                                          : load_chain(chain_beside(item.file->input));
  const Chain chain =
      followed_by(StepFiles(options_.saved_trust, saved_code_).load(own), common_.chain);
  return {chain, recipe_of(chain, options_.save)};
} catch (const Error& error) {
  throw Error(concat(item.file->input.string(), ": ", error.what()));
}

bool Batch::is_current(const Item& item, const Recipe& recipe) const {
  return !options_.overwrite && record_.is_current(*item.file, recipe.digest, options_.backend);
}

void Batch::say(const std::vector<std::string>& lines, const std::string& prefix) {
  progress_.elapsed_ms = now_ms() - start_ms_;
  for (const std::string& line : lines) {
    const bool is_of_whole_batch = line == private_notice || line == stand_in_notice;
    if (!is_of_whole_batch) listener_.notice(prefix + line, progress_);
    if (is_of_whole_batch && said_once_.insert(line).second) listener_.notice(line, progress_);
  }
}

std::pair<Chain, Plan> Batch::plan_for(const Item& item, const Recipe& recipe, Shape shape,
                                       const std::shared_ptr<const Metadata>& metadata) const try {
  const Chain chain = fitted_to(recipe.chain, shape.format, metadata);
  const Plan plan = plan_for_file(plan_chain(chain, shape, options_.fusion), item.file->output,
                                  options_.save, options_.fusion);
  check_fits_in_memory(plan, options_.backend);
  return {chain, plan};
} catch (const Error& error) {
  throw Error(concat(item.file->input.string(), ": ", error.what()));
}

void Batch::read_header(Item& item) {
  const Recipe recipe = recipe_for(item);
  if (is_current(item, recipe) && !measures(recipe.chain)) {
    item.finished = true;
    const std::scoped_lock lock(mutex_);
    ++progress_.skipped;
    return;
  }
  const ImageReader reader(item.file->input);
  try {
    check_output_path(item.file->output);
  } catch (const Error& error) {
    throw Error(
        concat(item.file->input.string(), ": ", error.what(), "; choose a format (--format)"));
  }
  const Plan plan = plan_for(item, recipe, reader.shape(), reader.header()).second;
  item = {item.file, plan.input().size.area(), host_bytes(plan)};
  const bool decodes = reader.suits_codec();
  const bool encodes = suits_codec(plan.output(), item.file->output, options_.save);
  const std::scoped_lock lock(mutex_);
  progress_.pixels_left += item.pixels;
  forecast_.add(plan, decodes, encodes);
  has_table_ |= measures(recipe.chain) && !options_.table.empty();
}

void Batch::process(Item& item, StreamerPool& streamers, Room& room, bool pinned) {
  const double start = now_ms();
  const std::string input = digest_of_file(item.file->input);
  ImageReader reader(item.file->input);
  const Recipe recipe = recipe_for(item);
  const auto [chain, plan] = plan_for(item, recipe, reader.shape(), reader.metadata(stop_));
  const std::array<Image, 2> images = room.images_for(plan);
  BackendKind backend{};
  FileJob job{.plan = plan,
              .reader = &reader,
              .source = images[0],
              .result = images[1],
              .output = item.file->output,
              .save = in_order_of(item.file->input, chain, options_.save),
              .strips = options_.strips,
              .expects_codec = backend_ != BackendKind::cpu,
              .alone = false};
  job.save.stop = stop_;
  job.save.before_replacing = [&](const std::filesystem::path& written) {
    // The output may have been edited since the batch began.
    static_cast<void>(is_current(item, recipe));
    if (!written.empty()) record_.add(*item.file, input, recipe.digest, backend, written);
  };
  job.before_streaming = [&](Streamer& streamer) {
    if (pinned && backend == BackendKind::cuda) room.pin_for(streamer.backend());
  };
  const double opened = now_ms();
  const FileRun run = run_file(job, [&](const auto& work) {
    streamers.use([&](Streamer& streamer) {
      backend = streamer.backend().kind();
      work(streamer);
    });
  });

  item.finished = true;
  const std::scoped_lock lock(mutex_);
  progress_.decode_ms += opened - start + run.decode_ms;
  progress_.wait_ms += run.wait_ms;
  progress_.compute_ms += run.compute_ms;
  progress_.encode_ms += run.encode_ms;
  progress_.pixels_written += item.pixels;
  progress_.pixels_left -= item.pixels;
  ++progress_.written;
  measured_[item.file - files_.data()] = {item.file->input, {}, tables_of(chain, run.findings)};
  say(streamers.take_notices());
  if (has_stand_in(plan, backend)) say({std::string(stand_in_notice)});
  say(run.reading_notices);
  say(lens_notices(chain), item.file->input.string() + ": ");
  if (options_.saved && !has_saved_chain(item))
    say({item.file->input.string() + " has no saved chain"});
  say(run.writing_notices, item.file->output.string() + ": ");
  listener_.written(*item.file, progress_);
}

void Batch::start_processors(StreamerPool& streamers, std::size_t threads) try {
  if (!processors_.empty()) return streamers.open(processors_, threads);
  const BackendChoice choice = backend_ == BackendKind::cpu ? BackendKind::cpu : options_.backend;
  const auto [kind, fallback_reason] = open_chosen(choice, [&](BackendKind tried) {
    streamers.open(options_.processors(backend_ = tried), threads);
    return tried;
  });
  const std::string reason =
      options_.backend || !fallback_reason.empty() ? fallback_reason : forecast_.reason();
  const std::scoped_lock lock(mutex_);
  listener_.started(kind, reason);
} catch (const std::exception& error) {
  streamers.close(Error(error.what(), Blame::backend));
  throw;
}

void Batch::run_wave(const std::vector<Item*>& items, std::size_t threads) {
  // Pinning a buffer takes about as long as staging it this many times, when all threads do it.
  constexpr std::size_t uses_that_pay = 4;
  threads = std::min(threads, items.size());
  const std::shared_ptr<void> codec_limit =
      limit_codec_threads(std::max(cpu_threads() / static_cast<int>(threads), 1));
  StreamerPool streamers;
  // The first files are decoded while the GPU starts.
  const std::shared_future<void> started =
      std::async(std::launch::async, [&] { start_processors(streamers, threads); });
  const bool pinned = options_.pinned.value_or(items.size() >= uses_that_pay * threads);
  each(items, threads, [&](Item& item, Room& room) { process(item, streamers, room, pinned); });
  started.get();
  processors_ = streamers.working();
}

void Batch::check_table() const {
  std::vector<std::string> others = paths_in(common_.chain);
  for (const BatchFile& file : files_) others.insert(others.end(), {file.input, file.output});
  check_reports({{options_.table, ReportKind::measurements}}, others, options_.overwrite);
  if (options_.overwrite || std::filesystem::path(options_.table).filename() != usual_table_name)
    return;
  std::set<std::string, std::less<>> images;
  for (const BatchFile& file : files_) images.insert(csv_cell(file.input.string()));
  std::ifstream table(options_.table);
  std::string row;
  for (std::getline(table, row); std::getline(table, row);) {
    if (images.contains(row.substr(0, row.rfind('"') + 1))) continue;
    throw Error(concat(options_.table,
                       " has rows of other images, which would be lost; give --csv another name, "
                       "or --overwrite"));
  }
}

void Batch::write_table() {
  GrowingFile file(options_.table);
  file.write(measurements_csv(measured_));
  file.commit();
  if (options_.table != "-") say({"the measurements are in " + options_.table});
}

BatchProgress Batch::run() {
  std::vector<Item> items;
  items.reserve(files_.size());
  for (const BatchFile& file : files_) items.push_back({&file});
  progress_.total = static_cast<int>(files_.size());
  const auto waiting = [&](auto suits) {
    std::vector<Item*> chosen;
    for (Item& item : items) {
      if (!item.finished && suits(item)) chosen.push_back(&item);
    }
    return chosen;
  };
  const std::size_t most_threads = options_.threads > 0 ? options_.threads : cpu_threads();
  const auto read = [&](Item& item, Room& /*room*/) { read_header(item); };
  each(waiting([](const Item& /*item*/) { return true; }), most_threads, read);
  each(waiting([](const Item& item) { return item.alone; }), 1, read);
  if (has_table_) check_table();
  backend_ = options_.backend.value_or(forecast_.sooner());

  // The largest go first, so that rooms need not grow and no thread is left alone with one at the
  // end.
  std::ranges::sort(items, [](const Item& a, const Item& b) {
    return std::pair(b.host_bytes, a.file) < std::pair(a.host_bytes, b.file);
  });
  // Larger files wait for a wave of fewer threads, which have more memory each.
  const std::size_t room =
      options_.host_memory > 0 ? options_.host_memory : host_memory_limit() / 2;
  for (std::size_t threads = most_threads; threads > 0; threads /= 2) {
    const auto wave = waiting([&](const Item& item) {
      return threads == 1 || (!item.alone && item.host_bytes <= room / threads);
    });
    if (!wave.empty()) run_wave(wave, threads);
  }
  if (has_table_ && progress_.written > 0) write_table();
  progress_.elapsed_ms = now_ms() - start_ms_;
  return progress_;
}

}  // namespace

void prepare_outputs(const std::vector<BatchFile>& files, const Chain& chain,
                     const BatchOptions& options, const std::filesystem::path& folder,
                     std::vector<std::string> others) {
  const auto add = [&](const std::vector<std::string>& paths) {
    others.insert(others.end(), paths.begin(), paths.end());
  };
  add(paths_in(chain));
  if (options.saved) add(saved_chains_inputs(files));
  if (options.saved && options.being_edited) add(paths_in(options.being_edited->second));
  check_outputs(files, others);
  make_folder(folder);
}

BatchProgress run_batch(const std::vector<BatchFile>& files, const Chain& chain,
                        const BatchOptions& options, const BatchListener& listener,
                        const std::stop_token& stop) {
  return Batch(files, chain, options, listener, stop).run();
}

}  // namespace warplight
