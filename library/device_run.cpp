#include "kernels/runtime/borrowing.h"
#include "library/runs.h"
#include "library/views.h"

namespace warplight {
namespace {

std::optional<Rows> if_suitable(const std::optional<Rows>& rows) {
  return rows && suits_kernels(*rows) ? rows : std::nullopt;
}

/// Kernels read whole vectors, past the end of a ragged row too. So they get the caller's memory
/// only where it has no such rows, and otherwise a copy.
OwnedRows readable(const wl::ConstView& view, const Call& call, Backend& backend) {
  const std::optional<Rows> rows = if_suitable(as_rows(view));
  if (rows && !overlap(view, call.output)) return {*rows, Buffer(Buffer(), rows->data)};
  const Shape shape = shape_of(view.shape, {});
  OwnedRows copy = backend.allocate(shape, shape.bounds());
  // Colour stays packed, as it is after an upload.
  copy.rows.channels = shape.format.channels();
  repack_on_device(into_rows(view, copy.rows), call.options.stream);
  return copy;
}

std::vector<Finding> run_in(Workspace& workspace, const Call& call) {
  Backend& backend = workspace.backend();
  const std::optional<Rows> planes = if_suitable(as_stacked_planes(call.output));
  const auto planned = call.plan(planes.has_value());
  const Shape result = planned->plan.output();
  std::map<Key, OwnedRows> given;
  for (const auto& [name, view] : call.options.images)
    given[given_key(lower_case(name))] = readable(view, call, backend);
  workspace.set_frame(readable(call.input, call, backend), std::move(given));
  const OnExit letting_go([&] { workspace.set_frame({}); });

  const std::optional<Rows> direct = planes ? planes : if_suitable(as_rows(call.output));
  OwnedRows target = direct ? OwnedRows{*direct, {}} : backend.allocate(result, result.bounds());
  target.rows.shape = result;
  workspace.start(planned->plan, backend.target_for(target), {});
  if (!direct) repack_on_device(out_of_rows(target.rows, call.output), call.options.stream);
  return workspace.hand_over().findings;
}

}  // namespace

DeviceRuns::Lane::Lane(int its_device, CUstream_st* stream)
    : device(its_device),
      workspace(std::in_place, make_cuda_backend_on(device, stream),
                Workspace::Keep::packed_source) {}

DeviceRuns::Lane::~Lane() {
  const std::shared_ptr<void> context = keep_context();
  try {
    wait_for_device(device);  // Its stream may be gone by now.
  } catch (const Error&) {    // NOLINT(*-empty-catch): a device that has failed runs nothing.
  }
  workspace.reset();
}

std::vector<Finding> DeviceRuns::run(const Call& call) {
  const int device = call.input.device;
  if (!allows_gpu(choice_of(call.options.backend))) {
    throw Error(concat("an image on ", place_text(device),
                       " runs on the backend cuda; copy it to the host for any other"));
  }
  const std::shared_ptr<void> context = keep_context();
  const std::uint64_t stream = enter_stream(device, call.options.stream);
  check_on_device(call.input.data, device, "the image");
  check_on_device(call.output.data, device, "the output");
  for (const auto& [name, view] : call.options.images)
    check_on_device(view.data, device, concat('@', name));
  return lanes_.use(
      {device, stream}, [&] { return std::make_unique<Lane>(device, call.options.stream); },
      [&](Lane& lane) { return run_in(*lane.workspace, call); });
}

}  // namespace warplight
