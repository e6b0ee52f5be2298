#include "multigrid/given_transfers.hpp"

#include "exec/error.hpp"
#include "sparse/import.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::vector<GivenTransfers> import_transfers(const Exec& exec, const Matrix& A,
                                             const std::vector<TransferInput>& inputs) {
  if (!inputs.empty() && A.height > 1) {
    throw InputError("an imported hierarchy needs a matrix of scalars: give a Tpetra::CrsMatrix");
  }
  // A transpose has tidy rows, whatever the original's are.
  const auto transposed = [&](const MatrixInput& input, Index owned_columns) {
    return transpose(exec, import_matrix(exec, A.comm(), input, owned_columns));
  };
  std::vector<GivenTransfers> all;
  for (const auto& [P, R, coarse_rows] : inputs) {
    GivenTransfers& level = all.emplace_back();
    level.R = transposed(P, coarse_rows);
    level.P = transpose(exec, level.R);
    if (R) level.R = transpose(exec, transposed(*R, P.rows));
  }
  return all;
}

Hierarchy build_on_transfers(const Exec& exec, Level finest,
                             const std::vector<GivenTransfers>& given, const Recipe& recipe) {
  Hierarchy hierarchy;
  hierarchy.is_imported = true;
  std::vector<Level>& levels = hierarchy.levels;
  levels.resize(given.size() + 1);
  for (std::size_t k = 0; k < given.size(); ++k) {
    levels[k].P = given[k].P.with(given[k].P.borrow());
    levels[k].R = given[k].R.with(given[k].R.borrow());
    levels[k + 1].modes.count = 1;  // tells restrict_mass that P's columns are about orthonormal
  }
  const bool is_small = given.back().R.global_unknowns() <= recipe.options.coarse_size;
  hierarchy.ends_dense = is_small && recipe.options.inverts_coarsest;
  refresh_hierarchy(exec, hierarchy, std::move(finest), recipe, true);
  if (is_small) return hierarchy;

  levels.back().modes = {};
  Hierarchy rest = build_hierarchy(exec, std::move(levels.back()), recipe);
  levels.pop_back();
  for (Level& level : rest.levels) levels.push_back(std::move(level));
  hierarchy.ends_dense = rest.ends_dense;
  return hierarchy;
}

}  // namespace plinthos::PLINTHOS_BACKEND
