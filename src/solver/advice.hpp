// What the report says of a solve that has not converged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "direct/forecast.hpp"
#include "policy/options.hpp"

namespace plinthos {

/// What was checked on the way.
struct Findings {
  bool is_at_rounding_floor = false;
  /// Where the equations sum to zero and b does not: the least ‖b − Ax‖ / ‖b‖ of any x.
  std::optional<double> least_residual;
  bool has_direct_solve_failed = false;
  std::optional<Forecast> refused_direct;
  double most_direct_seconds = 0;
  std::optional<double> iterations_needed;  ///< further ones, at the best rate that was seen
  bool has_own_preconditioner = false;      ///< the caller's function
  bool is_method_fixed = false;             ///< by the user, with no falling back
  bool lacks_block_size = false;
  bool lacks_near_nullspace = false;
};

/// The cause, where one was found, or else whatever the user has not tried yet.
std::vector<std::string> advice(Status status, const Findings& findings,
                                const KrylovOptions& options);

}  // namespace plinthos
