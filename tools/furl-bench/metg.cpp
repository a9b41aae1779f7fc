#include "metg.hpp"

#include <cmath>

namespace furl::bench {

std::optional<double> metg(const std::vector<CurvePoint>& curve) {
  constexpr double half = 0.5;
  for (std::size_t i = curve.size(); i-- > 0;) {
    const CurvePoint& above = curve[i];
    if (above.efficiency < half) continue;
    // A runtime that is overrun can take longer for a smaller body, which is no smaller task.
    if (i + 1 == curve.size() || curve[i + 1].granularity_us > above.granularity_us) {
      return above.granularity_us;
    }
    const CurvePoint& below = curve[i + 1];
    return std::lerp(above.granularity_us, below.granularity_us,
                     (above.efficiency - half) / (above.efficiency - below.efficiency));
  }
  return {};
}

}  // namespace furl::bench
