// What examining a matrix tells.
#pragma once

#include "exec/types.hpp"

namespace plinthos {

/// Up to this asymmetry flexible CG converges as it does on the symmetric part. It holds to about
/// 0.007 on stabilised convection.
constexpr double largest_asymmetry_for_cg = 1e-3;
/// Up to this, smoothed aggregation beats the upwind method. It fails at about 0.3.
constexpr double largest_mild_asymmetry = 0.03;

/// Where no row's other entries sum to more than this share of its diagonal, the condition number
/// under Jacobi is at most 9.
constexpr double dominated_row_share = 0.8;

/// Rows are counted in scalars, over all ranks.
struct MatrixFacts {
  /// Whether the columns of every row are distinct and ascending. If not, the rest may be off.
  bool is_sorted_and_merged = true;
  bool is_symmetric = true;  ///< to rounding
  GlobalIndex unknowns = 0;
  GlobalIndex zero_diagonals = 0;
  GlobalIndex lone_diagonals = 0;      ///< the only nonzero of their row
  GlobalIndex dominant_diagonals = 0;  ///< far above the rest of their row, as a penalty is
  GlobalIndex positive_diagonals = 0;  ///< these two count none of those
  GlobalIndex negative_diagonals = 0;
  /// The mean ℓ1 norm of the other rows, times the mean of its reciprocal. It is 1 if all are
  /// alike.
  double row_spread = 1;
  /// Σ|a_ij| / |a_ii| over the rest of a row, in the mean of the same rows. It is below one where
  /// the diagonal dominates the rows, or the columns and is about constant.
  double mean_dominance = 1;
  GlobalIndex undominated_rows = 0;  ///< where that exceeds dominated_row_share
  GlobalIndex dense_rows = 0;        ///< of blocks; see dense_row_length
  bool has_hubs = false;             ///< see hub_length
  bool has_stray_zeros = false;      ///< many stored ones, far from their rows' nonzeros

  // Unless it is symmetric, preparation/asymmetry.hpp adds:
  double asymmetry = 0;
  bool has_lopsided_rows = false;
  bool has_skew_couplings = false;  ///< as a saddle point has; see skew_coupling

  bool has_mixed_signs() const { return positive_diagonals > 0 && negative_diagonals > 0; }

  bool seems_definite() const {
    return asymmetry <= largest_mild_asymmetry && zero_diagonals == 0 && !has_skew_couplings &&
           !has_mixed_signs();
  }

  bool suits_cg() const { return asymmetry <= largest_asymmetry_for_cg && !has_lopsided_rows; }
};

}  // namespace plinthos
