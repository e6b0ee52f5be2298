// The preconditioner of a matrix whose values may change, and the solves that climb the ladder.
#pragma once

#include <memory>

#include "krylov/refinement.hpp"
#include "smoothers/preconditioner.hpp"
#include "solver/ladder.hpp"
#include "solver/problem.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call is collective.
class Solver {
 public:
  /// Builds the first rung that suits the problem.
  Solver(const Exec& exec, std::unique_ptr<Problem> problem, const PreconditionerOptions& options,
         Role role);

  /// Whether `update` can take this problem, which has the pattern of the last.
  bool can_update(const Problem& problem, const PreconditionerOptions& options, Role role) const;
  /// Stays on its rung, and keeps of its preconditioner as much as is asked and possible.
  void update(std::unique_ptr<Problem> problem, Reuse reuse);

  const Matrix& matrix() const { return problem_->matrix(); }
  /// The same matrix, without its zeros if the preconditioner needed that.
  const Matrix& leanest_matrix() const;
  Preconditioner& preconditioner();
  Reuse reused() const { return reused_; }

  /// Takes up to batch_columns solves as far as it can at once, if CG and the preconditioner allow
  /// it.
  void solve_together(const std::vector<Refinement*>& refinements, const PackedMatrix& A,
                      const KrylovOptions& options);
  /// Goes on from the rung that the last successful solve ended on.
  void solve(Refinement& refinement, LinearSystem system, const KrylovOptions& options,
             SolveReport& report);

 private:
  /// The first rung from this one that is worth trying, or the number of rungs.
  std::size_t next_rung(std::size_t from, std::optional<Status> failure);
  void climb_by_trial();
  void forget_failed_climb();
  Reuse choose(Reuse asked) const;
  Rung current_rung(KrylovOptions options) const;

  const Exec& exec_;
  std::unique_ptr<Problem> problem_;
  PreconditionerOptions options_;
  Role role_;
  std::vector<Rung> rungs_;
  std::size_t rung_ = 0;
  std::optional<std::size_t> rung_before_failure_;
  std::unique_ptr<Preconditioner> preconditioner_;
  bool is_built_ = false;           ///< on every rank
  std::vector<std::string> notes_;  ///< for the next report
  Reuse reused_ = Reuse::none;
  bool must_reuse_ = false;
  /// Iterations for each digit gained: with a preconditioner built from nothing, and most recently.
  double fresh_cost_ = 0;
  double last_cost_ = 0;
};

/// Collective: runs the rung's Krylov method on the system, and names it in the report.
void run_rung(Refinement& refinement, const LinearSystem& system, const Rung& rung,
              SolveReport& report);

const char* to_string(Storage storage);

}  // namespace plinthos::PLINTHOS_BACKEND
