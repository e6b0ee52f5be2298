#include "trilinos/local_blocks.hpp"

#include <algorithm>
#include <numeric>

#include "session/host_input.hpp"

namespace plinthos {
namespace {

/// For the matrix whose rows and columns are groups of `group` given ones.
GhostPlan plan_ghosts(const Communicator& comm, const MatrixInput& given, int group) {
  const Partition partition(comm, given.rows / group);
  std::vector<GlobalIndex> read;
  for (Size k = 0; k < block_count(given); ++k) {
    const GlobalIndex column = global_column(given, k) / group;
    if (!partition.owns(column)) read.push_back(column);
  }
  return {partition, std::move(read)};
}

}  // namespace

LocalBlocks::LocalBlocks(const Communicator& comm, const MatrixInput& given, int size)
    : block_size(size),
      ghost_plan(plan_ghosts(comm, given, size / given.block_size)),
      reblocking_(given, size, [this](GlobalIndex column) { return ghost_plan.local(column); }) {
  const BlockPattern pattern = reblocking_.take_pattern();
  offsets.assign(pattern.offsets.begin(), pattern.offsets.end());
  columns.assign(pattern.columns.begin(), pattern.columns.end());
  values.resize(columns.size() * block_area());
  column_ids.resize(ghost_plan.owned);
  std::iota(column_ids.begin(), column_ids.end(), ghost_plan.first);
  column_ids.insert(column_ids.end(), ghost_plan.ghosts.begin(), ghost_plan.ghosts.end());
}

void LocalBlocks::assign(const double* given_values) {
  std::fill(values.begin(), values.end(), 0.0);
  reblocking_.add(given_values, values.data());
}

MatrixInput LocalBlocks::input() const {
  return {rows(),
          block_size,
          offsets.data(),
          columns.data(),
          values.data(),
          column_ids.data(),
          static_cast<Size>(column_ids.size())};
}

std::vector<double> LocalBlocks::diagonal_blocks() const {
  std::vector<double> blocks(rows() * block_area());
  for (Index row = 0; row < rows(); ++row) {
    for (Size k = offsets[row]; k < offsets[row + 1]; ++k) {
      if (columns[k] != row) continue;
      std::copy_n(&values[k * block_area()], block_area(), &blocks[row * block_area()]);
    }
  }
  return blocks;
}

Size LocalBlocks::scalar_row_length(Index row) const {
  return (offsets[row / block_size + 1] - offsets[row / block_size]) * block_size;
}

Size LocalBlocks::longest_scalar_row() const {
  Size longest = 0;
  for (Index row = 0; row < rows(); ++row) {
    longest = std::max(longest, scalar_row_length(row * block_size));
  }
  return longest;
}

}  // namespace plinthos
