#pragma once

#include "sparse/matrix.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// −a_ij·a_ji / (a_ii·a_jj), or 0 if that is negative. It is positive between a constraint and an
/// unknown that it constrains, whatever their units and the signs of their rows.
constexpr double skew_coupling(double ij, double ji, double ii, double jj) {
  return larger(-ratio(ij, ii) * ratio(ji, jj), 0.0);
}

/// Collective. Throws an InputError that names the row of a NaN or an infinity.
MatrixFacts examine(const Exec& exec, const Matrix& A);

/// Collective: the size of the nearly full blocks that a scalar matrix with sorted rows is made of,
/// or 1.
int find_block_size(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
