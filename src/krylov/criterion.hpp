// The convergence rule: from a residual's norms to the one number that must meet the tolerance.
#pragma once

#include <array>

#include "krylov/options.hpp"

namespace plinthos {

/// The ways in which a residual r = b − Ax is measured. Each builds on the one before.
enum Measure {
  whole,         ///< r itself
  settled,       ///< without what rounding x leaves in the fixed rows
  scaled,        ///< with the rows scaled as the Krylov method has them
  equilibrated,  ///< with every row over its ℓ1 norm, so that no equation's units hide it
  measures
};

/// For each measure its norms, or none where it would be the same as the one before.
using Residual = std::array<Norms, measures>;

/// The equilibrated residual may be this many tolerances. It is a guard against equations that the
/// other measures cannot see, and should not prolong a solve of smoothly varying coefficients.
constexpr double equilibrated_slack = 10;

/// Where the rows' norms are spread less than this, the other measures see every equation.
constexpr double least_equilibrated_spread = 100;

/// The residuals that a tolerance can be relative to.
struct References {
  Norms rhs;
  Norms guess;      ///< of the guess as it was given
  Residual lifted;  ///< of the fixed values alone, with zero elsewhere
  Residual start;   ///< of the guess with the fixed values in it
  Residual floor;   ///< what rounding that to doubles may leave; none if it is not known
};

class Criterion {
 public:
  Criterion(const KrylovOptions& options, const References& references);

  /// The worst of the measures and components that the rule tests, over its scale.
  double weigh(const Residual& residual) const;

  /// The same for the measure that the tolerance names first: by default ‖r‖ / ‖b‖.
  double headline(const Residual& residual) const;

  /// Takes note of an iterate's residual.
  void observe(const Residual& residual);

  /// Rounding errors hide any further gain. If the residual is small beside b, that is enough for a
  /// relative rule.
  void accept_floor(const Residual& residual);

 private:
  double weigh(const Residual& residual, Measure measure) const;

  double tolerance_;
  ResidualScale rule_;
  Norms rhs_;
  Residual lifted_;
  Residual scales_;        ///< none for a measure that is not tested
  double absolute_scale_;  ///< at which the tolerance is the absolute one; 0 without that
};

}  // namespace plinthos
