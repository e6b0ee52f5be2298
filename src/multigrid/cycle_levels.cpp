#include "multigrid/cycle_levels.hpp"

#include "smoothers/braess_sarazin.hpp"
#include "smoothers/multicolour.hpp"
#include "smoothers/polynomial.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

template <class V>
std::unique_ptr<Smoother<V>> make_smoother(const Exec& exec, const Level& level,
                                           const PackedMatrix& A, const Recipe& recipe,
                                           Sweeps sweeps) {
  if (recipe.family == Family::saddle_point) {
    return make_braess_sarazin<V>(exec, level.A, A, level.fields, level.splitting, level.scaling,
                                  sweeps);
  }
  if (!recipe.has_polynomial_smoother()) {
    return make_multicolour<V>(exec, level.A, A, level.scaling, recipe.smoother(), sweeps,
                               recipe.options.smoother.damping.value_or(1));
  }
  const auto weights = [&](int count) {
    if (recipe.smoother() == SmootherType::chebyshev) {
      std::vector<double> chebyshev = chebyshev_weights(count);
      // Jacobi's scaling bounds the spectrum by 1.6 rather than by 1.
      for (double& weight : chebyshev) weight /= recipe.family == Family::definite ? 1 : 1.6;
      return chebyshev;
    }
    // A definite matrix is scaled by its ℓ1 sums, which are about twice its diagonal.
    const std::optional<double> damping = recipe.options.smoother.damping;
    return std::vector<double>(count, recipe.family == Family::definite
                                          ? smaller(2 * damping.value_or(0.75), 1.9)
                                          : damping.value_or(1));
  };
  return std::make_unique<PolynomialSmoother<V>>(A, level.A.scalar_rows(), weights(sweeps.before),
                                                 weights(sweeps.after));
}

}  // namespace

template <class V>
CycleLevels<V> pack_levels(const Exec& exec, Hierarchy& hierarchy, const Recipe& recipe,
                           Storage storage) {
  const auto count = static_cast<int>(hierarchy.levels.size());
  // Only beside a cycle in halves is there room for patterns that a re-setup may never ask for.
  if (storage != Storage::fp16 && !hierarchy.is_refreshed) {
    for (Level& level : hierarchy.levels) level.half_product = {};
  }
  CycleLevels<V> levels(count);
  for (int l = 0; l < count; ++l) {
    const Phase phase(exec, "level", l);
    const Phase packing(exec, "packing");
    Level& source = hierarchy.levels[l];
    const Scaling& scaling = source.scaling;
    CycleLevel<V>& level = levels[l];
    level.size = source.A.scalar_rows();
    if (l + 1 < count) {
      const Scaling& coarse = hierarchy.levels[l + 1].scaling;
      level.R = pack(exec, source.R, storage, {&coarse.left, &scaling.left_inverse});
      // Re-setup can transpose P again. Only for the wide blocks of a near-nullspace is that slow.
      if (source.modes.count == 0) source.R = {};
      level.P = pack(exec, source.P, storage, {&scaling.right_inverse, &coarse.right});
    }
    if (l + 1 < count || !hierarchy.ends_dense) {
      level.A = pack(exec, source.A, storage, {&scaling.left, &scaling.right});
      level.smoother = make_smoother<V>(exec, source, level.A, recipe,
                                        {recipe.sweeps_before(l), recipe.sweeps_after(l)});
      if (l > 0 && recipe.cycle(l) == CycleType::k)
        level.krylov = std::make_unique<KrylovSteps<V>>(exec, level.size, recipe.is_symmetric());
    }
    shed(source, l == 0, recipe);
  }
  return levels;
}

template CycleLevels<float> pack_levels(const Exec&, Hierarchy&, const Recipe&, Storage);
template CycleLevels<double> pack_levels(const Exec&, Hierarchy&, const Recipe&, Storage);

}  // namespace plinthos::PLINTHOS_BACKEND
