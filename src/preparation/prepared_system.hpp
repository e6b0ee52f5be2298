// From the caller's matrix and hints to the clean problem that methods are built for, and the way
// back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coarsening/split_system.hpp"
#include "krylov/iteration.hpp"
#include "policy/system_facts.hpp"
#include "preparation/elimination.hpp"
#include "preparation/node_recovery.hpp"
#include "preparation/symmetrising_scale.hpp"
#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The Krylov method works on the caller's matrix, scaled if that makes it symmetric. The problem
/// is that matrix with its fixed rows decoupled. Every call is collective.
class PreparedSystem {
 public:
  /// Checks A, which it may borrow. Without a block size it looks for one.
  PreparedSystem(const Exec& exec, const Matrix& A, std::optional<int> block_size,
                 const NearNullspaceInput& near_nullspace);

  const SystemFacts& facts() const { return facts_; }

  /// If so, the problem's pattern depends on the values.
  bool has_dropped_zeros() const { return has_dropped_zeros_; }

  /// Adds to the facts. `last` may be the system of other values on the same pattern.
  void enquire(const Enquiry& enquiry, const PreparedSystem* last = nullptr);

  /// With sorted and merged rows, in the blocks of the nodes.
  const Problem& problem() const { return recovered_ ? *recovered_ : problem_; }

  /// The problem's matrix in the caller's numbering.
  const Matrix& matrix() const { return problem_.A; }

  /// The same in scalars and with its constraints marked, or null if it has none. The first call
  /// finds out.
  const Problem* saddle_point();

  /// What that matrix lacks of the Krylov method's.
  const Elimination& elimination() const { return *elimination_; }

  /// Makes room for the solve phase.
  void reserve(int columns);

  /// z = M·r for the Krylov method's system, given an M for the problem.
  void precondition(Preconditioner& M, const double* r, double* z, int columns);
  void precondition(const LinearMap& M, const double* r, double* z, int columns);

  /// How the Krylov method's system stands to the caller's.
  Preparation preparation() const;

  /// A line for each of the caller's hints that this method has no use for.
  std::vector<std::string> unused_input(const Method& method, const Traits& built) const;

  /// Whether the caller has given neither a near-nullspace nor anything in its place.
  bool could_take_modes() const {
    return !has_modes_ && !has_coordinates_ && !facts_.has_gradient && facts_.given_levels == 0;
  }

  /// Throws an InputError that names a row which is empty while b is not zero there.
  void refuse_empty_rows(const double* b) const;

 private:
  void prepare(const NearNullspaceInput& near_nullspace);
  void find_blocks(const NearNullspaceInput& near_nullspace);
  void recover_nodes();
  void examine_definite(Problem& problem, const Points& points);

  const Exec& exec_;
  Matrix sorted_;  ///< the caller's, in the blocks of the nodes
  SystemFacts facts_;
  Problem problem_;
  std::optional<Elimination> elimination_;
  std::optional<RecoveredNodes> nodes_;  ///< these two where the unknowns had to be renumbered
  std::optional<Problem> recovered_;
  std::optional<SymmetrisingScale> scale_;
  std::optional<Array<double>> equilibration_;
  bool has_modes_ = false;  ///< these two as the caller gave them
  bool has_coordinates_ = false;
  bool has_dropped_zeros_ = false;
  bool has_sought_constraints_ = false;
  std::optional<Problem> saddle_point_;
  std::shared_ptr<SplitLayout> split_layout_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
