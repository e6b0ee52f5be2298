#include "solver/ladder.hpp"

#include <algorithm>

namespace plinthos {
namespace {

constexpr Patience any_progress{60, 1.05};

bool has_mixed_signs(const MatrixFacts& facts) {
  return facts.positive_diagonals > 0 && facts.negative_diagonals > 0;
}

bool seems_definite(const MatrixFacts& facts) {
  return facts.is_symmetric && facts.zero_diagonals == 0 && !has_mixed_signs(facts);
}

bool may_have_constraints(const MatrixFacts& facts, int block_size) {
  return facts.zero_diagonals > 0 || facts.has_skew_couplings ||
         (has_mixed_signs(facts) && block_size == 1);
}

bool sets_smoother_or_transfers(const MultigridOptions& options) {
  return options.smoother.type != SmootherType::automatic ||
         options.coarsening.prolongation == Prolongation::upwind;
}

bool sets_method(const PreconditionerOptions& options) {
  const MultigridOptions& multigrid = options.multigrid;
  return options.type != PreconditionerType::automatic || sets_smoother_or_transfers(multigrid) ||
         multigrid.coarsening.prolongation != Prolongation::automatic ||
         multigrid.coarsening.aggregation != Aggregation::automatic ||
         multigrid.cycle != CycleType::automatic || multigrid.max_levels == 1;
}

/// Hard problems lose much at each restart, so their cycles are as long as 4 GB of vectors allow.
int affordable_restart(const MatrixFacts& facts) {
  const GlobalIndex unknowns =
      facts.positive_diagonals + facts.negative_diagonals + facts.zero_diagonals;
  return static_cast<int>(std::clamp<GlobalIndex>(250'000'000 / (unknowns + 1), 50, 400));
}

/// The rungs that there are, for one matrix and one set of options.
class Catalogue {
 public:
  Catalogue(const MatrixFacts& facts, const MultigridOptions& options, Role role)
      : base_{Family::definite, facts.negative_diagonals > 0 ? -1 : 1, role == Role::fixed_operator,
              options},
        long_restart_(affordable_restart(facts)) {}

  Rung definite() const {
    return {Technique::multigrid,
            base_,
            base_.is_symmetric() ? KrylovMethod::cg : KrylovMethod::gmres,
            30,
            {80, 10}};
  }
  Rung ordinary() const {
    return {Technique::multigrid, of(Family::nonsymmetric), KrylovMethod::gmres, 8, {16, 10}};
  }
  Rung ordinary_long() const {
    return widened(
        {Technique::multigrid, of(Family::nonsymmetric), KrylovMethod::gmres, 30, {30, 5}});
  }
  Rung monolithic() const {
    return {Technique::multigrid,     of(Family::saddle_point), KrylovMethod::gmres, 50, {50, 10},
            Precondition::constraints};
  }
  Rung simple() const {
    return widened({Technique::simple,
                    of(Family::nonsymmetric),
                    KrylovMethod::gmres,
                    long_restart_,
                    {80, 10},
                    Precondition::constraints});
  }
  Rung schwarz() const {
    return {Technique::schwarz, base_, KrylovMethod::gmres, long_restart_, any_progress};
  }
  Rung definite_with_schwarz() const {
    return widened({Technique::multigrid_with_schwarz,
                    base_,
                    KrylovMethod::gmres,
                    long_restart_,
                    {long_restart_, 1.5}});
  }

  static Rung widened(Rung rung) {
    Precision& precision = rung.recipe.options.precision;
    if (precision == Precision::automatic) precision = Precision::fp64;
    return rung;
  }

 private:
  Recipe of(Family family) const {
    Recipe recipe = base_;
    recipe.family = family;
    return recipe;
  }

