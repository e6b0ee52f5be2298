#include "multigrid/cycle.hpp"

#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Cycle::Cycle(const Exec& exec, CycleLevels& levels, const Multigrid& method, int columns, int first)
    : exec_(exec),
      cycle_(levels),
      method_(method),
      columns_(columns),
      first_(first),
      vectors_(first) {
  const bool is_double = levels.has_double_vectors;
  for (std::size_t l = first; l < levels.levels.size(); ++l) {
    const CycleLevel& level = levels.levels[l];
    const auto make = [&] { return WorkVector(exec, level.size * columns, is_double); };
    vectors_.push_back({make(), make(), make()});
    for (const PackedMatrix* matrix : {&level.A, &level.P, &level.R}) {
      if (!matrix->parts.empty())
        matrix->halo->reserve(exec, matrix->width * columns * entry_bytes(is_double));
    }
  }
}

Iterate Cycle::zero_iterate(int level) {
  return {vectors_[level].x.view(), vectors_[level].spare.view(), true, columns_};
}

ConstVector Cycle::run_once() {
  Iterate iterate = zero_iterate(first_);
  visit(first_, method_.level(first_).cycle, input(), iterate);
  return iterate.x;
}

ConstVector Cycle::run() {
  // A dense solve alone is one kernel.
  const bool is_direct = cycle_.reaches_coarsest && cycle_.levels.size() == 1;
  if (cycle_.needs_host || is_direct) return run_once();
  replay_.run(exec_, [this] { output_ = run_once(); });
  return output_;
}

/// `type` says how the next level is solved.
void Cycle::visit(int l, CycleType type, ConstVector b, Iterate& iterate) {
  CycleLevel& level = cycle_.levels[l];
  const auto smooth = [&](Preconditioner* smoother) {
    const Phase phase(exec_, "smoothing", l);
    if (smoother != nullptr) smoother->improve(b, iterate);
  };
  smooth(level.before.get());
  if (l + 1 < static_cast<int>(cycle_.levels.size())) {
    {
      const Phase phase(exec_, "restriction", l);
      apply(exec_, level.R, iterate.residual(exec_, level.A, b), vectors_[l + 1].b.view(), {},
            columns_);
    }
    const ConstVector correction = solve_coarse(l + 1, type);
    const Phase phase(exec_, "prolongation", l);
    apply(exec_, level.P, correction, iterate.x, {method_.level(l).correction, 1, iterate.so_far()},
          columns_);
    iterate.is_zero = false;
  }
  smooth(level.after.get());
  if (iterate.is_zero) combine(exec_, level.size * columns_, iterate.x, 0, b);  // no sweeps ran
}

ConstVector Cycle::solve_coarse(int l, CycleType type) {
  CycleLevel& level = cycle_.levels[l];
  const ConstVector b = vectors_[l].b.view();
  Iterate iterate = zero_iterate(l);
  // The second visit of an F-cycle is a V-cycle all the way down.
  const CycleType below = type == CycleType::v ? type : method_.level(l).cycle;
  if (type == CycleType::k && level.krylov) {
    const auto cycle = [this, l, below](ConstVector rhs, Iterate& from) {
      visit(l, below, rhs, from);
    };
    level.krylov->solve(exec_, level.A, cycle, b, iterate);
    return iterate.x;
  }
  visit(l, below, b, iterate);
  const bool is_coarsest =
      cycle_.reaches_coarsest && l + 1 == static_cast<int>(cycle_.levels.size());
  if (type != CycleType::v && !is_coarsest)
    visit(l, type == CycleType::f ? CycleType::v : below, b, iterate);
  return iterate.x;
}

}  // namespace plinthos::PLINTHOS_BACKEND
