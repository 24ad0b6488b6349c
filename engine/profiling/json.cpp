#include "engine/reports/json.h"

#include "core/error.h"
#include "core/text.h"
#include "engine/files/file_bytes.h"
#include "engine/profiling/reports.h"

// Each type lists its keys once, in a `fields` that serves both a Writer and a Reader.
namespace warplight {
namespace {

/// An enumeration, with the names of its values.
template <class Enum, class Names>
struct Named {
  Enum& value;
  const Names& names;
};
template <class Enum, class Names>
Named(Enum&, const Names&) -> Named<Enum, Names>;

/// A figure's keys lie among its owner's: `wall_ms` and `wall_p95_ms`, or with no prefix
/// `median_ms` and `p95_ms`.
void figure_fields(auto& io, const std::string& name, Figure& figure) {
  const std::string prefix = name.empty() ? "" : name + "_";
  io.needed(name.empty() ? "median_ms" : name + "_ms", figure.median);
  io(prefix + "samples", figure.count);
  io(prefix + "mean_ms", figure.mean);
  io(prefix + "variance_ms2", figure.variance);
  io(prefix + "uncertainty_ms", figure.uncertainty);
  io(prefix + "min_ms", figure.minimum);
  io(prefix + "p95_ms", figure.p95);
  io(prefix + "spread_ms", figure.spread);
}

void figure_fields(auto& io, const std::string& name, std::optional<Figure>& figure) {
  if (io.has(name + "_ms", figure)) figure_fields(io, name, *figure);
}

void fields(auto& io, Figure& figure) { figure_fields(io, "", figure); }

void fields(auto& io, Machine& machine) {
  io("gpu", machine.gpu);
  io("driver", machine.driver);
  io("cpu", machine.cpu);
  io("threads", machine.threads);
  io("build", machine.build);
}

void fields(auto& io, Shape& shape) {
  io("width", shape.size.width);
  io("height", shape.size.height);
  std::string format = to_text(shape.format);
  io("format", format);
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    for (const int kind : {0, 1, 2, 3}) {
      const Format known{depth, kind / 2 == 1, kind % 2 == 1};
      if (to_text(known) == format) shape.format = known;
    }
  }
  const Format raw = Format{Depth::u16, false}.referred_to(Referred::sensor);
  if (format == to_text(raw) && !shape.format.is_raw()) shape.format = raw;
}

void fields(auto& io, Phase& phase) {
  io.named("kind", Named{phase.kind, span_kind_names});
  io("name", phase.name);
  fields(io, phase.time);
  io("bytes", phase.bytes);
}

void fields(auto& io, Run& run) {
  io.named("backend", Named{run.backend, backend_names});
  io("startup_ms", run.startup_ms);
  io("first_run_ms", run.first_run_ms);
  io("first_run_extra_ms", run.first_run_extra_ms);
  io("loading_ms", run.loading_ms);
  io("streams_ms", run.streams_ms);
  figure_fields(io, "wall", run.wall);
  figure_fields(io, "phased", run.phased);
  figure_fields(io, "pinned", run.pinned);
  figure_fields(io, "resident", run.resident);
  figure_fields(io, "presented", run.presented);
  figure_fields(io, "jpeg", run.jpeg);
  io("strips", run.strips);
  io("phase_strips", run.phase_strips);
  io("phases", run.phases);
  io("first_phases", run.first_phases);
  io("resident_phases", run.resident_phases);
  io("presented_phases", run.presented_phases);
  io("jpeg_phases", run.jpeg_phases);
}

void fields(auto& io, ProfiledImage& image) {
  io("name", image.name);
  io("shape", image.shape);
  io("decode_ms", image.decode_ms);
  io("wall", image.wall);
}

void fields(auto& io, PassFigures& pass) {
  io("name", pass.name);
  io("steps", pass.steps);
  io("alone", pass.alone);
  io("bytes", pass.bytes);
  io("operations_per_access", pass.arithmetic);
  figure_fields(io, "gpu", pass.gpu);
  figure_fields(io, "cpu", pass.cpu);
  if (!pass.gpu && !pass.cpu) throw Error("a pass has no time");
}

void fields(auto& io, Floors& floors) {
  io.needed("copy_bytes", floors.copy_bytes);
  figure_fields(io, "copy", floors.copy);
  figure_fields(io, "launch", floors.launch);
}

void fields(auto& io, Span& span) {
  io.named("kind", Named{span.kind, span_kind_names});
  io("name", span.name);
  io("bytes", span.bytes);
  io("lane", span.track);
  io("strip", span.strip);
  io.needed("start_ms", span.start_ms);
  io.needed("end_ms", span.end_ms);
}

void fields(auto& io, Trace& trace) {
  io("name", trace.name);
  io("total_ms", trace.total_ms);
  io("spans", trace.spans);
}

void fields(auto& io, SweepPoint& point) {
  io.needed("x", point.x);
  fields(io, point.time);
}

void fields(auto& io, Series& series) {
  io("name", series.name);
  io("points", series.points);
}

void fields(auto& io, Sweep& sweep) {
  io("over", sweep.over);
  io("label", sweep.label);
  io("break_even", sweep.break_even);
  io("summary", sweep.summary);
  io("series", sweep.series);
}

void fields(auto& io, Transfer& transfer) {
  io("group", transfer.group);
  io("method", transfer.method);
  io("bytes", transfer.bytes);
  fields(io, transfer.time);
}

void fields(auto& io, FrameRate& rate) {
  io.named("backend", Named{rate.backend, backend_names});
  figure_fields(io, "interval", rate.interval);
  figure_fields(io, "latency", rate.latency);
  figure_fields(io, "lone_latency", rate.lone_latency);
  double per_second = rate.per_second();
  io("frames_per_second", per_second);
}

void fields(auto& io, Profile& profile) {
  io.needed("machine", profile.machine);
  ProfiledImage first = profile.images.empty() ? ProfiledImage{} : profile.images.front();
  io("image", first.name);
  io("decode_ms", first.decode_ms);
  io("input", profile.input);
  io("output", profile.output);
  io.needed("chain", profile.chain);
  io("fused", profile.fused);
  io("verdict", profile.verdict);
  io("warnings", profile.warnings);
  io("notes", profile.notes);
  io.needed("runs", profile.runs);
  io("images", profile.images);
  io("passes", profile.steps.passes);
  io("floors", profile.steps.floors);
  io("sweep", profile.sweep);
  io("transfers", profile.transfers);
  io("frames", profile.frames);
  io("traces", profile.traces);
  first.shape = to_text(profile.input);
  if (profile.images.empty()) profile.images.push_back(first);
}

template <class Value>
concept Plain = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;

struct Writer {
  template <class Value>
  static Json encoded(Value& value) {
    if constexpr (Plain<Value>) {
      return value;
    } else if constexpr (requires { value.has_value(); }) {
      return value ? encoded(*value) : Json();
    } else if constexpr (requires { value.begin(); }) {
      Json list = Json::array();
      for (auto& element : value) list.push_back(encoded(element));
      return list;
    } else {
      Writer writer;
      fields(writer, value);
      return std::move(writer.json);
    }
  }

