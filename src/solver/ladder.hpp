// The automatic choice of method: a first one, and sturdier ones for when it stalls.
#pragma once

#include <vector>

#include "krylov/monitor.hpp"
#include "multigrid/recipe.hpp"
#include "solver/engine.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos {

enum class Technique { multigrid, simple, schwarz, multigrid_with_schwarz, none };

/// When a rung is worth trying.
enum class Precondition {
  always,
  constraints,  ///< the matrix is a saddle point
  no_constraints,
  narrow_failure,  ///< the last rung failed in a precision that may have been the cause
  breakdown,
};

struct Rung {
  Technique technique = Technique::none;
  Recipe recipe;
  KrylovMethod krylov = KrylovMethod::gmres;
  int restart = 30;
  Patience patience;
  Precondition when = Precondition::always;
};

/// The rungs, from the fastest to the sturdiest. A method that the user set is the only one, but
/// for its precision, unless the options let it fall back.
std::vector<Rung> plan_ladder(const MatrixFacts& facts, int block_size,
                              const PreconditionerOptions& options, Role role);

/// A fixed operator cannot change its method within somebody else's solve. Whether the first rung
/// is doubtful enough to be tried on a solve of its own.
bool needs_trial(const MatrixFacts& facts, const PreconditionerOptions& options, Role role);

/// Whether two matrices with these facts get the same ladder.
bool are_alike(const MatrixFacts& a, const MatrixFacts& b);

/// The rung with the Krylov settings of the user. The last rung ends only where it makes no
/// progress.
Rung adapt(Rung rung, const KrylovOptions& options, bool is_last);

}  // namespace plinthos
