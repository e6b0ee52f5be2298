// Undoing a scaling of the rows or of the columns of a symmetric matrix S. Both A = D·S and A =
// S·D⁻¹ have d_i / d_j = a_ij / a_ji, so a spanning forest of the couplings gives D. The forest is
// grown by hooking and pointer jumping, as in Shiloach and Vishkin's search for connected
// components.
#pragma once

#include <optional>

#include "coarsening/near_nullspace.hpp"
#include "sparse/scalar_entries.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// diag(factors)·A is symmetric, or else A·diag(factors).
struct SymmetrisingScale {
  Array<double> factors;
  bool is_of_rows = true;
};

/// Scaled columns change the unknowns, which a discrete gradient does not allow.
enum class ScaledSide { either, rows };

/// Collective. Nothing, if a sample shows that no scaling will do. Of either, it takes the side
/// that leaves the modes, or else a constant vector, nearer the nullspace.
std::optional<SymmetrisingScale> find_symmetrising_scale(const Exec& exec, const Matrix& A,
                                                         const ScalarEntries& entries,
                                                         const Modes& modes, ScaledSide side);

/// Collective: A with its rows or columns scaled. It borrows A's pattern.
Matrix scaled(const Exec& exec, const Matrix& A, const SymmetrisingScale& scale);

}  // namespace plinthos::PLINTHOS_BACKEND
