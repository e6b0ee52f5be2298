// From a stored matrix back to the arrays that the caller uploaded.
#include <algorithm>

#include "amgx/matrix.hpp"
#include "sparse/input_checks.hpp"

namespace plinthos::amgx {

void* Matrix::download(int* offsets, int* columns, void* values) {
  const MatrixInput input = stored()->input();
  const Size area = Size{input.block_size} * input.block_size;
  HostArray<Index> starts = to_host(stored_->offsets.data(), stored_->offsets.size());
  const HostArray<GlobalIndex> all_columns = columns_to_host(input.columns, starts.back());
  HostArray<double> all_values = to_host(input.values, stored_->values.size());
  if (resources_->has_column_major_blocks()) transpose_blocks(all_values, input.block_size);

  const Index apart = stored_->has_separate_diagonal ? 1 : 0;
  HostArray<Index> kept_columns;
  HostArray<double> kept_values;
  HostArray<double> diagonal;
  for (Index row = 0; row < input.rows; ++row) {
    const Index end = starts[row + 1] - apart;
    for (Index k = starts[row]; k < end; ++k) {
      require_countable(all_columns[k], "columns");
      kept_columns.push_back(static_cast<Index>(all_columns[k]));
    }
    const double* const last = all_values.data() + end * area;
    kept_values.insert(kept_values.end(), last - (end - starts[row]) * area, last);
    diagonal.insert(diagonal.end(), last, last + apart * area);
  }
  for (Index row = 0; row <= input.rows; ++row) starts[row] -= row * apart;

  const auto give = [&](void* to, const auto& items, const char* name) {
    const auto bytes = static_cast<Size>(items.size() * sizeof items[0]);
    if (bytes > 0) memory_->copy(given(to, name), items.data(), bytes);
  };
  const auto give_reals = [&](void* to, const HostArray<double>& reals) {
    if (!mode_.has_float_matrix) return give(to, reals, "the array of values");
    give(to, std::vector<float>(reals.begin(), reals.end()), "the array of values");
  };
  give(offsets, starts, "the array of row offsets");
  give(columns, kept_columns, "the array of columns");
  give_reals(values, kept_values);
  downloaded_diagonal_.resize(diagonal.size());
  give_reals(downloaded_diagonal_.data(), diagonal);
  return diagonal.empty() ? nullptr : downloaded_diagonal_.data();
}

}  // namespace plinthos::amgx
