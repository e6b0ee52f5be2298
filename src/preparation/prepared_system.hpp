// From the caller's matrix and hints to the problem that methods are built for.
#pragma once

#include <optional>

#include "coarsening/problem.hpp"
#include "policy/system_facts.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call is collective.
class PreparedSystem {
 public:
  /// Checks A, which it may borrow. Without a block size it looks for one.
  PreparedSystem(const Exec& exec, const Matrix& A, std::optional<int> block_size,
                 const NearNullspaceInput& near_nullspace);

  const SystemFacts& facts() const { return facts_; }

  /// With sorted and merged rows, in the blocks of the nodes.
  const Problem& problem() const { return problem_; }

  /// The same in scalars and with its constraints marked, or null if it has none. The first call
  /// finds out.
  const Problem* saddle_point();

  /// Throws an InputError that names a row which is empty while b is not zero there.
  void refuse_empty_rows(const double* b) const;

 private:
  const Exec& exec_;
  SystemFacts facts_;
  Problem problem_;
  bool has_sought_constraints_ = false;
  std::optional<Problem> saddle_point_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
