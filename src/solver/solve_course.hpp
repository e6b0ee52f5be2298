// The course of one solve: the solver's current attempt and, where that fails, the others.
#pragma once

#include "policy/outlook.hpp"
#include "solver/advice.hpp"
#include "solver/solver.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call is collective. Once an attempt has run, a lack of memory only skips methods: the
/// refinement keeps its best x, and the report says what did not fit.
class SolveCourse {
 public:
  SolveCourse(Solver& solver, Refinement& refinement, const LinearSystem& system,
              const KrylovOptions& options, SolveReport& report);

  /// Returns what it found out, if the solve has not converged.
  Findings run();

 private:
  void run_attempt();
  bool has_stalled() const;
  /// Returns whether the system has no solution, which no change of method can mend.
  bool settle_if_inconsistent();
  /// Runs the next attempt that fits. Returns false if there is none.
  bool fall_back();
  std::optional<std::size_t> choose_next();
  Forecast forecast_direct();
  Evidence evidence();
  /// Returns the message if memory ran out on any rank.
  std::optional<std::string> lacks_memory(const std::function<void()>& work) const;
  double digits_left() const;

  Solver& solver_;
  Refinement& refinement_;
  const LinearSystem& system_;
  const KrylovOptions& options_;
  SolveReport& report_;
  Outlook outlook_;
  Status worst_ = Status::stagnation;
  Findings findings_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
