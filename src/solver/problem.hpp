// A caller's matrix as the preconditioners need it.
#pragma once

#include <optional>

#include "coarsening/constraints.hpp"
#include "coarsening/near_nullspace.hpp"
#include "multigrid/given_transfers.hpp"
#include "solver/engine.hpp"

namespace plinthos::PLINTHOS_BACKEND {

class Problem {
 public:
  /// Collective: checks A, which it may borrow. Without a block size it looks for one.
  Problem(const Exec& exec, const Matrix& A, std::optional<int> block_size,
          const NearNullspaceInput& near_nullspace);

  /// With tidy rows, in the blocks of the nodes.
  const Matrix& matrix() const { return A_; }
  const MatrixFacts& facts() const { return facts_; }
  const Modes& modes() const { return modes_; }
  const std::vector<GivenTransfers>& transfers() const { return transfers_; }
  /// Collective: null unless the matrix is one. The first call finds out.
  const SaddlePoint* saddle_point();

  /// Collective: throws an InputError that names a row which is empty while b is not zero there.
  void refuse_empty_rows(const double* b) const;

 private:
  const Exec& exec_;
  Matrix A_;
  MatrixFacts facts_;
  Modes modes_;
  std::vector<GivenTransfers> transfers_;
  bool has_sought_constraints_ = false;
  std::optional<SaddlePoint> saddle_point_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
