// What each kind of matrix gets where the options leave the choice open.
#pragma once

#include <string>

#include "multigrid/options.hpp"

namespace plinthos {

enum class Family { definite, nonsymmetric, saddle_point };

struct Recipe {
  Family family = Family::definite;
  int sign = 1;  ///< of a definite matrix
  /// The cycle must be a linear operator, with double-precision vectors.
  bool is_fixed_operator = false;
  MultigridOptions options;

  Prolongation prolongation() const;
  /// How often pairs are matched, or 0 for aggregates around an independent set.
  int matchings() const;
  double strength_threshold(int level, int block_size) const;
  /// The factor on the prolongator's step.
  double relative_damping() const;
  SmootherType smoother() const;
  bool has_polynomial_smoother() const;
  int sweeps_before(int level) const;
  int sweeps_after(int level) const;
  /// How the given level, below the finest, is solved for the one above it.
  CycleType cycle(int level) const;
  /// Whether the cycle is symmetric and definite if the matrix is, as CG needs.
  bool is_symmetric() const;
  /// Whether the cycle can work on several vectors at once.
  bool takes_batches() const;
  std::string name() const;
  std::string smoother_name() const;

 private:
  SmoothingSides sides() const;
  int sweeps(int level) const;
};

}  // namespace plinthos
