#include "multigrid/cycle.hpp"

#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

template <class V>
Cycle<V>::Cycle(const Exec& exec, CycleLevels<V>& levels, const DenseSolver* dense,
                const Recipe& recipe, int columns)
    : exec_(exec), levels_(levels), dense_(dense), recipe_(recipe), columns_(columns) {
  for (const CycleLevel<V>& level : levels) {
    const Size size = level.size * columns;
    vectors_.push_back({Array<V>(exec, size), Array<V>(exec, size), Array<V>(exec, size)});
    for (const PackedMatrix* matrix : {&level.A, &level.P, &level.R}) {
      if (matrix->halo) matrix->halo->reserve(exec, matrix->width * columns * Size{sizeof(V)});
    }
  }
}

template <class V>
Iterate<V> Cycle<V>::zero_iterate(int level) {
  return {vectors_[level].x.data(), vectors_[level].spare.data(), true, columns_};
}

template <class V>
const V* Cycle<V>::run() {
  const auto work = [this] {
    Iterate<V> iterate = zero_iterate(0);
    visit(0, recipe_.cycle(1), input(), iterate);
    output_ = iterate.x;
  };
  // Messages need the host between the kernels, and a dense solve alone is one kernel.
  const SharedHalo& halo = levels_.front().A.halo;
  if (halo && halo->comm().size() == 1) {
    replay_.run(exec_, work);
  } else {
    work();
  }
  return output_;
}

/// `type` says how the next level is solved.
template <class V>
void Cycle<V>::visit(int l, CycleType type, const V* b, Iterate<V>& iterate) {
  CycleLevel<V>& level = levels_[l];
  if (!level.smoother) {
    dense_->solve(exec_, b, iterate.spare, columns_);
    return iterate.advance();
  }
  const auto smooth = [&](Side side) {
    const Phase phase(exec_, "smoothing", l);
    level.smoother->smooth(exec_, side, b, iterate);
  };
  smooth(Side::before);
  if (l + 1 < static_cast<int>(levels_.size())) {
    {
      const Phase phase(exec_, "restriction", l);
      if (!iterate.is_zero)
        apply<V>(exec_, level.A, iterate.x, iterate.spare, {-1, 1, b}, columns_);
      apply<V>(exec_, level.R, iterate.is_zero ? b : iterate.spare, vectors_[l + 1].b.data(), {},
               columns_);
    }
    const V* correction = solve_coarse(l + 1, type);
    const Phase phase(exec_, "prolongation", l);
    apply<V>(exec_, level.P, correction, iterate.x, {1, 1, iterate.is_zero ? nullptr : iterate.x},
             columns_);
    iterate.is_zero = false;
  }
  smooth(Side::after);
  if (iterate.is_zero) combine<V>(exec_, level.size * columns_, iterate.x, 0, b);  // no sweeps ran
}

template <class V>
const V* Cycle<V>::solve_coarse(int l, CycleType type) {
  CycleLevel<V>& level = levels_[l];
  const V* b = vectors_[l].b.data();
  Iterate<V> iterate = zero_iterate(l);
  // The second visit of an F-cycle is a V-cycle all the way down.
  const CycleType below = type == CycleType::v ? type : recipe_.cycle(l + 1);
  if (type == CycleType::k && level.krylov) {
    const auto cycle = [this, l, below](const V* rhs, Iterate<V>& from) {
      visit(l, below, rhs, from);
    };
    level.krylov->solve(exec_, level.A, cycle, b, iterate);
    return iterate.x;
  }
  visit(l, below, b, iterate);
  if (type != CycleType::v && level.smoother)
    visit(l, type == CycleType::f ? CycleType::v : below, b, iterate);
  return iterate.x;
}

template class Cycle<float>;
template class Cycle<double>;

}  // namespace plinthos::PLINTHOS_BACKEND
