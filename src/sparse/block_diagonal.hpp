// Block-diagonal matrices, held as one square row-major block for each node.
#pragma once

#include "sparse/matrix.hpp"
#include "sparse/vector_view.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The factors of Â = left·A·right, and their inverses. Where a diagonal block of A is singular,
/// they leave out its nullspace.
struct Scaling {
  Array<double> left;
  Array<double> right;
  Array<double> left_inverse;
  Array<double> right_inverse;
  /// False where the units within a block leave entries of Â far above one.
  bool is_balanced = true;
  bool is_one_sided = false;  ///< `right` is the identity
};

/// The diagonal blocks, zero where one is not stored.
Array<double> diagonal_blocks(const Exec& exec, const Csr& A);

/// The blocks whose diagonals hold the magnitudes of the scalars, one for each unknown, to the
/// given power, and on request their signs. A zero stays zero.
Array<double> diagonal_power(const Exec& exec, const Array<double>& scalars, int size, double power,
                             bool keeps_sign = false);

Array<double> identity_blocks(const Exec& exec, Index nodes, int size);

/// The inverses, with pivoting; generalised ones for singular blocks.
Array<double> invert_blocks(const Exec& exec, const Array<double>& blocks, int size);

/// The products a_i·b_i.
Array<double> multiply_blocks(const Exec& exec, const Array<double>& a, const Array<double>& b,
                              int size);

/// The squared norm of each scalar column of factor·D, or the largest float where that is less.
Array<float> squared_column_norms(const Exec& exec, const Array<double>& D, int size,
                                  double factor);

/// y = factor·D·x, in double, on vectors with 1 or batch_columns columns. y must not be x.
void apply_blocks(const Exec& exec, const Array<double>& D, int size, double factor, ConstVector x,
                  Vector y, int columns = 1);

/// A = factor·D·A, in place.
void scale_rows(const Exec& exec, const Array<double>& D, double factor, Csr& A);

}  // namespace plinthos::PLINTHOS_BACKEND
