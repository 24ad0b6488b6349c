#include "engine/run/workspace.h"

#include "core/plan/pass_job.h"

namespace warplight {
namespace {

std::size_t padded_bytes(const Shape& shape) {
  return shape.size.area() * sample_bytes(shape.format.depth) * shape.format.padded_channels();
}

Shape largest_image(const Plan& plan) {
  Shape largest = plan.input();
  for (const Pass& pass : plan.passes) {
    if (padded_bytes(pass.output()) > padded_bytes(largest)) largest = pass.output();
  }
  return largest;
}

}  // namespace

Workspace::Workspace(std::unique_ptr<Backend> backend, Keep keep)
    : backend_(std::move(backend)), keep_(keep) {}

void Workspace::forget() {
  sources_.clear();
  results_.clear();
  last_plan_.clear();
}

void Workspace::set_source(Image source) {
  forget();
  if (keep_ != Keep::nothing && source.shape() != source_.shape()) backend_->trim();
  reserved_bytes_ = 0;
  source_ = std::move(source);
  set_frame({});
}

void Workspace::set_resident_source(OwnedRows source) {
  set_source({});
  resident_ = std::move(source);
}

void Workspace::set_frame(OwnedRows frame, std::map<Key, OwnedRows> given) {
  resident_ = std::move(frame);
  given_ = std::move(given);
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
  std::erase_if(sources_, [&](const auto& kept) {
    return std::ranges::none_of(
        plan.sources, [&](const Source& source) { return source.node.key == kept.first; });
  });
  const std::set<Key> to_keep = worth_keeping(plan);
  std::set<Key> was_kept;
  for (const auto& [key, rows] : results_) was_kept.insert(key);
  try {
    if (keep_ == Keep::edits) {
      last_plan_.clear();
      for (const Pass& pass : plan.passes) {
        for (const Stage& stage : pass.stages) last_plan_.insert(stage.result);
      }
      reserve_for(plan);
    }
    run_pieces(plan, target, to_keep, stop);
  } catch (...) {
    // The caller may free the target, so nothing may be left writing it.
    finish();
    // What such passes found is lost with the timeline, so they must run again.
    for (const Pass& pass : plan.passes) {
      if (pass.sees_whole_image() && !was_kept.contains(pass.key())) results_.erase(pass.key());
    }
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

std::set<Key> Workspace::worth_keeping(const Plan& plan) const {
  if (keep_ == Keep::nothing) return {};
  // The next edit is likely to be to the same step as this one, and so to read the same results.
  std::set<Key> read_by_edited;
  std::set<Key> read_as_prepared;
  std::set<Key> keys;
  std::size_t room = most_images_kept * padded_bytes(largest_image(plan));
  for (auto pass = plan.passes.rbegin(); pass != plan.passes.rend(); ++pass) {
    const Key key = pass->key();
    const bool is_edited = key == plan.key() || !last_plan_.contains(key);
    const bool is_wanted = pass->prepares() ? read_as_prepared.contains(key)
                                            : !is_edited && read_by_edited.contains(key);
    // A pass that measures runs again unless its result is kept, even if nothing reads that.
    const bool is_measured = keep_ == Keep::edits && pass->measures() && key != plan.key();
    if ((is_wanted || is_measured) && padded_bytes(pass->output()) <= room) {
      keys.insert(key);
      room -= padded_bytes(pass->output());
    }
    if (pass->prepares()) continue;
    for (const Node& input : pass->inputs) {
      read_as_prepared.insert(input.key);
      if (is_edited) read_by_edited.insert(input.key);
    }
  }
  return keys;
}

void Workspace::run_pieces(const Plan& plan, const Target& target, const std::set<Key>& to_keep,
                           const std::stop_token& stop) {
  const std::vector<Piece> pieces =
      schedule(plan, target.region(), [&](Key key) { return results_.contains(key); });
  // Of what is kept, the rest is freed at once, and this after it is read.
  std::vector<OwnedRows> images(pieces.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].pass == nullptr && pieces[i].source == nullptr)
      images[i] = results_.at(pieces[i].node.key);
  }
  std::erase_if(results_, [&](const auto& kept) { return !to_keep.contains(kept.first); });

  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    if (piece.source != nullptr) images[i] = source_rows(*piece.source, piece.region);
    if (piece.pass == nullptr) continue;
    const bool is_last = i + 1 == pieces.size();
    if (!is_last) images[i] = backend_->allocate(piece.node.shape, piece.region);
    PassJob job{*piece.pass, {}, {}, is_last ? target : backend_->target_for(images[i]), stop};
    for (std::size_t n = 0; n < piece.inputs.size(); ++n) {
      Rows& rows = n == 0 ? job.input : job.others.emplace_back();
      rows = images[piece.inputs[n]].rows;
    }
    backend_->run(job);
    passes_run_.push_back(piece.node.key);
    if (to_keep.contains(piece.node.key) && piece.region == piece.node.shape.bounds())
      results_[piece.node.key] = images[i];
    for (const std::size_t input : piece.inputs) {
      if (pieces[input].last_reader == i) images[input] = {};
    }
  }
}

OwnedRows Workspace::source_rows(const Source& source, Rect needed) {
  if (source.is_given && !given_.empty()) return given_.at(source.node.key);
  const bool is_own = source.image.empty();
  if (is_own && resident_.buffer) return resident_;
  const Image& image = is_own ? source_ : source.image;
  if (keep_ == Keep::nothing && !source.is_table) return backend_->upload(image, needed);
  auto kept = sources_.find(source.node.key);
  if (kept == sources_.end()) {
    kept = sources_.emplace(source.node.key, backend_->upload(image, image.shape().bounds())).first;
    reserved_bytes_ = 0;
  }
  if (is_own && keep_ != Keep::packed_source) kept->second = backend_->unpack(kept->second);
  return kept->second;
}

void Workspace::reserve_for(const Plan& plan) {
  // What stays takes its memory first, or it would take what is reserved here.
  for (const Source& source : plan.sources) source_rows(source, source.node.shape.bounds());
  const Shape largest = largest_image(plan);
  if (padded_bytes(largest) <= reserved_bytes_) return;
  results_.clear();
  reserved_bytes_ = padded_bytes(largest);
  try {
    backend_->reserve(largest, images_in_flight);
  } catch (const OutOfMemory&) {
    // The room is for edits yet to come. This chain may fit without it.
    backend_->trim();
  }
}

Timeline Workspace::finish() { return counted(backend_->finish()); }

Timeline Workspace::counted(Timeline timeline) {
  timeline.passes = std::exchange(passes_run_, {});
  counters_.uploads += timeline.count(SpanKind::upload);
  counters_.downloads += timeline.count(SpanKind::download);
  counters_.allocations += timeline.count(SpanKind::allocate);
  return timeline;
}

}  // namespace warplight
