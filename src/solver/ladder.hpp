// The automatic choice of method: a first one, and sturdier ones for when it stalls.
#pragma once

#include <vector>

#include "krylov/monitor.hpp"
#include "multigrid/recipe.hpp"
#include "solver/engine.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos {

struct Rung {
  Recipe recipe;
  KrylovMethod krylov = KrylovMethod::gmres;
  int restart = 30;
  Patience patience;
  /// It keeps the preconditioner of the rung before.
  bool keeps_preconditioner = false;
};

/// The rungs, from the fastest to the sturdiest. A method that the user set is the only one.
std::vector<Rung> plan_ladder(const MatrixFacts& facts, const PreconditionerOptions& options,
                              Role role);

/// The rung with the Krylov method that the user set, if any. The last rung ends only where it
/// makes no progress.
Rung adapt(Rung rung, const KrylovOptions& options, bool is_last);

}  // namespace plinthos
