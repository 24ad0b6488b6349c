// warplight._core, which the package's Python files wrap. _core.pyi has its types.

#include <pybind11/functional.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>
#include <unistd.h>

#include "core/text.h"
#include "kernels/runtime/borrowing.h"
#include "library/checking.h"
#include "library/errors.h"
#include "library/runtime.h"
#include "python/array.h"

namespace warplight {
namespace {

namespace py = pybind11;
using Word = std::optional<std::string>;

/// As pybind11's own, which aborts the process if Python ends while a daemon thread is in a call.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};
using Unlocked = py::call_guard<WithoutGil>;

/// Freeing a device's memory waits for the device.
struct ChainDeleter {
  void operator()(const wl::Chain* chain) const {
    const WithoutGil unlocked;
    delete chain;
  }
};

template <class Enum>
Enum chosen(const std::string& word, std::initializer_list<std::string_view> words,
            std::string_view what) {
  const auto* found = std::ranges::find(words, lower_case(word));
  if (found == words.end())
    throw py::value_error(concat(cite(word), " is no ", what, "; give ", alternatives(words)));
  return static_cast<Enum>(found - words.begin());
}

wl::Backend backend_named(const std::string& word) {
  return chosen<wl::Backend>(word, {"auto", "cuda", "cpu", "reference"}, "backend");
}

CUstream_st* stream_at(std::uintptr_t handle) {
  return reinterpret_cast<CUstream_st*>(handle);  // NOLINT(*-int-to-ptr)
}

/// One call's arrays and options.
class Inputs {
 public:
  Inputs(const py::handle& image, const py::dict& named, const std::string& backend,
         const std::string& order, const Word& layout)
      : image_(image, layout_named(layout), "the image"),
        options_{backend_named(backend), chosen<wl::Order>(order, {"rgb", "bgr"}, "order")} {
    if (image_.shape().channels == 2 && image_.shape().type >= wl::Type::float16) {
      throw py::value_error(
          "the image has two channels of floats, whose second would weigh the first as alpha; "
          "give each of them as a gray image");
    }
    for (const auto& [key, exported] : named) {
      const auto name = key.cast<std::string>();
      const Array& array =
          named_.try_emplace(name, exported, layout_named(layout), concat('@', name)).first->second;
      if (array.is_batch() && (!image_.is_batch() || array.count() != image_.count())) {
        throw py::value_error(concat("@", name, " is a batch of ", array.count(),
                                     "; give one image, or as many as the input has"));
      }
    }
  }

  [[nodiscard]] wl::Options options(std::ptrdiff_t index, std::uintptr_t stream = 0) const {
    wl::Options options = options_;
    options.stream = stream_at(stream);
    for (const auto& [name, array] : named_) options.images.emplace(name, array.image(index));
    return options;
  }
  /// For `compare` and `profile`.
  [[nodiscard]] wl::ConstView only_image() const {
    if (image_.count() != 1) throw py::value_error("give one image, and not a batch");
    return image_.image(0);
  }

  [[nodiscard]] py::tuple result(const wl::Chain& chain, const Word& layout, const Word& type) {
    const wl::Shape shape =
        wl::publicly([&] { return recipe_of(chain).result_shape(image_.shape(), options(0)); });
    const Layout order = layout_named(layout).value_or(image_.layout());
    return py::make_tuple(image_.lengths_for(shape, order),
                          name_of(type ? type_named(*type) : shape.type));
  }

  [[nodiscard]] std::vector<std::vector<wl::Table>> run(const wl::Chain& chain,
                                                        const py::handle& out, const Word& layout,
                                                        std::uintptr_t stream) {
    const Array output(out, layout_named(layout).value_or(image_.layout()), "out");
    if (output.is_read_only()) throw py::value_error("out is read-only; give one that is not");
    const auto is_spoilt = [&](const auto& named) { return output.would_spoil(named.second); };
    if (output.would_spoil(image_) || std::ranges::any_of(named_, is_spoilt))
      throw py::value_error("out overlaps an input; for a batch, give that very array or another");
    if (output.count() != image_.count())
      throw py::value_error(concat("out holds ", counted(output.count(), "image"),
                                   ", and the input ", image_.count()));
    const WithoutGil unlocked;
    std::vector<std::vector<wl::Table>> tables;
    tables.reserve(image_.count());
    wl::publicly([&] {
      for (std::ptrdiff_t i = 0; i < image_.count(); ++i)
        tables.push_back(chain.runtime().run(recipe_of(chain), image_.image(i), output.image(i),
                                             options(i, stream)));
    });
    return tables;
  }

 private:
  /// The whole call keeps the values that it started with, whatever another thread sets.
  const Recipe& recipe_of(const wl::Chain& chain) {
    if (!recipe_) recipe_ = chain.runtime().recipe();
    return *recipe_;
  }

