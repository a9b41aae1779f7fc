// Predicts a kernel's time at sizes that it has not been run with.
#pragma once

#include <cmath>
#include <optional>
#include <span>

namespace furl::model {

/// The mean of `count` samples.
struct Point {
  double size;
  double seconds;
  double count = 1;
};

/// seconds = a size^b + c.
struct Curve {
  double a;
  double b;
  double c;

  [[nodiscard]] double at(double size) const { return a * std::pow(size, b) + c; }
};

/// Nothing unless there are 10 samples, and their sizes differ by more than a tenth.
std::optional<Curve> fit(std::span<const Point> points);

}  // namespace furl::model
