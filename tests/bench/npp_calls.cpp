#include "bench/npp_calls.h"

#include <iostream>

#include "bench/checks.h"
#include "bench/pipe.h"
#include "core/plan/instruction.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

void write_inputs(const Work& work, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  for (const Image& image : {work.input, work.second}) {
    file.write(reinterpret_cast<const char*>(image.rows().data),
               static_cast<std::streamsize>(image.rows().bytes()));
  }
  if (!file.flush()) throw Error(concat("cannot write ", path));
}

float npp_bilateral_at(const Rows& input, const Bilateral& filter, int x, int y, int channel) {
  const auto sample = [&](int dx, int dy) -> double {
    const Rect at = Rect{x + dx, y + dy, 1, 1}.clamped(input.window);
    return input.at<const std::uint8_t>(at.x, at.y)[channel];
  };
  const auto bell = [](double squared, double sigma) {
    return std::exp(-squared / (2 * sigma * sigma));
  };
  double sum = 0;
  double total = 0;
  for_each_pixel(Rect{0, 0, 1, 1}.grown(filter.radius, filter.radius), [&](int dx, int dy) {
    const double apart = sample(dx, dy) - sample(0, 0);
    const double weight =
        bell(apart * apart, filter.sigma_colour) * bell(dx * dx + dy * dy, filter.sigma_space);
    sum += weight * sample(dx, dy);
    total += weight;
  });
  return static_cast<float>(sum / total);
}

}  // namespace

NppCall fastest_right_call(const std::string& program, const std::string& job, const Work& work,
                           const CheckResult& check_result) {
  const ScratchFolder folder;
  write_inputs(work, folder / "inputs");
  const Image result(work.plan.output());
  const Size size = work.input.shape().size;
  Pipe pipe(concat("exec '", program, "' '", folder / "inputs", "' ", size.width, " ", size.height,
                   " ", job));
  for (std::string line; !(line = pipe.line()).empty();) {
    std::string kind;
    NppCall call;
    std::size_t bytes = 0;
    std::istringstream(line) >> kind >> call.name >> call.timing.median_ms >>
        call.timing.spread_ms >> bytes;
    if (kind == "fatal") throw Error("NPP: " + line);
    if (kind != "timed") {
      std::cerr << "  NPP: " << line << '\n';
      continue;
    }
    if (!check_result) return call;
    if (bytes != result.rows().bytes() || !pipe.fill(result.rows())) {
      throw Error(concat("the result of ", call.name, " has the wrong size"));
    }
    try {
      check_result(result.rows());
      return call;
    } catch (const Error& error) {
      std::cerr << "  NPP: wrong " << call.name << " (" << figure_text(call.timing.median_ms)
                << " ms): " << error.what() << '\n';
    }
  }
  throw Error("none of NPP's calls gave the right result");
}

void check_npp_bilateral(const Rows& result, const Work& work) {
  const auto& filter = std::get<Bilateral>(*filter_of(work.plan.passes.front()));
  const Size size = result.shape.size;
  const Image truth(result.shape);
  for (const int y : {0, size.height / 2, size.height - 1}) {
    const Rect row{0, y, size.width, 1};
    for_each_pixel(row, [&](int x, int /*y*/) {
      const auto at = [&](int channel) {
        return npp_bilateral_at(work.input.rows(), filter, x, y, channel);
      };
      store_pixel(truth.rows(), x, y, {at(0), at(1), at(2)});
    });
    check_rows(result, truth.rows().part(row), rounded);
  }
}

}  // namespace warplight
