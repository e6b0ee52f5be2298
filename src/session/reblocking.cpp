#include "session/reblocking.hpp"

#include <algorithm>

#include "exec/error.hpp"
#include "session/host_input.hpp"

namespace plinthos {

Reblocking::Reblocking(const MatrixInput& given, int size,
                       const std::function<GlobalIndex(GlobalIndex)>& column)
    : given_size_(given.block_size), size_(size), places_(block_count(given)) {
  const int group = size_ / given_size_;  // given rows to a row
  const auto column_of = [&](Size k) { return column(global_column(given, k) / group); };
  HostArray<GlobalIndex>& columns = pattern_.columns;
  for (Size first = 0; first < given.rows; first += group) {
    const auto begin = [&](int i) { return item(given.offsets, first + i); };
    for (Size k = begin(0); k < begin(group); ++k) columns.push_back(column_of(k));
    const Index start = pattern_.offsets.back();
    std::sort(columns.begin() + start, columns.end());
    columns.erase(std::unique(columns.begin() + start, columns.end()), columns.end());
    for (int i = 0; i < group; ++i) {
      for (Size k = begin(i); k < begin(i + 1); ++k) {
        const Size block = std::lower_bound(columns.begin() + start, columns.end(), column_of(k)) -
                           columns.begin();
        const Size corner = Size{i} * size_ + global_column(given, k) % group;
        places_[k] = block * size_ * size_ + corner * given_size_;
      }
    }
    pattern_.offsets.push_back(static_cast<Index>(columns.size()));
  }
}

void Reblocking::add(const double* given_values, double* values) const {
  for (const Size place : places_) {
    for (Size i = 0; i < given_size_; ++i) {
      for (Size j = 0; j < given_size_; ++j) values[place + i * size_ + j] += *given_values++;
    }
  }
}

HostMatrix in_blocks(const HostMatrix& matrix, int size) {
  if (size % matrix.block_size != 0) {
    throw InputError(text("blocks of size ", matrix.block_size,
                          " cannot be grouped into blocks of size ", size));
  }
  const int group = size / matrix.block_size;
  HostMatrix result;
  result.first_row = matrix.first_row / group;
  result.global_rows = matrix.global_rows / group;
  result.block_size = size;
  Reblocking reblocking(matrix.input(), size, [](GlobalIndex column) { return column; });
  BlockPattern pattern = reblocking.take_pattern();
  result.offsets = std::move(pattern.offsets);
  result.columns = std::move(pattern.columns);
  result.values.assign(result.columns.size() * size * size, 0.0);
  reblocking.add(matrix.values.data(), result.values.data());
  return result;
}

}  // namespace plinthos
