#include <malloc.h>
#include <unistd.h>

#include <QApplication>
#include <QMouseEvent>
#include <QSlider>

#include <QTest>
#include <numeric>
#include <set>

#include "bench/tables.h"
#include "bench/timing.h"
#include "core/chain/chain_text.h"
#include "engine/editing/adjustments.h"
#include "engine/files/chain_file.h"
#include "engine/files/presets.h"
#include "kernels/runtime/device.h"
#include "render/display.h"
#include "support/made_raws.h"
#include "support/random_edits.h"
#include "support/scratch_folder.h"

#include "ui/main_window.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// The real window, in a real event loop.
class Editor {
 public:
  Editor() {
    for (const char* variable : {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"}) {
      qputenv(variable, (folder / "").c_str());
    }
    window = std::make_unique<MainWindow>(Processing{});
    QObject::connect(&window->renderer(), &Renderer::frame_ready,
                     [this](const Frame& newest) { frame = newest; });
    window->opener().start(load_image("sample:6000x4000"), "sample:6000x4000",
                           preset_named("photo"));
    window->show();
    run_until([this] { return is_quiet(); });
  }

  [[nodiscard]] bool is_quiet() const {
    return window->renderer().idle() && !window->opener().is_opening() &&
           window->profiler().is_current() && !window->profiler().is_measuring() &&
           !window->comparer().is_working();
  }

  /// Returns the longest that the window's thread went without answering a 1 ms timer.
  static double run_until(
      const std::function<bool()>& done, const std::function<void()>& first = [] {}) {
    QEventLoop loop;
    QTimer beat;
    beat.setTimerType(Qt::PreciseTimer);
    const double start = now_ms();
    double last = start;
    double longest = 0;
    QObject::connect(&beat, &QTimer::timeout, [&] {
      longest = std::max(longest, now_ms() - last);
      last = now_ms();
      if (done() || last - start > 120'000) loop.exit(done() ? 0 : 1);
    });
    first();
    beat.start(1);
    if (loop.exec() != 0) throw Error("the window never settled");
    return longest;
  }

  void check_picture(const Image& expected) const {
    if (!identical(window->canvas().samples_in(expected.shape().bounds()), expected)) {
      throw Error("the picture is not the chain's result");
    }
  }

  ScratchFolder folder;
  Frame frame;
  std::unique_ptr<MainWindow> window;
};

/// `path` gives the place of each move, by its number. The button goes down at that of move 0.
void print_drag(Editor& editor, const std::string& what, int pace_ms, QWidget* widget,
                const std::function<QPoint(int)>& path) {
  constexpr int frames = 300;
  std::set<double> inputs;
  Samples drawn;
  Samples rendering;
  Samples display;
  QTimer mouse;
  mouse.setTimerType(Qt::PreciseTimer);
  QObject::connect(&mouse, &QTimer::timeout, [&] {
    const QPoint place = path(static_cast<int>(inputs.size()) + 1);
    QMouseEvent move(QEvent::MouseMove, place, widget->mapToGlobal(place), Qt::NoButton,
                     Qt::LeftButton, {});
    inputs.insert(now_ms());
    QCoreApplication::sendEvent(widget, &move);
  });
  QObject::connect(&editor.window->canvas(), &Canvas::presented, &mouse,
                   [&](const FrameTime& time) {
                     const double made = editor.frame.edit.made_ms;
                     if (inputs.empty() || made < *inputs.begin()) return;
                     drawn.add(made - *std::prev(inputs.upper_bound(made)) + time.drawn_ms);
                     rendering.add(std::reduce(time.phase_ms.begin(), time.phase_ms.end()));
                     display.add(time.display_ms);
                   });
  QTest::mousePress(widget, Qt::LeftButton, {}, path(0));
  mouse.start(pace_ms);
  Editor::run_until([&] { return drawn.count() >= frames; });
  mouse.stop();
  QTest::mouseRelease(widget, Qt::LeftButton, {}, path(0));
  Editor::run_until([&] { return editor.window->renderer().idle(); });

  const Frame& frame = editor.frame;
  const Plan plan = plan_chain(frame.edit.chain, frame.edit.source.shape());
  editor.check_picture(
      Streamer(processors_for(frame.route.backend)).render_image({frame.edit.source, plan}));
  const auto passes = std::ranges::count_if(plan.passes, [&](const Pass& pass) {
    return std::ranges::count(frame.timeline.spans, pass.name(), &Span::name) > 0;
  });
  const bool is_raw = frame.edit.source.shape().format.is_raw();
  Report::row({what, concat(pace_ms, " ms"), figure_text(drawn.median()),
               Report::at_most(drawn.median(), is_raw ? 4 : 2.5), figure_text(drawn.quantile(0.99)),
               Report::at_most(drawn.quantile(0.99), is_raw ? std::nullopt : std::optional(5.)),
               figure_text(rendering.median()), figure_text(display.median()),
               concat(frame.traffic.uploads), concat(passes, " of ", plan.passes.size())});
}

void print_slider(Editor& editor, const char* name, int pace_ms) {
  const QList<QSlider*> sliders = editor.window->findChildren<QSlider*>();
  QSlider* slider = *std::ranges::find(sliders, QString(name), &QSlider::accessibleName);
  print_drag(editor, name, pace_ms, slider, [slider](int move) {
    return slider->rect().center() + QPoint(10 + std::abs(move % 40 - 20), 0);
  });
}

/// A stop darker under a mask that starts as Enter places it.
void print_drawing(Editor& editor, const std::string& tool,
                   const std::function<QPoint(int)>& path) {
  Document& document = editor.window->document();
  const Chain before = document.chain();
  const QList<QAction*> items = editor.window->findChildren<QAction*>();
  (*std::ranges::find(items, QString::fromStdString(tool), &QAction::text))->trigger();
  QTest::keyClick(&editor.window->canvas(), Qt::Key_Return);
  document.set_chain(
      with_amount(document.chain(), adjustments().front(), document.selected_mask(), -1));
  Editor::run_until([&] { return editor.is_quiet(); });
  print_drag(editor, tool, 33, &editor.window->canvas(), path);
  document.set_chain(before);
}

void print_drags_heading(const Editor& editor, const char* image) {
  Report::heading(
      concat("Dragging under `photo` ", image, "at 6000×4000, ", editor.frame.route.path),
      {"What", "A move every", "Input to drawn, median ms", "Goal", "99th percentile, ms", "Goal",
       "Of it rendering, ms", "Then to the screen, ms", "Uploads", "Passes rerun"},
      2);
}

void print_raw_drags(Editor& editor) {
  editor.folder.write("photo.dng",
                      MadeRaw().file(full_size, light_of(photograph_of(full_size), 1.3F)));
  Document& document = editor.window->document();
  const Image before = document.image();
  const QString source = document.source();
  document.open(load_image(editor.folder / "photo.dng"),
                QString::fromStdString(editor.folder / "photo.dng"), preset_named("photo"));
  Editor::run_until([&] { return editor.is_quiet(); });
  print_drags_heading(editor, "on a Bayer RAW ");
  for (const int pace_ms : {33, 16}) print_slider(editor, "Kelvin", pace_ms);
  print_slider(editor, "Exposure", 33);
  document.open(before, source, preset_named("photo"));
}

void print_drags(Editor& editor) {
  print_drags_heading(editor, "");
  for (const int pace_ms : {33, 8}) print_slider(editor, "Sharpness", pace_ms);
  print_slider(editor, "Vibrance", 33);
  const auto on_canvas = [&](double x, double y) {
    return editor.window->canvas().to_canvas().map(QPointF(x, y)).toPoint();
  };
  print_drawing(editor, "Gradient",
                [&](int move) { return on_canvas(3000, 1600 + 400 * std::sin(move / 9.)); });
  print_drawing(editor, "Brush", [&](int move) {
    return on_canvas(3000 + 2500 * std::sin(move / 19.), 2000 + 1500 * std::cos(move / 13.));
  });
}

void print_stalls(Editor& editor) {
  MainWindow& window = *editor.window;
  Report::heading("The longest that the window's thread is held",
                  {"During", "It takes, ms", "Held, ms", "Goal"}, 1);
  const auto row = [](const std::string& what, const std::function<void()>& start,
                      const std::function<bool()>& done) {
    // What it leaves to be painted is counted too.
    constexpr double aftermath_ms = 150;
    const double began = now_ms();
    std::optional<double> ended;
    const double held = Editor::run_until(
        [&] {
          if (!ended && done()) ended = now_ms();
          return ended && now_ms() > *ended + aftermath_ms;
        },
        start);
    Report::row({what, figure_text(*ended - began), figure_text(held), Report::at_most(held, 50)});
  };
  const auto is_drawn = [&] { return !window.opener().is_opening() && window.renderer().idle(); };
  const QString file = QString::fromStdString(editor.folder / "photo.jpg");
  Editor::run_until([&] { return editor.is_quiet(); });
  row(
      "a profile", [&] { window.profiler().measure(); }, [&] { return editor.is_quiet(); });
  row(
      "a comparison", [&] { window.comparer().compare(); }, [&] { return editor.is_quiet(); });
  row(
      "an export", [&] { window.exporter().export_to(file); }, [&] { return QFile::exists(file); });
  save_chain(window.document().chain(), file.toStdString() + ".chain");
  row(
      "a slow step, `bilateral size=63` on float samples",
      [&] { window.document().set_chain(parse_chain("depth to=float | bilateral size=63")); },
      is_drawn);
  window.document().mark_saved();
  row(
      "an open, with its saved chain", [&] { window.open_file(file); }, is_drawn);
}

/// Each save makes the red of every pixel its own number, so that no version has been seen before.
void print_saves(Editor& editor) {
  constexpr int saves = 7;
  // The last version's check is then still under way, as it is for someone who types.
  constexpr double pause_ms = 500;
  Report::heading("From saving a file of code to the new picture, at 6000×4000",
                  {"Step", "The first, ms", "Median of the rest, ms", "Slowest, ms", "Goal"}, 1);
  MainWindow& window = *editor.window;
  const Chain before = window.document().chain();
  const auto row = [&](const char* operation, const std::string& values, const char* start,
                       const char* end) {
    std::vector<double> times;
    for (int level = 1; level <= saves; ++level) {
      editor.folder.write(operation, concat(start, level, end));
      const double saved_ms = now_ms();
      if (level == 1) {
        window.document().set_chain(
            parse_chain(concat(operation, " file='", editor.folder / operation, "' ", values)));
        window.code().trust_all();
        emit window.code().wanted();
      }
      Editor::run_until(
          [&] { return editor.frame.edit.made_ms > saved_ms && window.renderer().idle(); });
      times.push_back(now_ms() - saved_ms);
      if (load_pixel(window.canvas().samples_in({0, 0, 1, 1}).rows(), 0, 0).r !=
          static_cast<float>(level))
        throw Error("the picture is not the new code's");
      Editor::run_until([until = now_ms() + pause_ms] { return now_ms() > until; });
    }
    const double slowest = *std::max_element(times.begin() + 1, times.end());
    Report::row({Report::code(operation), figure_text(times.front()),
                 figure_text(Figure::of({times.begin() + 1, times.end()}).median),
                 figure_text(slowest), Report::at_most(slowest, 500)});
  };
  row("code", "", "return {", " / 255.F, p.g, p.b};");
  if (editor.frame.route.backend == BackendKind::cuda) {
    row("kernel", "like=copy tolerance=255",
        "__global__ void k(const uchar4* in, uchar4* out, int pixels) {\n"
        "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < pixels) out[i] = "
        "make_uchar4(",
        ", in[i].y, in[i].z, 255);\n}\n");
  }
  window.document().set_chain(before);
}

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

void print_soak(Editor& editor) {
  Report::heading(
      "Seeded random edits, undos and changes of image, at about 900×600, each one rendered",
      {"Edits", "Heap in use, MB", "Heap free, MB", "Resident, MB", "GPU memory in use, MB"}, 0);
  const std::unique_ptr<Backend> gauge = make_backend(editor.frame.route.backend);
  const Renderer& renderer = editor.window->renderer();
  RandomEdits edits(editor.window->document(), {900, 600}, 1);
  const Image resting_image = load_image("sample:640x480");
  for (int edit = 1; edit <= 20'000; ++edit) {
    edits.make_one();
    // Waiting for the display after each would take minutes.
    while (!renderer.idle()) QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
    if (edit % 50 == 0) Editor::run_until([] { return true; });
    if (edit % 2500 != 0) continue;
    edits.make_runnable();
    Editor::run_until([&] { return renderer.idle(); });
    editor.check_picture(edits.applied(editor.frame.route.backend));
    // Memory is read in one and the same state each time.
    const Chain chain = editor.window->document().chain();
    editor.window->document().open(resting_image, "noise", {});
    Editor::run_until([&] { return renderer.idle(); });
    // The last image's textures go with the second frame.
    editor.window->document().set_chain(parse_chain("invert"));
    Editor::run_until([&] { return editor.is_quiet(); });
    Editor::run_until([until = now_ms() + 300] { return now_ms() > until; });
    const std::size_t card = cuda_status().memory_bytes;
    const auto heap = mallinfo2();
    Report::row({concat(edit), concat((heap.uordblks + heap.hblkhd) / megabyte),
                 concat(heap.fordblks / megabyte), concat(resident_bytes() / megabyte),
                 card == 0 ? "" : concat((card - gauge->free_bytes()) / megabyte)});
    editor.window->document().set_chain(chain);
  }
}

}  // namespace

void print_editor_table(Report& report) {
  std::string name = "warplight_bench";
  const Application<QApplication> application(name.data());
  apply_theme();
  Editor editor;
  for (const auto& [part, print] : {std::pair("drags", &print_drags),
                                    {"raw", &print_raw_drags},
                                    {"stalls", &print_stalls},
                                    {"soak", &print_soak},
                                    {"saves", &print_saves}}) {
    if (report.wants(part)) report.attempt(part, std::bind_front(print, std::ref(editor)));
  }
}

}  // namespace warplight
