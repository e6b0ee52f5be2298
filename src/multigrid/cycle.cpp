#include "multigrid/cycle.hpp"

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
  if (recipe.smoother() != SmootherType::chebyshev && recipe.smoother() != SmootherType::jacobi) {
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
    const double usual = recipe.family == Family::definite ? 1.5 : 1;
    return std::vector<double>(count, recipe.options.smoother.damping.value_or(usual));
  };
  return std::make_unique<PolynomialSmoother<V>>(A, level.A.scalar_rows(), weights(sweeps.before),
                                                 weights(sweeps.after));
}

}  // namespace

template <class V>
Cycle<V>::Cycle(const Exec& exec, const Hierarchy& hierarchy, const DenseSolver* dense,
                const Recipe& recipe, Storage storage)
    : exec_(exec),
      dense_(dense),
      recipe_(recipe),
      levels_(hierarchy.levels.size()),
      can_replay_(hierarchy.levels.front().A.comm().size() == 1) {
  for (int l = 0; l < static_cast<int>(levels_.size()); ++l) {
    const Phase phase(exec, "level", l);
    const Phase packing(exec, "packing");
    const Level& source = hierarchy.levels[l];
    const Scaling& scaling = source.scaling;
    const Size size = source.A.scalar_rows();
    CycleLevel& level = levels_[l];
    for (Array<V>* vector : {&level.b, &level.x, &level.spare}) *vector = Array<V>(exec, size);
    if (is_last(l) && dense != nullptr) break;
    level.A = pack(exec, source.A, storage, {&scaling.left, &scaling.right});
    level.smoother = make_smoother<V>(exec, source, level.A, recipe,
                                      {recipe.sweeps_before(l), recipe.sweeps_after(l)});
    if (l > 0 && recipe.cycle(l) == CycleType::k) {
      level.krylov = std::make_unique<KrylovSteps<V>>(exec, size, recipe.is_symmetric());
    }
    if (is_last(l)) break;
    const Scaling& coarse = hierarchy.levels[l + 1].scaling;
    level.P = pack(exec, source.P, storage, {&scaling.right_inverse, &coarse.right});
    level.R = pack(exec, source.R, storage, {&coarse.left, &scaling.left_inverse});
  }
}

template <class V>
const V* Cycle<V>::run() {
  const auto work = [this] {
    CycleLevel& finest = levels_.front();
    Iterate<V> iterate{finest.x.data(), finest.spare.data()};
    visit(0, recipe_.cycle(1), finest.b.data(), iterate);
    output_ = iterate.x;
  };
  if (can_replay_) {
    replay_.run(exec_, work);
  } else {
    work();
  }
  return output_;
}

/// `type` says how the next level is solved.
template <class V>
void Cycle<V>::visit(int l, CycleType type, const V* b, Iterate<V>& iterate) {
  CycleLevel& level = levels_[l];
  if (is_last(l) && dense_ != nullptr) {
    dense_->solve(exec_, b, iterate.spare);
    return iterate.advance();
  }
  {
    const Phase phase(exec_, "smoothing", l);
    level.smoother->smooth(exec_, Side::before, b, iterate);
  }
  if (!is_last(l)) {
    {
      const Phase phase(exec_, "restriction", l);
      if (!iterate.is_zero) apply<V>(exec_, level.A, iterate.x, iterate.spare, {-1, 1, b});
      apply(exec_, level.R, iterate.is_zero ? b : iterate.spare, levels_[l + 1].b.data());
    }
    const V* correction = solve_coarse(l + 1, type);
    const Phase phase(exec_, "prolongation", l);
    apply<V>(exec_, level.P, correction, iterate.x, {1, 1, iterate.is_zero ? nullptr : iterate.x});
    iterate.is_zero = false;
  }
  const Phase phase(exec_, "smoothing", l);
  level.smoother->smooth(exec_, Side::after, b, iterate);
  if (iterate.is_zero) set_zero(exec_, iterate.x, level.x.size());  // there were no sweeps at all
}

template <class V>
const V* Cycle<V>::solve_coarse(int l, CycleType type) {
  CycleLevel& level = levels_[l];
  Iterate<V> iterate{level.x.data(), level.spare.data()};
  // The second visit of an F-cycle is a V-cycle all the way down.
  const CycleType below = type == CycleType::v ? type : recipe_.cycle(l + 1);
  if (type == CycleType::k && level.krylov) {
    const auto cycle = [this, l](const V* b, Iterate<V>& from) {
      visit(l, recipe_.cycle(l + 1), b, from);
    };
    level.krylov->solve(exec_, level.A, cycle, level.b.data(), iterate);
    return iterate.x;
  }
  visit(l, below, level.b.data(), iterate);
  if (type != CycleType::v && level.smoother) {
    visit(l, type == CycleType::f ? CycleType::v : below, level.b.data(), iterate);
  }
  return iterate.x;
}

template class Cycle<float>;
template class Cycle<double>;

}  // namespace plinthos::PLINTHOS_BACKEND
