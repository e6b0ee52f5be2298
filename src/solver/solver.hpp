// One matrix's preconditioner, and the solves that climb the ladder with it.
#pragma once

#include <memory>

#include "coarsening/near_nullspace.hpp"
#include "krylov/refinement.hpp"
#include "smoothers/preconditioner.hpp"
#include "solver/ladder.hpp"

namespace plinthos::PLINTHOS_BACKEND {

class Solver {
 public:
  /// Collective: checks the matrix and builds the first rung. It borrows A.
  Solver(const Exec& exec, const Matrix& A, const PreconditionerOptions& options,
         const NearNullspaceInput& near_nullspace, Role role);

  /// The matrix with tidy rows, in the blocks that the preconditioner works on.
  const Matrix& matrix() const { return A_; }
  Preconditioner& preconditioner();

  /// Collective: goes on from the rung that the last solve ended on.
  void solve(Refinement& refinement, LinearSystem system, const KrylovOptions& options,
             SolveReport& report);

 private:
  bool climb();

  const Exec& exec_;
  Matrix A_;
  Modes modes_;
  std::vector<Rung> rungs_;
  std::size_t rung_ = 0;
  std::unique_ptr<Preconditioner> preconditioner_;
};

/// Collective: runs the rung's Krylov method on the system, and names it in the report.
void run_rung(Refinement& refinement, const LinearSystem& system, const Rung& rung,
              SolveReport& report);

const char* to_string(Storage storage);

}  // namespace plinthos::PLINTHOS_BACKEND
