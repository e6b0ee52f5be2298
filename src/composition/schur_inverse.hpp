// An approximate inverse of a saddle point's Schur complement S = C − B·F⁻¹·G.
//
// It is M·r, for a method M on one sparse matrix. For flow, L⁻¹·(2σ + N)·r may be added, where
// L = C − B·D⁻¹·G acts like a Laplacian of the pressure: the term of Cahouet and Chabard for a time
// step, with σ about the least eigenvalue of D⁻¹·F, and that of convection_term.hpp.
#pragma once

#include "coarsening/split_system.hpp"
#include "composition/field_method.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// D⁻¹·G, for the diagonal D of any numbers.
Matrix divided_gradient(const Exec& exec, const SplitSystem& split, const Array<double>& diagonal);

/// Collective: C − B·Y, where Y stands for F⁻¹·G.
Matrix schur_through(const Exec& exec, const SplitSystem& split, const Matrix& Y);

/// Every call is collective.
class SchurInverse {
 public:
  /// What the terms for flow are made from.
  struct Flow {
    double least_eigenvalue = 0;
    std::optional<Matrix> convection;
  };

  /// Returns whether it kept anything of the last setup.
  bool set_up(const Builder& build, const FieldSplit& method, const SplitSystem& split, Matrix S,
              Flow flow, Reuse reuse);

  void solve(const Exec& exec, const double* r, double* z);

 private:
  std::optional<FieldMethod> inverse_;  ///< without one, it divides by the diagonal
  Array<double> inverse_diagonal_;
  std::optional<FieldMethod> laplacian_;
  Flow flow_;
  PackedMatrix convection_;
  Array<double> rhs_;
  Array<double> step_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
