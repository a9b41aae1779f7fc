#include "model/regression.hpp"

#include <algorithm>
#include <vector>

namespace furl::model {
namespace {

struct Line {
  Curve curve;
  double correlation;
};

// Least squares of ln(seconds - c) on ln(size), over the points above c.
Line fit_above(std::span<const Point> points, double c) {
  double n = 0, sx = 0, sy = 0, sxx = 0, syy = 0, sxy = 0;  // NOLINT(*-isolate-declaration)
  for (const Point& point : points) {
    if (point.seconds <= c) continue;
    const double x = std::log(point.size);
    const double y = std::log(point.seconds - c);
    n += point.count;
    sx += point.count * x;
    sy += point.count * y;
    sxx += point.count * x * x;
    syy += point.count * y * y;
    sxy += point.count * x * y;
  }
  const double covariance = n * sxy - sx * sy;
  const double spread = n * sxx - sx * sx;
  const double b = covariance / spread;
  return {{std::exp((sy - b * sx) / n), b, c},
          covariance / std::sqrt(spread * (n * syy - sy * sy))};
}

// A fixed cost above the least time would leave points out, and two that remain always fit.
double best_fixed_cost(std::span<const Point> points) {
  double low = 0;
  double high = std::ranges::min(points, {}, &Point::seconds).seconds;
  for (int step = 0; step < 40; ++step) {
    const double third = (high - low) / 3;
    if (fit_above(points, low + third).correlation < fit_above(points, high - third).correlation) {
      low += third;
    } else {
      high -= third;
    }
  }
  return low;
}

}  // namespace

std::optional<Curve> fit(std::span<const Point> points) {
  double samples = 0;
  for (const Point& point : points) samples += point.count;
  if (samples < 10) return std::nullopt;
  const auto [smallest, largest] = std::ranges::minmax(points, {}, &Point::size);
  if (smallest.size >= 0.9 * largest.size) return std::nullopt;
  // Three points have a curve with a fixed cost through them, whatever they are.
  const double c = points.size() > 3 ? best_fixed_cost(points) : 0;
  return fit_above(points, c).curve;
}

}  // namespace furl::model