  Recipe base_;
  int long_restart_;
};

Rung only(Precondition when, Rung rung) {
  rung.when = when;
  return rung;
}

std::vector<Rung> automatic_ladder(const MatrixFacts& facts, int block_size, const Catalogue& all) {
  if (seems_definite(facts)) {
    return {all.definite(), only(Precondition::narrow_failure, Catalogue::widened(all.definite())),
            only(Precondition::breakdown, all.ordinary_long()), all.definite_with_schwarz(),
            all.schwarz()};
  }
  if (may_have_constraints(facts, block_size)) {
    return {all.monolithic(), all.simple(), only(Precondition::no_constraints, all.ordinary()),
            all.ordinary_long(), all.schwarz()};
  }
  return {all.ordinary(), all.ordinary_long(), all.monolithic(), all.simple(), all.schwarz()};
}

/// The user's method, in each form that the matrix may call for.
std::vector<Rung> chosen_rungs(const MatrixFacts& facts, int block_size,
                               const PreconditionerOptions& options, const Catalogue& all) {
  switch (options.type) {
    case PreconditionerType::none:
      return {{Technique::none,
               {},
               seems_definite(facts) ? KrylovMethod::cg : KrylovMethod::gmres,
               30,
               {}}};
    case PreconditionerType::simple:
      return {all.simple()};
    case PreconditionerType::schwarz:
      return {all.schwarz()};
    default:
      break;
  }
  if (seems_definite(facts)) return {all.definite()};
  Rung ordinary = all.ordinary();
  ordinary.restart = 30;
  if (!may_have_constraints(facts, block_size)) return {ordinary};
  if (sets_smoother_or_transfers(options.multigrid)) {
    // A smoother that divides by the diagonal cannot work where constraints leave it singular.
    const bool may_skip = options.falls_back && facts.zero_diagonals > 0;
    return {may_skip ? only(Precondition::no_constraints, ordinary) : ordinary};
  }
  return {all.monolithic(), only(Precondition::no_constraints, ordinary)};
}

}  // namespace

std::vector<Rung> plan_ladder(const MatrixFacts& facts, int block_size,
                              const PreconditionerOptions& options, Role role) {
  const Catalogue asked(facts, options.multigrid, role);
  if (!sets_method(options)) return automatic_ladder(facts, block_size, asked);
  std::vector<Rung> rungs;
  for (Rung rung : chosen_rungs(facts, block_size, options, asked)) {
    rung.patience = {options.falls_back ? 30 : 100, any_progress.least_gain};
    rungs.push_back(rung);
  }
  if (options.falls_back) {
    for (const Rung& rung : automatic_ladder(facts, block_size, Catalogue(facts, {}, role)))
      rungs.push_back(rung);
  } else if (rungs.size() == 1) {
    rungs.push_back(only(Precondition::narrow_failure, Catalogue::widened(rungs.front())));
  }
  return rungs;
}

bool needs_trial(const MatrixFacts& facts, const PreconditionerOptions& options, Role role) {
  return role == Role::fixed_operator && !sets_method(options) && !seems_definite(facts);
}

bool are_alike(const MatrixFacts& a, const MatrixFacts& b) {
  return a.is_symmetric == b.is_symmetric && a.has_skew_couplings == b.has_skew_couplings &&
         a.zero_diagonals == b.zero_diagonals &&
         (a.positive_diagonals > 0) == (b.positive_diagonals > 0) &&
         (a.negative_diagonals > 0) == (b.negative_diagonals > 0);
}

Rung adapt(Rung rung, const KrylovOptions& options, bool is_last) {
  if (options.method != KrylovMethod::automatic && options.method != rung.krylov) {
    rung.krylov = options.method;
    rung.patience.window = std::max(rung.patience.window, 30);
  }
  rung.restart =
      std::min(options.restart.value_or(rung.restart), std::max(options.max_iterations, 1));
  if (is_last) {
    rung.patience = any_progress;
    rung.patience.window =
        rung.krylov == KrylovMethod::gmres ? std::max(any_progress.window, rung.restart) : 250;
  }
  return rung;
}

}  // namespace plinthos
