#include "engine/run/workspace.h"

#include <set>

#include "core/plan/pass_job.h"

namespace warplight {
namespace {

std::size_t first_changed_pass(const Plan& before, const Plan& after) {
  std::size_t pass = 0;
  while (pass < before.passes.size() && pass < after.passes.size() &&
         before.passes[pass].computes_same(after.passes[pass])) {
    ++pass;
  }
  return pass;
}

}  // namespace

Workspace::Workspace(std::unique_ptr<Backend> backend, Keep keep)
    : backend_(std::move(backend)), keep_(keep) {}

void Workspace::forget() {
  resident_.reset();
  checkpoint_.reset();
  operands_.clear();
  last_plan_ = {};
}

void Workspace::set_source(Image source) {
  forget();
  if (keep_ != Keep::nothing && source.shape() != source_.shape()) backend_->trim();
  reserved_bytes_ = 0;
  source_ = std::move(source);
}

void Workspace::set_keep(Keep keep) {
  forget();
  keep_ = keep;
}

void Workspace::release() {
  forget();
  reserved_bytes_ = 0;
  backend_->trim();
}

void Workspace::start(const Plan& plan, const Target& target, const std::stop_token& stop) {
  drop_operands_unused_by(plan);
  try {
    render_region(plan, target, stop);
  } catch (...) {
    // The caller may free the target, so nothing may be left writing it.
    finish();
    throw;
  }
}

Timeline Workspace::render(const Plan& plan, const Target& target, const std::stop_token& stop) {
  start(plan, target, stop);
  return finish();
}

Timeline Workspace::render_ahead(const Plan& plan, const Target& target,
                                 const std::stop_token& stop) {
  start(plan, target, stop);
  return counted(backend_->advance());
}

Image Workspace::render_image(const Plan& plan, const std::stop_token& stop) {
  Image result(plan.output());
  result.metadata = source_.metadata;
  render(plan, Target::host(result.rows()), stop);
  return result;
}

void Workspace::render_region(const Plan& plan, const Target& target, const std::stop_token& stop) {
  const std::vector<Rect> regions = plan.regions_for(target.region());
  const std::size_t last = plan.passes.size() - 1;
  OwnedRows input = source_plane(regions.front());
  std::size_t pass = 0;
  std::size_t edited = 0;
  if (keep_ == Keep::edits) {
    edited = std::min(first_changed_pass(last_plan_, plan), last);
    if (checkpoint_ && checkpoint_->pass > edited) checkpoint_.reset();
    last_plan_ = plan;
    reserve_for(plan, stop);
    if (checkpoint_) {
      pass = checkpoint_->pass;
      input = checkpoint_->owned;
    }
  }
  for (; pass < last; ++pass) {
    input = run_pass(plan.passes[pass], input, regions[pass + 1], stop);
    if (pass + 1 == edited && input.rows.window == input.rows.shape.bounds()) {
      checkpoint_ = {edited, input};
    }
  }
  run_pass(plan.passes[last], input, target, stop);
}

OwnedRows Workspace::source_plane(Rect needed) {
  if (keep_ == Keep::nothing) return backend_->upload(source_, needed);
  if (!resident_) resident_ = backend_->upload(source_, source_.shape().bounds());
  if (keep_ != Keep::packed_source) resident_ = backend_->unpack(*resident_);
  return *resident_;
}

void Workspace::reserve_for(const Plan& plan, const std::stop_token& stop) {
  const auto bytes = [](const Shape& shape) {
    return shape.size.area() * sample_bytes(shape.format.depth) * shape.format.channels();
  };
  Shape largest = plan.input();
  for (const Pass& pass : plan.passes) {
    if (bytes(pass.output()) > bytes(largest)) largest = pass.output();
    // Second images take their memory first, or they would keep what is reserved here.
    for (const Stage& stage : pass.stages) {
      if (stage.operand) operand_plane(*stage.operand, stop);
    }
  }
  if (bytes(largest) <= reserved_bytes_) return;
  checkpoint_.reset();
  reserved_bytes_ = bytes(largest);
  try {
    backend_->reserve(largest);
  } catch (const Error&) {
    // The room is for edits yet to come. This chain may fit without it.
    backend_->trim();
  }
}

OwnedRows Workspace::run_pass(const Pass& pass, const OwnedRows& input, Rect region,
                              const std::stop_token& stop) {
  OwnedRows output = backend_->allocate(pass.output(), region);
  run_pass(pass, input, backend_->target_for(output), stop);
  return output;
}

void Workspace::run_pass(const Pass& pass, const OwnedRows& input, const Target& target,
                         const std::stop_token& stop) {
  std::vector<OwnedRows> owned_images;
  std::vector<Rows> operands;
  for (const Stage& stage : pass.stages) {
    OwnedRows& owned = owned_images.emplace_back();
    if (keep_ == Keep::nothing && stage.reads_second_image()) {
      owned = operand_part(*stage.operand, target.region(), stop);
    } else if (stage.operand) {
      owned = operand_plane(*stage.operand, stop);
    }
    operands.push_back(owned.rows);
  }
  backend_->run({pass, input.rows, std::move(operands), target, stop});
}

OwnedRows Workspace::operand_part(const Operand& operand, Rect region,
                                  const std::stop_token& stop) {
  const Image& image = operand.content->image;
  if (operand.preparation.empty()) return backend_->upload(image, region);
  const Plan plan = plan_stages(operand.preparation, image.shape());
  const std::vector<Rect> regions = plan.regions_for(region);
  OwnedRows owned = backend_->upload(image, regions.front());
  for (std::size_t i = 0; i < plan.passes.size(); ++i) {
    owned = run_pass(plan.passes[i], owned, regions[i + 1], stop);
  }
  return owned;
}

const OwnedRows& Workspace::operand_plane(const Operand& operand, const std::stop_token& stop) {
  if (const auto kept = operands_.find(operand.key); kept != operands_.end()) {
    return kept->second.owned;
  }
  reserved_bytes_ = 0;
  const Image& image = operand.content->image;
  const std::string file_key = operand.file_key();
  if (!operands_.contains(file_key)) {
    operands_[file_key] = {operand.content, backend_->upload(image, image.shape().bounds())};
  }
  OwnedRows owned = operands_[file_key].owned;
  for (const Stage& stage : operand.preparation) {
    const Pass pass = plan_stages({stage}, stage.input).passes.front();
    const OwnedRows output = backend_->allocate(stage.output, stage.output.bounds());
    backend_->run({pass, owned.rows, {Rows{}}, backend_->target_for(output), stop});
    owned = output;
  }
  return (operands_[operand.key] = {operand.content, owned}).owned;
}

void Workspace::drop_operands_unused_by(const Plan& plan) {
  std::set<std::string> used;
  for (const Pass& pass : plan.passes) {
    for (const Stage& stage : pass.stages) {
      if (stage.operand) used.insert({stage.operand->key, stage.operand->file_key()});
    }
  }
  std::erase_if(operands_, [&](const auto& entry) { return !used.contains(entry.first); });
}

Timeline Workspace::finish() { return counted(backend_->finish()); }

Timeline Workspace::counted(Timeline timeline) {
  counters_.uploads += timeline.count(SpanKind::upload);
  counters_.downloads += timeline.count(SpanKind::download);
  counters_.allocations += timeline.count(SpanKind::allocate);
  return timeline;
}

}  // namespace warplight
