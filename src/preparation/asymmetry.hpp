// How far a matrix is from symmetric, in terms that no symmetric change of units alters. With
// â_ij = a_ij / √|a_ii·a_jj|, the asymmetry is Σ |â_ij − â_ji| / Σ |â_ij + â_ji| off the diagonal.
#pragma once

#include "sparse/matrix_facts.hpp"
#include "sparse/scalar_entries.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: completes the facts of a matrix that is not symmetric. It reads a sample of the
/// rows, and all of them only if that shows a mild asymmetry. Returns whether nearly every coupling
/// has a mirror image of the sign that scaling the rows of a symmetric matrix would give it.
bool measure_asymmetry(const Exec& exec, const Matrix& A, const ScalarEntries& entries,
                       MatrixFacts& facts);

}  // namespace plinthos::PLINTHOS_BACKEND
