// The multigrid cycle: smooth, correct by P·(the next level's solution for R·r), and smooth again.
#pragma once

#include "multigrid/cycle_levels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// On one rank, running it allocates nothing and waits for nothing.
class Cycle {
 public:
  /// For vectors with as many columns as `apply` takes, from level `first` down. It borrows the
  /// levels and the method.
  Cycle(const Exec& exec, CycleLevels& levels, const Multigrid& method, int columns, int first = 0);

  /// Where the first level's scaled right-hand side goes.
  Vector input() { return vectors_[first_].b.view(); }

  /// Collective: runs one cycle from zero, and returns where the scaled solution is.
  ConstVector run();
  /// The same, with no graph made for the next time.
  ConstVector run_once();

 private:
  struct Vectors {
    WorkVector b;
    WorkVector x;
    WorkVector spare;
  };

  Iterate zero_iterate(int level);
  void visit(int level, CycleType type, ConstVector b, Iterate& iterate);
  ConstVector solve_coarse(int level, CycleType type);

  const Exec& exec_;
  CycleLevels& cycle_;
  const Multigrid& method_;
  int columns_;
  int first_;
  std::vector<Vectors> vectors_;
  Replay replay_;
  ConstVector output_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
