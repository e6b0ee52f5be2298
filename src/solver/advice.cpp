#include "solver/advice.hpp"

#include <cmath>
#include <iomanip>

#include "exec/error.hpp"

namespace plinthos {
namespace {

/// Beyond this many times the limit, more iterations are no advice.
constexpr double most_advised_excess = 100;

std::optional<std::string> cause(Status status, const Findings& findings) {
  if (findings.least_residual) {
    return text(
        "The system has no solution: its equations sum to zero, but b does not. No x has a "
        "relative residual below ",
        std::setprecision(2), *findings.least_residual,
        ". Subtract b's mean from it, or add a boundary condition.");
  }
  if (findings.is_at_rounding_floor) {
    return "Rounding errors in b - Ax are as large as the residual: try a larger Convergence "
           "Tolerance.";
  }
  if (findings.has_direct_solve_failed && status != Status::iteration_limit) {
    return "Even a direct solve leaves a residual, so the matrix is singular to working precision, "
           "and b is not in its range.";
  }
  return {};
}

std::string why_not_direct(const Forecast& cost, double most_seconds) {
  if (!cost.is_within_indices()) return "The matrix is too large for the direct solver.";
  if (cost.seconds() > most_seconds) {
    return text("A direct solve was not tried: it is predicted to take over ", most_seconds,
                " s. The Preconditioner's \"direct: max seconds\" sets that limit.");
  }
  return text("A direct solve was not tried: it needs at least ", std::setprecision(2),
              1e-9 * cost.bytes(), " GB, and so much memory is not free.");
}

}  // namespace

std::vector<std::string> advice(Status status, const Findings& findings,
                                const KrylovOptions& options) {
  if (const std::optional<std::string> found = cause(status, findings)) return {*found};
  std::vector<std::string> notes;
  if (findings.refused_direct)
    notes.push_back(why_not_direct(*findings.refused_direct, findings.most_direct_seconds));
  const std::optional<double> needed = findings.iterations_needed;
  if (needed && *needed < most_advised_excess * options.max_iterations) {
    notes.push_back(text("At the best rate seen, about ", std::lround(*needed) + 1,
                         " more iterations are needed: try a larger Maximum Iterations."));
  } else if (status == Status::iteration_limit) {
    notes.emplace_back("Try a larger Maximum Iterations.");
  }
  if (findings.lacks_block_size)
    notes.emplace_back("If each node has several unknowns, give the block size.");
  if (findings.lacks_near_nullspace)
    notes.emplace_back("If there are rigid-body or other smooth modes, give the near-nullspace.");
  if (status == Status::iteration_limit) return notes;
  if (options.method != KrylovMethod::automatic)
    notes.emplace_back("Try the solver \"Plinthos\", which chooses the Krylov method.");
  if (findings.has_own_preconditioner)
    notes.emplace_back("Try Plinthos's own preconditioner, which can change its method.");
  if (findings.is_method_fixed)
    notes.emplace_back("Leave the Preconditioner's methods at auto, or set \"fall back\".");
  if (notes.empty()) notes.emplace_back("No method made progress, and no cause was found.");
  return notes;
}

}  // namespace plinthos
