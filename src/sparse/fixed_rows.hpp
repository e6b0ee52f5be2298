// Rows that fix their own unknown: those of the identity, and those with a penalty on the diagonal.
// That is how simulation codes impose boundary values.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// This rank's. The functions below work on vectors with 1 or batch_columns columns.
struct FixedRows {
  Array<Index> rows;       ///< in scalars
  Array<double> diagonal;  ///< of each
  bool exist = false;      ///< on any rank
};

/// x_i = 0
void clear_fixed(const Exec& exec, const Array<Index>& rows, double* x, int columns = 1);

/// x_i = kept·x_i + (r_i − s_i) / a_ii, where a null s is zero. With kept = 0, x is not read.
void solve_fixed(const Exec& exec, const FixedRows& fixed, double kept, double* x, const double* r,
                 const double* s = nullptr, int columns = 1);

/// r_i = 0 where it is no more than rounding x_i leaves. Under a penalty of 10³⁰ that is 10¹⁴.
void clear_rounding(const Exec& exec, const FixedRows& fixed, const double* x, double* r);

/// Zeroes these scalar rows of a matrix.
void clear_rows(const Exec& exec, const Array<Index>& rows, Csr& A);

}  // namespace plinthos::PLINTHOS_BACKEND