  void operator()(const std::string& key, auto& value) { json[key] = encoded(value); }
  void needed(const std::string& key, auto& value) { (*this)(key, value); }
  void named(const std::string& key, const auto& named) {
    json[key] = named.names.at(static_cast<std::size_t>(named.value));
  }
  static bool has(const std::string& /*key*/, const std::optional<Figure>& figure) {
    return figure.has_value();
  }

  Json json = Json::object();
};

/// A key that is missing or null leaves its field as it is, so that older files open.
struct Reader {
  template <class Value>
  static void decode(const Json& json, Value& value) {
    if constexpr (std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>) {
      const double most = std::min(1e15, static_cast<double>(std::numeric_limits<Value>::max()));
      if (!json.is_number() || std::abs(json.get<double>()) >= most ||
          (std::is_integral_v<Value> && json.get<double>() < 0)) {
        throw Error("it is not a number in range");
      }
      value = json.get<Value>();
    } else if constexpr (Plain<Value>) {
      value = json.get<Value>();
    } else if constexpr (requires { value.has_value(); }) {
      decode(json, value.emplace());
    } else if constexpr (requires { value.begin(); }) {
      for (const Json& element : json.get_ref<const Json::array_t&>())
        decode(element, value.emplace_back());
    } else {
      Reader reader{json};
      fields(reader, value);
    }
  }

  [[nodiscard]] bool has(const std::string& key) const {
    return json.contains(key) && !json[key].is_null();
  }
  void operator()(const std::string& key, auto& value) const try {
    if (has(key)) decode(json[key], value);
  } catch (const Error& error) {
    throw Error(concat(key, ": ", error.what()));
  } catch (const Json::exception&) {
    throw Error(key + ": it has the wrong type");
  }
  void needed(const std::string& key, auto& value) const {
    if (!has(key)) throw Error(key + " is missing");
    (*this)(key, value);
  }
  void named(const std::string& key, const auto& named) const {
    std::string name;
    needed(key, name);
    const auto found = std::ranges::find(named.names, name);
    if (found == named.names.end()) throw Error(concat(key, " ", cite(name), " is unknown"));
    named.value =
        static_cast<std::remove_reference_t<decltype(named.value)>>(found - named.names.begin());
  }
  bool has(const std::string& key, std::optional<Figure>& figure) const {
    if (has(key)) figure.emplace();
    return has(key);
  }

  const Json& json;
};

}  // namespace

std::string profile_json(const Profile& profile) {
  Profile copy = profile;
  Json json = {{"version", profile_format_version}};
  json.update(Writer::encoded(copy));
  for (const char* key : {"gpu", "driver"}) {
    if (json["machine"][key].get<std::string>().empty()) json["machine"][key] = nullptr;
  }
  // These follow from the figures, and are written only for the reader's sake.
  const Steps& steps = profile.steps;
  for (std::size_t i = 0; i < steps.passes.size(); ++i) {
    Json& pass = json["passes"][i];
    if (const auto bound = steps.bound_of(steps.passes[i])) {
      pass["bound"] = bound_names.at(static_cast<std::size_t>(*bound));
    }
    if (const auto saved = steps.saved_by_fusion(i)) pass["saved_by_fusion_ms"] = *saved;
  }
  return json_text(json);
}

Profile parse_profile(std::string_view json, const std::string& name) try {
  constexpr int deepest = 16;
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > deepest) throw Error("it is nested too deeply");
    return true;
  };
  const Json root = Json::parse(plain_text(json, "it"), shallow, false);
  if (root.is_discarded()) throw Error("it is not JSON, or is cut short");
  int version = 0;
  Reader{root}.needed("version", version);
  if (version != profile_format_version) {
    throw Error(concat("its format is version ", version, ", and this Warplight reads version ",
                       profile_format_version));
  }
  Profile profile;
  Reader::decode(root, profile);
  if (profile.runs.empty()) throw Error("it has no runs");
  return profile;
} catch (const Error& error) {
  throw Error(concat("cannot read ", name, " as a profile: ", error.what()));
}

bool is_profile_path(const std::string& path) { return lower_case(path).ends_with(".json"); }

Profile load_profile(const std::string& path) {
  constexpr std::size_t most_bytes = 256'000'000;
  return parse_profile(read_file(path, most_bytes), path);
}

}  // namespace warplight
