// A context's performance models: they predict, learn, and are kept between runs.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "model/knowledge.hpp"
#include "model/regression.hpp"

namespace furl::model {

struct Prediction {
  double seconds = 0;
  bool is_calibrated = false;
  double samples = 0;  ///< That it rests on.
};

/// Any thread may call it.
class Models {
 public:
  /// Without a path nothing is kept.
  explicit Models(std::optional<std::string> path);
  ~Models();

  /// From this shape's history if that is calibrated, else by regression, else from whatever
  /// samples there are. Nothing if the kernel has never run on that architecture.
  std::optional<Prediction> predict(const Work& work, const std::string& architecture);
  void record(const Work& work, const std::string& architecture, double seconds);

  std::optional<Attachment> attachment_of(const std::string& gpu);
  void record(const std::string& gpu, const Attachment& attachment);

  /// Returns the error if the disk is full.
  std::optional<std::string> save();
  /// So that a long run that is killed does not lose all it has learnt.
  [[nodiscard]] std::optional<std::string> save_now_and_then();

 private:
  struct Fit {
    std::optional<Curve> curve;
    double samples = 0;
    double later_samples = 0;
  };

  const Fit& fit_for(const Subject& subject, const Histories& histories);

  const std::optional<std::string> path_;
  std::mutex lock_;
  Knowledge known_;
  std::map<Subject, Fit> fits_;
  std::set<Subject> unsaved_;
  bool has_news_ = false;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
};

}  // namespace furl::model
