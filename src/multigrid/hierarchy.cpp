#include "multigrid/hierarchy.hpp"

#include "multigrid/fill.hpp"
#include "smoothers/relaxation.hpp"
#include "smoothers/scaling.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A level without a relaxation is scaled in the manner of the one above. Otherwise the transfers
/// between them would carry the root of the matrix's unit, which fp16 may not hold.
Scaling scale(const Exec& exec, const Problem& problem, const Relaxation* relaxation,
              bool is_one_sided_above) {
  const Phase phase(exec, "scaling");
  if (relaxation != nullptr) return scaling_for(exec, *relaxation, problem);
  return (is_one_sided_above ? row_scaling : root_scaling)(exec, problem.reference,
                                                           problem.A.height);
}

bool takes_any_size(const OptionalMethod& coarsest) {
  return coarsest && std::holds_alternative<SparseDirect>((*coarsest).kind);
}

/// Adds a coarsener, and runs it.
std::optional<Coarsened> coarsen_anew(const Exec& exec, const Coarsening& planned,
                                      const SetupLevel& level, FillGuard& fill,
                                      Coarseners& coarseners) {
  for (;; coarseners.pop_back()) {
    const Coarsening method = fill.allowed(planned);
    std::optional<Coarsened> next = coarseners.emplace_back(make_coarsener(exec, method))
                                        ->coarsen(*level.problem, level.scaling, Reuse::none);
    if (!next || fill.admits(method, next->coarse.A)) return next;
  }
}

}  // namespace

const Relaxation* scaling_relaxation(const Level& level) {
  const auto* first = std::get_if<Relaxation>(&(*level.smoother).kind);
  if (first != nullptr || !level.post_smoother) return first;
  return std::get_if<Relaxation>(&(*level.post_smoother).kind);
}

Hierarchy build_hierarchy(const Exec& exec, const Multigrid& method, const Problem& finest,
                          Coarseners& coarseners, Reuse reuse) {
  Hierarchy hierarchy;
  FillGuard fill(exec, finest.A);
  auto problem = std::make_shared<Problem>(finest.borrow());
  for (int number = 0;; ++number) {
    const Phase phase(exec, "level", number);
    const Level& plan = method.level(number);
    const bool is_given = plan.coarsening.space == CoarseSpace::given && problem->given_transfers;
    const bool is_small = !is_given && problem->A.global_unknowns() <= method.coarse_size;
    const bool is_coarsest = is_small && method.coarsest;
    hierarchy.reaches_coarsest = is_coarsest || takes_any_size(method.coarsest);
    SetupLevel& level = hierarchy.levels.emplace_back();
    level.problem = problem;
    level.scaling = scale(exec, *problem, is_coarsest ? nullptr : scaling_relaxation(plan),
                          number > 0 && hierarchy.levels[number - 1].scaling.is_one_sided);

    const bool may_go_on = is_given || (!is_small && number + 1 < method.max_levels);
    std::optional<Coarsened> next;
    if (reuse == Reuse::none && may_go_on) {
      next = coarsen_anew(exec, plan.coarsening, level, fill, coarseners);
    } else if (number < static_cast<int>(coarseners.size())) {
      next = coarseners[number]->coarsen(*problem, level.scaling, reuse);
      if (next) fill.add(next->coarse.A);
    }
    if (!next) {
      coarseners.resize(number);
      hierarchy.summaries = fill.levels();
      hierarchy.depends_on_values = fill.has_dropped_zeros();
      return hierarchy;
    }
    level.P = std::move(next->P);
    level.R = std::move(next->R);
    problem = std::make_shared<Problem>(std::move(next->coarse));
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
