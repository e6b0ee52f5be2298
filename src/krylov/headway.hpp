// How fast an iteration gains.
#pragma once

#include <cmath>
#include <optional>

namespace plinthos {

inline double digits_between(double start, double end) {
  constexpr double tiny = 1e-300;  // for a residual of zero
  return std::log10(start + tiny) - std::log10(end + tiny);
}

/// Enough for GMRES to refine a direct solve.
constexpr int last_resort_iterations = 10;

/// Where a method stands when it has failed its StagnationTest, or when only those iterations are
/// left.
struct Headway {
  std::optional<double> digits_per_iteration;  ///< of late, if it failed the test
  double digits_left = 0;
  int iterations_left = 0;
};

}  // namespace plinthos
