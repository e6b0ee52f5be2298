// One request to solve: from the caller's vectors and functions to the reports.
#pragma once

#include "solver/engine.hpp"
#include "solver/solver.hpp"
#include "solver/system_matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct SolveCall {
  const Exec& exec;
  const Communicator& comm;
  const SolveRequest& request;
  const KrylovOptions& options;
  SystemMatrix* matrix;            ///< null if the request has its own
  const PreparedSystem* prepared;  ///< likewise
  Solver* solver;                  ///< null if the request has its own preconditioner

  /// Collective: solves for the request's b and x and the columns that follow them. Each report has
  /// an even share of the time of the columns that were solved together.
  std::vector<SolveReport> run(int columns, Size b_stride, Size x_stride) const;
};

}  // namespace plinthos::PLINTHOS_BACKEND
