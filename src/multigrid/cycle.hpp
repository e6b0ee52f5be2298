// The multigrid cycle, on the packed and scaled copies of a hierarchy.
#pragma once

#include <memory>

#include "multigrid/dense_solver.hpp"
#include "multigrid/hierarchy.hpp"
#include "multigrid/krylov_cycle.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// On vectors of type V. On one rank, applying it allocates nothing and waits for nothing.
template <class V>
class Cycle {
 public:
  /// Collective. It borrows the dense solver, which is null if the hierarchy has none.
  Cycle(const Exec& exec, const Hierarchy& hierarchy, const DenseSolver* dense,
        const Recipe& recipe, Storage storage);

  /// Where the finest level's scaled right-hand side goes.
  V* input() { return levels_.front().b.data(); }
  /// Collective: runs one cycle from zero, and returns where the scaled solution is.
  const V* run();

 private:
  struct CycleLevel {
    PackedMatrix A;
    PackedMatrix P;
    PackedMatrix R;
    std::unique_ptr<Smoother<V>> smoother;
    std::unique_ptr<KrylovSteps<V>> krylov;
    Array<V> b;
    Array<V> x;
    Array<V> spare;
  };

  void visit(int level, CycleType type, const V* b, Iterate<V>& iterate);
  const V* solve_coarse(int level, CycleType type);
  bool is_last(int level) const { return level + 1 == static_cast<int>(levels_.size()); }

  const Exec& exec_;
  const DenseSolver* dense_;
  Recipe recipe_;
  std::vector<CycleLevel> levels_;
  bool can_replay_;
  Replay replay_;
  const V* output_ = nullptr;
};

}  // namespace plinthos::PLINTHOS_BACKEND
