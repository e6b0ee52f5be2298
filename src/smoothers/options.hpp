#pragma once

#include <optional>

namespace plinthos {

enum class SmootherType {
  automatic,
  chebyshev,
  jacobi,
  gauss_seidel,
  symmetric_gauss_seidel,
  dilu
};
enum class SmoothingSides { automatic, pre, post, both };

/// An empty optional leaves the choice to the method.
struct SmootherOptions {
  SmootherType type = SmootherType::automatic;
  SmoothingSides sides = SmoothingSides::automatic;
  std::optional<int> sweeps;         ///< 1 to 16: sweeps of a relaxation, or Chebyshev's degree
  std::optional<int> sweeps_before;  ///< these two override the sides and the sweeps, and may be 0
  std::optional<int> sweeps_after;
  std::optional<double> damping;  ///< the weight of a relaxation sweep
};

}  // namespace plinthos
