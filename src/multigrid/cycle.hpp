// The multigrid cycle.
#pragma once

#include "multigrid/cycle_levels.hpp"
#include "multigrid/dense_solver.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// On vectors of type V. On one rank, running it allocates nothing and waits for nothing.
template <class V>
class Cycle {
 public:
  /// For vectors with 1 or batch_columns columns. It borrows the rest; the dense solver is null if
  /// the last level is only smoothed.
  Cycle(const Exec& exec, CycleLevels<V>& levels, const DenseSolver* dense, const Recipe& recipe,
        int columns);

  /// Where the finest level's scaled right-hand side goes.
  V* input() { return vectors_.front().b.data(); }
  /// Collective: runs one cycle from zero, and returns where the scaled solution is.
  const V* run();

 private:
  struct Vectors {
    Array<V> b;
    Array<V> x;
    Array<V> spare;
  };

  Iterate<V> zero_iterate(int level);
  void visit(int level, CycleType type, const V* b, Iterate<V>& iterate);
  const V* solve_coarse(int level, CycleType type);

  const Exec& exec_;
  CycleLevels<V>& levels_;
  const DenseSolver* dense_;
  const Recipe& recipe_;
  int columns_;
  std::vector<Vectors> vectors_;
  Replay replay_;
  const V* output_ = nullptr;
};

}  // namespace plinthos::PLINTHOS_BACKEND
