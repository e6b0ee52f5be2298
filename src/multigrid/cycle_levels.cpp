#include "multigrid/cycle_levels.hpp"

#include "method/properties.hpp"
#include "multigrid/copies.hpp"
#include "multigrid/nested_method.hpp"
#include "smoothers/relaxation.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

void pack_transfers(const Exec& exec, SetupLevel& fine, const Scaling& coarse, Storage storage,
                    CycleLevel& packed) {
  packed.R = pack(exec, fine.R, storage, {&coarse.left, &fine.scaling.left_inverse});
  fine.R = {};
  packed.P = pack(exec, fine.P, storage, {&fine.scaling.right_inverse, &coarse.right});
  fine.P = {};
}

void add_smoothers(const Builder& build, const Level& plan, const SetupLevel& source,
                   bool has_double_vectors, CycleLevel& level) {
  const auto make = [&](const Method& method) -> std::shared_ptr<Preconditioner> {
    const auto* relaxation = std::get_if<Relaxation>(&method.kind);
    if (relaxation == nullptr || !share_scaling(*relaxation, *scaling_relaxation(plan)))
      return nest_method(build, method, source, level.A, has_double_vectors);
    return make_relaxation(build.exec, *relaxation,
                           {*source.problem, source.scaling, level.A, has_double_vectors});
  };
  if (plan.sides != SmoothingSides::post) level.before = make(*plan.smoother);
  if (plan.sides == SmoothingSides::pre) return;
  if (plan.post_smoother) {
    level.after = make(*plan.post_smoother);
  } else {
    level.after = level.before ? level.before : make(*plan.smoother);
  }
}

/// A cycle's rounding errors lie partly outside the range of a singular matrix, and must not be
/// divided by a pivot that is only rounding too.
Method as_coarse_solver(Method method) {
  constexpr double least_coarse_pivot = 1e-8;
  if (auto* direct = std::get_if<SparseDirect>(&method.kind))
    direct->least_pivot = larger(direct->least_pivot, least_coarse_pivot);
  return method;
}

}  // namespace

CycleLevels pack_levels(const Builder& build, const Multigrid& method, Hierarchy& hierarchy,
                        Storage storage, std::unique_ptr<Preconditioner> dense) {
  const Exec& exec = build.exec;
  const auto count = static_cast<int>(hierarchy.levels.size());
  const bool has_double_vectors = method.has_double_vectors || storage == Storage::fp64;
  const int columns = columns_for(hierarchy.levels.front().problem->copies);
  CycleLevels cycle;
  cycle.has_double_vectors = has_double_vectors;
  cycle.reaches_coarsest = hierarchy.reaches_coarsest;
  cycle.needs_host = needs_host({method});
  for (int l = 0; l < count; ++l) {
    const Phase phase(exec, "level", l);
    const Phase packing(exec, "packing");
    SetupLevel& source = hierarchy.levels[l];
    CycleLevel& level = cycle.levels.emplace_back();
    const bool is_last = l + 1 == count;
    level.size = source.problem->A.scalar_rows();
    if (!is_last) pack_transfers(exec, source, hierarchy.levels[l + 1].scaling, storage, level);
    const Factors factors{&source.scaling.left, &source.scaling.right};
    if (l == 0 && hierarchy.is_finest_accurate) {
      level.A = pack_accurately(exec, source.problem->A, storage, factors);
    } else if (!is_last || !dense) {
      level.A = pack(exec, source.problem->A, storage, factors);
    }
    if (is_last && hierarchy.reaches_coarsest) {
      level.before = dense ? std::move(dense)
                           : nest_method(build, as_coarse_solver(*method.coarsest), source, level.A,
                                         has_double_vectors);
    } else {
      if (columns == 1 && is_cut_short(method, l + 1, source.problem->A.global_unknowns())) {
        level.before = nest_method(build, {remainder(method)}, source, level.A, has_double_vectors);
      } else {
        add_smoothers(build, method.level(l), source, has_double_vectors, level);
      }
      if (l > 0 && method.level(l - 1).cycle == CycleType::k) {
        level.krylov = std::make_unique<KrylovSteps>(exec, level.size * columns, has_double_vectors,
                                                     is_symmetric(method));
      }
    }
    source.problem.reset();
    if (l > 0) source.scaling = {};
  }
  return cycle;
}

}  // namespace plinthos::PLINTHOS_BACKEND
