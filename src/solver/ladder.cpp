#include "solver/ladder.hpp"

#include <algorithm>

#include "exec/tune.hpp"

namespace plinthos {
namespace {

bool sets_method(const PreconditionerOptions& options) {
  const MultigridOptions& multigrid = options.multigrid;
  return multigrid.coarsening.prolongation != Prolongation::automatic ||
         multigrid.smoother.type != SmootherType::automatic ||
         multigrid.cycle != CycleType::automatic;
}

Recipe widened(Recipe recipe) {
  if (recipe.options.precision == Precision::automatic) recipe.options.precision = Precision::fp64;
  return recipe;
}

}  // namespace

std::vector<Rung> plan_ladder(const MatrixFacts& facts, const PreconditionerOptions& options,
                              Role role) {
  const int sign = facts.negative_diagonals > 0 ? -1 : 1;
  const auto recipe = [&](Family family) {
    return Recipe{family, sign, role == Role::fixed_operator, options.multigrid};
  };
  const bool has_one_sign =
      facts.zero_diagonals == 0 && (facts.positive_diagonals == 0 || facts.negative_diagonals == 0);
  std::vector<Rung> rungs;
  if (facts.is_symmetric && has_one_sign) {
    const Recipe definite = recipe(Family::definite);
    const KrylovMethod krylov = definite.is_symmetric() ? KrylovMethod::cg : KrylovMethod::gmres;
    rungs.push_back({definite, krylov, 30, {60, 3}});
    rungs.push_back({widened(definite), krylov, 30, {100, 2}});
    if (sets_method(options)) return rungs;
  } else {
    rungs.push_back({recipe(Family::nonsymmetric),
                     KrylovMethod::gmres,
                     static_cast<int>(tune("RESTART", 8)),
                     {16, 20}});
  }
  rungs.push_back({widened(recipe(Family::nonsymmetric)), KrylovMethod::gmres, 30, {30, 10}});
  return rungs;
}

Rung adapt(Rung rung, const KrylovOptions& options, bool is_last) {
  if (options.method != KrylovMethod::automatic && options.method != rung.krylov) {
    rung.krylov = options.method;
    rung.patience.window = std::max(rung.patience.window, 30);
  }
  rung.restart =
      std::min(options.restart.value_or(rung.restart), std::max(options.max_iterations, 1));
  if (is_last)
    rung.patience = {rung.krylov == KrylovMethod::gmres ? std::max(60, rung.restart) : 250, 1.05};
  return rung;
}

}  // namespace plinthos
