#include "multigrid/hierarchy.hpp"

#include "smoothers/relaxation.hpp"
#include "smoothers/scaling.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Scaling scale(const Exec& exec, const Problem& problem, const Relaxation* relaxation) {
  const Phase phase(exec, "scaling");
  if (relaxation != nullptr) return scaling_for(exec, *relaxation, problem);
  return root_scaling(exec, problem.reference, problem.A.height);
}

bool takes_any_size(const OptionalMethod& coarsest) {
  return coarsest && std::holds_alternative<SparseDirect>((*coarsest).kind);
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
    level.scaling = scale(exec, *problem, is_coarsest ? nullptr : scaling_relaxation(plan));

    const bool may_go_on = is_given || (!is_small && number + 1 < method.max_levels);
    if (reuse == Reuse::none && may_go_on)
      coarseners.push_back(make_coarsener(exec, plan.coarsening));
    if (number == static_cast<int>(coarseners.size())) return hierarchy;
    std::optional<Coarsened> next = coarseners[number]->coarsen(*problem, level.scaling, reuse);
    if (!next) {
      coarseners.resize(number);
      return hierarchy;
    }
    level.P = std::move(next->P);
    level.R = std::move(next->R);
    problem = std::make_shared<Problem>(std::move(next->coarse));
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
