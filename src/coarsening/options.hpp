#pragma once

#include <optional>

namespace plinthos {

/// How the prolongator is made from the aggregates.
enum class Prolongation { automatic, smoothed, plain, upwind };

/// An empty optional leaves the choice to the method.
struct CoarseningOptions {
  Prolongation prolongation = Prolongation::automatic;
  /// A coupling is strong if it is at least this share of the largest in either of its rows.
  std::optional<double> strength_threshold;
  /// The prolongator's Jacobi step has this weight over the spectral radius.
  std::optional<double> damping;
};

}  // namespace plinthos
