// What comes before a sparse LU factorisation, on the host: scaling, ordering and counting the
// fill.
#pragma once

#include <vector>

#include "direct/forecast.hpp"

namespace plinthos {

/// A square matrix by columns.
struct Csc {
  std::vector<int> offsets;
  std::vector<int> rows;
  std::vector<double> values;

  int size() const { return static_cast<int>(offsets.size()) - 1; }
};

/// A change of the scaled matrix that is hardly more than its rounding.
constexpr double singular_shift = 1e-14;

struct LuAnalysis {
  Csc scaled;  ///< diag(row_scale)·A·diag(column_scale), whose rows have an ℓ1 norm of one
  std::vector<double> row_scale;
  std::vector<double> column_scale;
  /// An entry of each column, all in different rows. Where A has none to offer, one of the size of
  /// `singular_shift` was added: SuperLU needs a candidate for every pivot.
  std::vector<int> transversal;
  /// If so, the order is AMD's for A + Aᵀ. If not, it is COLAMD's, which suits any pivots.
  bool expects_diagonal_pivots = false;
  std::vector<int> place_of_column;  ///< in the order of elimination
  Forecast forecast;
};

/// Stops counting the fill once the allowance is spent.
LuAnalysis analyse_lu(Csc A, const Allowance& allowance);

}  // namespace plinthos
