#include "model/models.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/exit_status.hpp"

namespace furl::model {
namespace {

constexpr double shortest_sample_seconds = 1e-9;
constexpr std::chrono::seconds saving_period{20};

// In proportion to the size.
Prediction from_nearest(const Histories& histories, const Shape& shape) {
  const auto distance = [&](const auto& entry) {
    return std::abs(std::log(entry.first.size() / shape.size()));
  };
  const auto& [other, history] = *std::ranges::min_element(histories, {}, distance);
  return {history.seconds() * shape.size() / other.size(), false, 1 + history.accepted.count};
}

}  // namespace

Models::Models(std::optional<std::string> path) : path_(std::move(path)) {
  if (path_) known_ = read_models(*path_);
}

// Fitting takes longer than a small task, so it waits until the samples have grown by a tenth.
const Models::Fit& Models::fit_for(const Subject& subject, const Histories& histories) {
  Fit& known = fits_[subject];
  if (known.samples > 0 && known.later_samples <= known.samples / 10) return known;
  std::vector<Point> points;
  known = {};
  for (const auto& [shape, history] : histories) {
    points.push_back({shape.size(), history.seconds(), std::max(history.accepted.count, 1.0)});
    known.samples += points.back().count;
  }
  known.curve = fit(points);
  return known;
}

std::optional<Prediction> Models::predict(const Work& work, const std::string& architecture) {
  const std::lock_guard lock(lock_);
  const auto subject = known_.kernels.find({work.kernel, architecture});
  if (subject == known_.kernels.end() || subject->second.empty()) return std::nullopt;
  const Histories& histories = subject->second;
  const auto own = histories.find(work.shape);
  const auto from_own = [&] {
    const History& history = own->second;
    return Prediction{history.seconds(), history.is_calibrated(), 1 + history.accepted.count};
  };
  if (own != histories.end() && own->second.is_calibrated()) return from_own();
  if (const Fit& fitted = fit_for(subject->first, histories); fitted.curve) {
    const double seconds = fitted.curve->at(work.shape.size());
    if (std::isfinite(seconds) && seconds > 0) return Prediction{seconds, true, fitted.samples};
  }
  return own != histories.end() ? from_own() : from_nearest(histories, work.shape);
}

void Models::record(const Work& work, const std::string& architecture, double seconds) {
  const Subject subject{work.kernel, architecture};
  const std::lock_guard lock(lock_);
  history_for(known_.kernels[subject], work.shape).add(std::max(seconds, shortest_sample_seconds));
  ++fits_[subject].later_samples;
  unsaved_.insert(subject);
  has_news_ = true;
}

std::optional<Attachment> Models::attachment_of(const std::string& gpu) {
  const std::lock_guard lock(lock_);
  const auto found = known_.gpus.find(gpu);
  return found != known_.gpus.end() ? std::optional(found->second) : std::nullopt;
}

void Models::record(const std::string& gpu, const Attachment& attachment) {
  const std::lock_guard lock(lock_);
  known_.gpus[gpu] = attachment;
  has_news_ = true;
}

Models::~Models() {
  if (const auto error = save()) core::fail_at_exit(*error);
}

std::optional<std::string> Models::save() {
  std::unique_lock lock(lock_);
  saved_at_ = std::chrono::steady_clock::now();
  if (!path_ || !std::exchange(has_news_, false)) return std::nullopt;
  Knowledge news;
  news.gpus = known_.gpus;
  for (const Subject& subject : std::exchange(unsaved_, {})) {
    Histories& histories = known_.kernels.at(subject);
    news.kernels[subject] = histories;
    for (auto& [shape, history] : histories) {
      history.unsaved = {};
      history.has_restarted = false;
    }
  }
  lock.unlock();
  return add_to_models(*path_, news);
}

std::optional<std::string> Models::save_now_and_then() {
  std::unique_lock lock(lock_);
  if (std::chrono::steady_clock::now() - saved_at_ < saving_period) return std::nullopt;
  lock.unlock();
  return save();
}

}  // namespace furl::model
