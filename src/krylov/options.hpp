// What a Krylov solve is asked, and how it can end.
#pragma once

#include <optional>

namespace plinthos {

enum class KrylovMethod { automatic, cg, gmres, bicgstab };

/// What the tolerance is relative to.
enum class ResidualScale { rhs, initial_residual, none };

struct KrylovOptions {
  KrylovMethod method = KrylovMethod::automatic;
  double tolerance = 1e-8;
  ResidualScale scale = ResidualScale::rhs;
  int max_iterations = 1000;
  std::optional<int> restart;  ///< the length of a GMRES cycle
};

enum class Status { converged, iteration_limit, stagnation, breakdown };

}  // namespace plinthos
