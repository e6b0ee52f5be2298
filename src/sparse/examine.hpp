// The one pass over a matrix that every setup begins with.
#pragma once

#include "sparse/matrix.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// −a_ij·a_ji / (a_ii·a_jj), or 0 if that is negative. It is positive between a constraint and an
/// unknown that it constrains, whatever their units and the signs of their rows.
constexpr double skew_coupling(double ij, double ji, double ii, double jj) {
  return larger(-ratio(ij, ii) * ratio(ji, jj), 0.0);
}

/// Whether each is the other's negative, to within the rounding of an assembly in single precision.
constexpr bool are_opposite(double a, double b) {
  return square(a + b) < square(1e-6 * a);
}

/// A diagonal is dominant if the rest of its row sums to at most this share of it. Eliminating such
/// a row changes the others by too little for a preconditioner to notice.
constexpr double dominated_share = 1e-2;

/// A row with more blocks than this belongs to no mesh.
inline double dense_row_length(const Matrix& A) {
  return larger(1000.0, 0.1 * static_cast<double>(A.partition.total()));
}

/// A row with more blocks than this is a hub. A product through it would join all its neighbours.
inline double hub_length(const Csr& A) {
  return larger(128.0, 10 * A.mean_length());
}

struct Examined {
  MatrixFacts facts;
  Array<double> diagonal;      ///< |a_ii| for each unknown
  Array<double> off_diagonal;  ///< Σ |a_ij| over the rest of its row
};

/// Collective. Throws an InputError that names the row of a NaN or an infinity.
Examined examine(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