  std::shared_ptr<const Recipe> recipe_;
  Array image_;
  wl::Options options_;
  std::map<std::string, Array> named_;
};

void add_errors(py::module_& module) {
  // A translator can capture nothing, and the types must outlast every call.
  static const py::handle input =
      py::exception<wl::Error>(module, "Error", PyExc_ValueError).release();
  static const py::handle backend =
      py::exception<wl::Error>(module, "BackendError", PyExc_RuntimeError).release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const wl::Error& error) {
      const std::array types = {input.ptr(), backend.ptr(), PyExc_MemoryError};
      const auto message =
          py::reinterpret_steal<py::object>(PyUnicode_DecodeFSDefault(error.what()));
      PyErr_SetObject(types.at(static_cast<std::size_t>(error.kind())), message.ptr());
    }
  });
}

void add_chains(py::module_& module) {
  py::class_<wl::Table>(module, "Table")
      .def_readonly("step", &wl::Table::step)
      .def_readonly("operation", &wl::Table::operation)
      .def_readonly("name", &wl::Table::name)
      .def_readonly("columns", &wl::Table::columns)
      .def_readonly("channels", &wl::Table::channels)
      .def_property_readonly("cells", [](const wl::Table& table) {
        return py::bytes(reinterpret_cast<const char*>(table.cells.data()),
                         table.cells.size() * sizeof(double));
      });
  py::class_<wl::Chain, std::unique_ptr<wl::Chain, ChainDeleter>>(module, "Chain")
      .def(py::init([](const std::string& text) {
        const WithoutGil unlocked;
        return wl::Chain(text);
      }))
      .def_static("load", &wl::Chain::load, Unlocked())
      .def_static("preset", &wl::Chain::preset)
      .def("text", &wl::Chain::text)
      .def("set", py::overload_cast<std::string_view, std::string_view>(&wl::Chain::set),
           Unlocked());
  py::class_<Inputs>(module, "Inputs")
      .def(py::init<py::handle, py::dict, std::string, std::string, Word>())
      .def("result", &Inputs::result)
      .def("run", &Inputs::run);
}

void add_files(py::module_& module) {
  py::class_<wl::Image>(module, "Image", py::buffer_protocol())
      .def_buffer([](const wl::Image& image) {
        const auto& [data, shape, strides, device] = image.view();
        return py::buffer_info(data, strides.channel,
                               std::string(1, "BHef"[static_cast<int>(shape.type)]), 3,
                               {shape.height, shape.width, shape.channels},
                               {strides.row, strides.pixel, strides.channel});
      });
  module.def("read", py::overload_cast<const std::filesystem::path&>(&wl::read), Unlocked());
  module.def("read_through", [](const std::filesystem::path& path, const wl::Chain& chain,
                                const std::string& word) {
    const wl::Backend backend = backend_named(word);
    const WithoutGil unlocked;
    return wl::read(path, chain, backend);
  });
  module.def(
      "write",
      [](const std::filesystem::path& path, const Inputs& inputs) {
        wl::write(path, inputs.only_image(), inputs.options(0).order);
      },
      Unlocked());
}

void add_checks(py::module_& module) {
  module.def("compare", [](const wl::Chain& chain, const Inputs& inputs, const Inputs* against,
                           const std::string& name, std::optional<double> tolerance) {
    Compared compared;
    {
      const WithoutGil unlocked;
      std::optional<OwnResult> own;
      if (against != nullptr) own = {name, against->only_image()};
      compared = compare_chain(chain, inputs.only_image(), own, tolerance, inputs.options(0));
    }
    return py::make_tuple(compared.json, compared.text, py::bytes(compared.heat_map),
                          compared.share_past_tolerance);
  });
  module.def(
      "profile",
      [](const wl::Chain& chain, const Inputs& inputs, double budget_ms) {
        const Profiled profiled =
            profile_on(chain, inputs.only_image(), budget_ms, inputs.options(0));
        return std::pair(profiled.json, profiled.text);
      },
      Unlocked());
  module.def("time_call", [](const std::function<void()>& call, int device, double budget_ms) {
    const Figure time = time_call(call, device, budget_ms);
    return py::make_tuple(time.median, time.uncertainty, time.count);
  });
}

void add_streams(py::module_& module) {
  module.def("order_streams", [](int device, std::uintptr_t earlier, std::uintptr_t later) {
    const std::shared_ptr<void> context = keep_context();
    wl::publicly([&] { order_streams(device, stream_at(earlier), stream_at(later)); });
  });
  module.def(
      "wait_for_stream",
      [](int device, std::uintptr_t stream) {
        const std::shared_ptr<void> context = keep_context();
        wl::publicly([&] { wait_for_stream(device, stream_at(stream)); });
      },
      Unlocked());
}

}  // namespace
}  // namespace warplight

PYBIND11_MODULE(_core, module) {
  warplight::add_errors(module);
  warplight::add_chains(module);
  warplight::add_files(module);
  warplight::add_checks(module);
  warplight::add_streams(module);
}
