// A saddle point [F G; B C] split with a diagonal D in place of F, which gives the Schur complement
// S = C − B·D⁻¹·G. All these matrices keep the numbering of the whole.
#pragma once

#include "coarsening/aggregates.hpp"
#include "coarsening/constraints.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The ℓ1 sums of a field's rows are divided by this, to stand for the field.
constexpr double l1_overweight = 1.5;

struct SchurApproximation {
  Matrix fields;  ///< [F 0; 0 S], and the diagonal of the fixed unknowns
  Matrix upper;   ///< [I −D⁻¹G; 0 I]
  /// D, and its like for S: a row's ℓ1 sum over 1.5 with the sign of its diagonal, or a fixed row's
  /// diagonal itself. It is zero where the row is only rounding error.
  Array<double> diagonal;
};

/// Collective.
SchurApproximation approximate_schur(const Exec& exec, const Matrix& A, const Fields& fields,
                                     const Array<double>& reference);

/// Collective: a matrix of the nodes, with the norms of the blocks of both fields after scaling
/// them to a unit diagonal. It has a pattern of its own.
Matrix node_norms(const Exec& exec, const SchurApproximation& schur, int node_size);

/// Collective: the prolongator for aggregates of those nodes, which leaves out the fixed unknowns.
/// With a positive damping it is smoothed once in each field.
Matrix field_prolongator(const Exec& exec, const SchurApproximation& schur, const Fields& fields,
                         const Matrix& nodes, const Aggregates& aggregates, double damping);

}  // namespace plinthos::PLINTHOS_BACKEND
