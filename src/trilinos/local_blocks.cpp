#include "trilinos/local_blocks.hpp"

#include <algorithm>
#include <numeric>

#include "trilinos/fingerprint.hpp"

namespace plinthos {
namespace {

template <class T>
void sort_distinct(std::vector<T>& items, std::size_t from) {
  std::sort(items.begin() + from, items.end());
  items.erase(std::unique(items.begin() + from, items.end()), items.end());
}

GlobalIndex global_column(const MatrixInput& matrix, Size k) {
  const GlobalIndex column = item(matrix.columns, k);
  return matrix.column_ids != nullptr ? matrix.column_ids[column] : column;
}

}  // namespace

LocalBlocks::LocalBlocks(const MatrixInput& given, GlobalIndex first_row, int size)
    : block_size(size), given_block_size_(given.block_size), places_(block_count(given)) {
  const int group = size / given.block_size;  // given rows to a row
  const RowRange mine{first_row / group, (first_row + given.rows) / group};
  column_ids.resize(mine.size());
  std::iota(column_ids.begin(), column_ids.end(), mine.begin);
  for (Size k = 0; k < block_count(given); ++k) {
    const GlobalIndex id = global_column(given, k) / group;
    if (!mine.contains(id)) column_ids.push_back(id);
  }
  sort_distinct(column_ids, mine.size());

  const auto local_column = [&](Size k) {
    const GlobalIndex id = global_column(given, k) / group;
    if (mine.contains(id)) return static_cast<Index>(id - mine.begin);
    const auto ghost = std::lower_bound(column_ids.begin() + mine.size(), column_ids.end(), id);
    return static_cast<Index>(ghost - column_ids.begin());
  };
  for (Size first = 0; first < given.rows; first += group) {
    const auto begin = [&](int i) { return item(given.offsets, first + i); };
    for (Size k = begin(0); k < begin(group); ++k) columns.push_back(local_column(k));
    sort_distinct(columns, offsets.back());
    for (int i = 0; i < group; ++i) {
      for (Size k = begin(i); k < begin(i + 1); ++k) {
        const auto block =
            std::lower_bound(columns.begin() + offsets.back(), columns.end(), local_column(k));
        const Size corner = Size{i} * size + global_column(given, k) % group;
        places_[k] = (block - columns.begin()) * block_area() + corner * given.block_size;
      }
    }
    offsets.push_back(static_cast<Size>(columns.size()));
  }
  values.resize(columns.size() * block_area());
}

void LocalBlocks::assign(const double* given_values) {
  std::fill(values.begin(), values.end(), 0.0);
  for (const Size place : places_) {
    for (Size i = 0; i < given_block_size_; ++i) {
      for (Size j = 0; j < given_block_size_; ++j)
        values[place + i * block_size + j] += *given_values++;
    }
  }
}

Size LocalBlocks::given_value_count() const {
  return static_cast<Size>(places_.size()) * given_block_size_ * given_block_size_;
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
