#include "preparation/prepared_system.hpp"

#include "coarsening/given_transfers.hpp"
#include "coarsening/reference_diagonal.hpp"
#include "exec/primitives.hpp"
#include "preparation/de_rham_import.hpp"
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

PreparedSystem::PreparedSystem(const Exec& exec, const Matrix& A, std::optional<int> block_size,
                               const NearNullspaceInput& near_nullspace)
    : exec_(exec) {
  auto transfers = import_transfers(exec, A, near_nullspace.transfers);
  auto de_rham = import_de_rham(exec, A, near_nullspace);
  if (transfers || de_rham) block_size = 1;
  if (!block_size)
    block_size = A.height > 1 ? A.height : size_from_coordinates(A, near_nullspace.coordinates);
  const int factor = rows_per_node(A, block_size.value_or(1));
  Matrix A_ = factor > 1 ? regroup(exec, A, factor) : A.borrow();
  MatrixFacts& facts = facts_.matrix;
  facts = examine(exec, A_);
  if (!facts.is_sorted_and_merged) {
    A_ = regroup(exec, A, 1);
    facts = examine(exec, A_);
  }
  if (const int found = block_size ? 1 : find_block_size(exec, A_); found > 1) {
    A_ = regroup(exec, A_, found);
    facts = examine(exec, A_);
  }
  problem_ = Problem::of(exec, std::move(A_));
  problem_.sign = facts.negative_diagonals > 0 ? -1 : 1;
  problem_.is_symmetric = facts.is_symmetric;
  if (!transfers && !de_rham) problem_.modes = near_nullspace_of(exec, problem_.A, near_nullspace);
  problem_.given_transfers = std::move(transfers);
  facts_.has_gradient = de_rham != nullptr;
  problem_.de_rham = std::move(de_rham);
  facts_.block_size = problem_.A.height;
  facts_.modes = problem_.modes.count;
  facts_.given_levels = static_cast<int>(near_nullspace.transfers.size());
}

void PreparedSystem::refuse_empty_rows(const double* b) const {
  const Matrix& A_ = problem_.A;
  if (facts_.matrix.zero_diagonals == 0) return;
  const Array<double>& reference = problem_.reference;
  const Size row = find_first(
      exec_, reference.size(),
      [=, m = reference.data()] PLINTHOS_DEVICE(Size k) { return m[k] == 0 && b[k] != 0; });
  if (row >= 0) {
    throw InputError({ErrorObject::matrix, A_.partition.first() * A_.height + row},
                     "the system has no solution: {row} of the matrix is empty, but the right-hand "
                     "side is not zero there");
  }
  A_.comm().checkpoint();
}

const Problem* PreparedSystem::saddle_point() {
  if (!has_sought_constraints_) {
    saddle_point_.reset();
    if (std::optional<SaddlePoint> found = find_saddle_point(exec_, problem_.A, facts_.matrix)) {
      saddle_point_ = Problem::of(exec_, std::move(found->A));
      saddle_point_->fields = std::move(found->fields);
    }
    problem_.A.comm().checkpoint();
    has_sought_constraints_ = true;
  }
  return saddle_point_ ? &*saddle_point_ : nullptr;
}

}  // namespace plinthos::PLINTHOS_BACKEND
