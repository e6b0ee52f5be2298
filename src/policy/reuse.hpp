// When a preconditioner is worth keeping for new values.
#pragma once

#include <optional>

#include "policy/options.hpp"

namespace plinthos {

/// Follows the iterations that a digit of the residual costs.
class ReuseHistory {
 public:
  /// What the current preconditioner kept of the one before.
  Reuse kept() const { return kept_; }

  /// What to keep for new values.
  Reuse choose(Reuse asked, Role role) const;

  void note_fresh_setup();
  /// `was_asked` if the user named what to keep, rather than leaving it automatic.
  void note_update(Reuse kept, bool was_asked);
  void note_solve(int iterations, double digits);

  /// When to give up a preconditioner that was kept automatically, for a fresh one.
  std::optional<StagnationTest> stagnation_test() const;

 private:
  Reuse kept_ = Reuse::none;
  bool was_asked_ = false;
  double fresh_cost_ = 0;  ///< with a preconditioner built from nothing; 0 until it is known
  double last_cost_ = 0;
};

}  // namespace plinthos
