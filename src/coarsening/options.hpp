#pragma once

#include <optional>

namespace plinthos {

/// How the prolongator is made from the aggregates.
enum class Prolongation { automatic, smoothed, plain, upwind };

/// Around the nodes of a distance-2 independent set, or by matching pairs once, twice or thrice.
enum class Aggregation { automatic, independent_set, size_2, size_4, size_8 };

/// An empty optional leaves the choice to the method.
struct CoarseningOptions {
  Aggregation aggregation = Aggregation::automatic;
  Prolongation prolongation = Prolongation::automatic;
  /// A coupling is strong if it is at least this share of the largest in either of its rows.
  std::optional<double> strength_threshold;
  /// The weight of the prolongator's Jacobi step, on a scale where the automatic one is 4/3.
  std::optional<double> damping;
};

}  // namespace plinthos
