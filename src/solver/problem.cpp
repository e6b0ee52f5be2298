#include "solver/problem.hpp"

#include "coarsening/mass.hpp"
#include "exec/primitives.hpp"
#include "sparse/examine.hpp"
#include "sparse/regroup.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// How many of A's block rows make one node.
int rows_per_node(const Matrix& A, int size) {
  if (size == 1) return 1;
  if (size < 1 || size > largest_block_size || size % A.height != 0) {
    throw InputError(text("the block size (number of equations) is ", size,
                          ", but must be a multiple of the matrix's own, ", A.height,
                          ", and at most ", largest_block_size));
  }
  if (A.scalar_rows() % size != 0) {
    throw InputError(text("the block size (number of equations) is ", size,
                          ", which does not divide the ", A.scalar_rows(), " rows"));
  }
  return size / A.height;
}

/// Coordinates tell how many nodes there are.
std::optional<int> size_from_coordinates(const Matrix& A, const ColumnsInput& coordinates) {
  const GlobalIndex nodes =
      A.comm().reduce(coordinates.columns > 0 ? coordinates.rows : 0, Reduction::sum);
  if (nodes == 0) return {};
  const GlobalIndex size = A.global_unknowns() / nodes;
  return size * nodes == A.global_unknowns() && size <= largest_block_size ? static_cast<int>(size)
                                                                           : 1;
}

Modes near_nullspace_of(const Exec& exec, const Matrix& A, const NearNullspaceInput& input) {
  if (A.comm().any(input.modes.columns > 0)) return import_modes(exec, A, input.modes);
  if (A.comm().any(input.coordinates.columns > 0))
    return rigid_body_modes(exec, A, input.coordinates);
  return {};
}

}  // namespace

Problem::Problem(const Exec& exec, const Matrix& A, std::optional<int> block_size,
                 const NearNullspaceInput& near_nullspace)
    : exec_(exec), transfers_(import_transfers(exec, A, near_nullspace.transfers)) {
  if (!transfers_.empty()) block_size = 1;
  if (!block_size)
    block_size = A.height > 1 ? A.height : size_from_coordinates(A, near_nullspace.coordinates);
  const int factor = rows_per_node(A, block_size.value_or(1));
  A_ = factor > 1 ? regroup(exec, A, factor) : A.with(A.borrow());
  facts_ = examine(exec, A_);
  if (!facts_.is_tidy) {
    A_ = regroup(exec, A, 1);
    facts_ = examine(exec, A_);
  }
  if (const int found = block_size ? 1 : find_block_size(exec, A_); found > 1) {
    A_ = regroup(exec, A_, found);
    facts_ = examine(exec, A_);
  }
  if (transfers_.empty()) modes_ = near_nullspace_of(exec, A_, near_nullspace);
}

void Problem::refuse_empty_rows(const double* b) const {
  if (facts_.zero_diagonals == 0) return;
  const Array<double> mass = finest_mass(exec_, A_);
  const Size row = find_first(exec_, mass.size(), [=, m = mass.data()] PLINTHOS_DEVICE(Size k) {
    return m[k] == 0 && b[k] != 0;
  });
  if (row >= 0) {
    throw InputError({ErrorObject::matrix, A_.partition.first() * A_.height + row},
                     "the system has no solution: {row} of the matrix is empty, but the right-hand "
                     "side is not zero there");
  }
  A_.comm().checkpoint();
}

const SaddlePoint* Problem::saddle_point() {
  if (!has_sought_constraints_) {
    saddle_point_ = find_saddle_point(exec_, A_, facts_);
    A_.comm().checkpoint();
    has_sought_constraints_ = true;
  }
  return saddle_point_ ? &*saddle_point_ : nullptr;
}

}  // namespace plinthos::PLINTHOS_BACKEND
