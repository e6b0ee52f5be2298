// Block elimination of the fixed rows (c) around a preconditioner M of the free ones (f):
//
//   z_f = M·(r_f − A_fc·D⁻¹·r_c),   z_c = D⁻¹·(r_c − A_cf·z_f),   D = diag A_cc
//
// This is symmetric if A and M are. Once r_c is zero it stays so, and a Krylov method then works on
// the free rows alone, even where identity rows make A nonsymmetric.
#pragma once

#include <optional>

#include "krylov/iteration.hpp"
#include "sparse/fixed_rows.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call is collective.
class Elimination {
 public:
  /// `couplings` are the entries that the decoupled matrix lacks, if it lacks any.
  Elimination(const Exec& exec, FixedRows fixed, std::optional<Matrix> couplings);

  const FixedRows& fixed_rows() const { return fixed_; }

  /// Whether an exact M makes `precondition` exact to within rounding. A mild penalty does not.
  bool is_exact() const { return is_exact_; }

  /// The decoupled matrix with its couplings again.
  Matrix recoupled(const Matrix& decoupled) const;

  /// Makes room for the two calls below, which are for the solve phase.
  void reserve(int columns);

  /// y += couplings·x
  void add_couplings(const double* x, double* y, int columns) const;

  /// M must be for the decoupled matrix.
  void precondition(const LinearMap& M, const double* r, double* z, int columns);

 private:
  const Exec& exec_;
  FixedRows fixed_;
  std::optional<Matrix> couplings_;
  PackedMatrix packed_;
  Array<double> scratch_;
  bool is_exact_ = true;
};

}  // namespace plinthos::PLINTHOS_BACKEND
