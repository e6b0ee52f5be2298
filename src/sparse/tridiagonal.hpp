// The small symmetric matrix that Lanczos's method leaves, on the host.
#pragma once

#include <cmath>
#include <vector>

#include "exec/math.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> squares_beside;  ///< of the entry left of each diagonal one

  /// Sturm's count of the eigenvalues below x.
  std::size_t count_below(double x) const {
    std::size_t count = 0;
    double pivot = 1;
    for (std::size_t k = 0; k < diagonal.size(); ++k) {
      pivot = diagonal[k] - x - ratio(squares_beside[k], pivot);
      count += pivot < 0 ? 1 : 0;
    }
    return count;
  }

  /// By bisection, counted from the least.
  double eigenvalue(std::size_t number) const {
    constexpr int halvings = 50;
    double high = 0;
    for (std::size_t k = 0; k < diagonal.size(); ++k)
      high += std::abs(diagonal[k]) + 2 * std::sqrt(squares_beside[k]);
    double low = -high;
    for (int step = 0; step < halvings; ++step) {
      const double middle = (low + high) / 2;
      (count_below(middle) > number ? high : low) = middle;
    }
    return high;
  }
};

}  // namespace plinthos::PLINTHOS_BACKEND
