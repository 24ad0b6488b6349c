#include "app/batch_display.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#include "app/command.h"

namespace warplight {
namespace {

std::string duration_text(double ms) {
  const auto seconds = static_cast<std::int64_t>(std::ceil(ms / 1000));
  if (seconds < 60) return concat(seconds, " s");
  if (seconds < 3600) return concat(seconds / 60, " min ", seconds % 60, " s");
  return concat(seconds / 3600, " h ", seconds % 3600 / 60, " min");
}

std::string rate_text(const BatchProgress& progress) {
  const auto pixels = static_cast<double>(progress.pixels_written);
  return concat(figure_text(1000 * progress.written / progress.elapsed_ms), " files/s, ",
                figure_text(pixels / 1000 / progress.elapsed_ms), " MP/s");
}

int columns_of(int terminal) {
  winsize size{};
  ioctl(terminal, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

BatchDisplay::BatchDisplay(bool output_is_taken)
    : out_(output_is_taken ? std::cerr : std::cout),
      descriptor_(output_is_taken ? STDERR_FILENO : STDOUT_FILENO),
      terminal_(isatty(descriptor_) != 0) {}

BatchListener BatchDisplay::listener() {
  return {.started =
              [this](BackendKind backend, const std::string& reason) {
                const std::scoped_lock lock(mutex_);
                backend_ = name_of(backend);
                if (reason.empty()) return;
                clear_bar();
                say(concat("running on ", backend_, ", because ", reason));
              },
          .written =
              [this](const BatchFile& file, const BatchProgress& progress) {
                const std::scoped_lock lock(mutex_);
                if (terminal_) return draw_bar(progress);
                out_ << progress.finished() << '/' << progress.total << ' ' << file.output.string()
                     << '\n'
                     << std::flush;
              },
          .notice =
              [this](const std::string& line, const BatchProgress& progress) {
                const std::scoped_lock lock(mutex_);
                clear_bar();
                say(line);
                if (terminal_) draw_bar(progress);
              }};
}

void BatchDisplay::draw_bar(const BatchProgress& progress) {
  std::string words = concat(" ", progress.finished(), "/", progress.total);
  if (progress.written > 0) {
    const double left_ms = progress.elapsed_ms * static_cast<double>(progress.pixels_left) /
                           static_cast<double>(progress.pixels_written);
    words += concat("  ", rate_text(progress), "  ", duration_text(left_ms), " left");
  }
  // A line that wrapped could not be drawn over.
  const int columns = columns_of(descriptor_) - 1;
  const int width = std::clamp(columns - 58, 0, 40);
  const int filled = width * progress.finished() / progress.total;
  const std::string line =
      concat('[', std::string(filled, '#'), std::string(width - filled, '-'), ']', words);
  out_ << '\r' << line.substr(0, columns) << "\033[K" << std::flush;
  bar_shown_ = true;
}

void BatchDisplay::clear_bar() {
  if (std::exchange(bar_shown_, false)) out_ << "\r\033[K" << std::flush;
}

void BatchDisplay::summarise(const BatchProgress& progress) {
  const std::scoped_lock lock(mutex_);
  clear_bar();
  std::string text =
      concat(progress.written, " written, ", progress.skipped, " skipped",
             progress.skipped > 0 ? " (up to date)" : "", ", ",
             progress.left_alone > 0
                 ? concat(progress.left_alone, " left alone (--overwrite replaces them), ")
                 : "",
             progress.failed, " failed, in ", figure_text(progress.elapsed_ms / 1000), " s");
  if (progress.written > 0) {
    const double all =
        progress.decode_ms + progress.wait_ms + progress.compute_ms + progress.encode_ms;
    const auto share = [&](double ms) { return fixed_text(100 * ms / all, 0) + "%"; };
    text += concat(
        ": ", rate_text(progress), "\nThe threads' time: decoding ", share(progress.decode_ms),
        ", waiting for ", backend_, " ", share(progress.wait_ms), ", the chain on ", backend_, " ",
        share(progress.compute_ms), ", encoding and writing ", share(progress.encode_ms));
  }
  if (!(out_ << text << '\n' << std::flush)) throw Error("cannot write the summary");
}

void BatchDisplay::close() {
  const std::scoped_lock lock(mutex_);
  clear_bar();
}

void BatchDisplay::interrupted(bool will_resume) {
  // Never released, so that nothing is printed after this.
  mutex_.lock();
  clear_bar();
  say(will_resume ? "stopped; the same command goes on from here"
                  : "stopped; every file that was written is whole");
}

}  // namespace warplight
