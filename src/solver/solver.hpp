// The preconditioner of a matrix whose values may change, and the solves that fall back from one
// method to the next.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "krylov/refinement.hpp"
#include "policy/fallback_chain.hpp"
#include "policy/reuse.hpp"
#include "preparation/prepared_system.hpp"
#include "smoothers/preconditioner.hpp"
#include "solver/advice.hpp"
#include "solver/report.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The method and its precision, for a note.
std::string name_of(const Traits& traits);

/// Every call is collective.
class Solver {
 public:
  /// Builds the first method that suits the system. `formats` are for the Krylov method's product.
  Solver(const Exec& exec, std::unique_ptr<PreparedSystem> system,
         const PreconditionerOptions& options, StorageOptions formats, Role role);

  /// Whether `update` can take this system, which has the pattern of the last.
  bool can_update(const PreparedSystem& system, const PreconditionerOptions& options,
                  Role role) const;

  /// Stays with its method, and keeps of the preconditioner as much as is asked and possible.
  void update(std::unique_ptr<PreparedSystem> system, Reuse asked);

  const PreparedSystem& system() const { return *system_; }
  PreparedSystem& system() { return *system_; }
  const Method& method() const { return chain_.current().method; }
  Preconditioner& preconditioner();
  /// Of the preconditioner that was built last, which may have been freed since.
  const Traits& traits() const { return traits_; }
  Role role() const { return role_; }
  Reuse reused() const { return history_.kept(); }

  /// The current attempt, under these options.
  Attempt current_attempt(KrylovOptions options) const;

  /// z = M·r for the caller's system, whatever its scaling.
  void precondition(const double* r, double* z);

  /// The matrix, and whichever preconditioner is current when it is applied, for vectors with 1 or
  /// batch_columns columns.
  LinearSystem linear_system(int columns = 1);

  /// Goes on from the method that the last successful solve ended with.
  Findings solve(Refinement& refinement, const LinearSystem& system, const KrylovOptions& options,
                 SolveReport& report);

 private:
  friend class SolveCourse;

  Evidence evidence();
  /// Makes that attempt the current one. Returns whether the preconditioner serves it too.
  bool change_to(std::size_t position);
  void drop_preconditioner();
  /// Shortens the cycles of GMRES to what the memory that is free now can hold.
  void fit_basis_in_memory();
  const Problem& current_problem();
  bool is_direct() const { return std::holds_alternative<SparseDirect>(method().kind); }
  /// z = M·r for the Krylov method's system.
  void apply_preconditioner(const double* r, double* z, int columns);
  bool has_own_product() const;
  std::optional<NarrowProblem> narrow_problem();
  void pack_matrix(bool is_seldom_used);
  void choose_by_trial();
  void undo_failed_solve();

  const Exec& exec_;
  std::unique_ptr<PreparedSystem> system_;
  PreconditionerOptions options_;
  StorageOptions formats_;
  Role role_;
  FallbackChain chain_;
  ReuseHistory history_;
  std::optional<PackedMatrix> packed_;
  bool is_packed_plainly_ = false;
  std::unique_ptr<Preconditioner> preconditioner_;
  Traits traits_;
  int longest_restart_ = std::numeric_limits<int>::max();
  Array<double> scaled_;            ///< r, for `precondition`, if the rows are scaled
  bool is_built_ = false;           ///< on every rank
  std::vector<std::string> notes_;  ///< for the next report
};

}  // namespace plinthos::PLINTHOS_BACKEND
