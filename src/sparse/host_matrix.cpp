#include "sparse/host_matrix.hpp"

#include <algorithm>

#include "exec/threads.hpp"

namespace plinthos {

RowRange even_share(GlobalIndex rows, int rank, int ranks) {
  const auto start = [&](GlobalIndex r) { return rows / ranks * r + std::min(r, rows % ranks); };
  return {start(rank), start(rank + 1)};
}

MatrixInput HostMatrix::input() const {
  return {rows(), block_size, offsets.data(), columns.data(), values.data()};
}

HostArray<double> multiply(const HostMatrix& matrix, const double* whole_x) {
  const Size size = matrix.block_size;
  HostArray<double> y(matrix.unknowns());
  for_each_chunk(matrix.rows(), 1 << 14, [&](Size begin, Size end) {
    for (Size row = begin; row < end; ++row) {
      for (Size i = 0; i < size; ++i) {
        double sum = 0;
        for (Size entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
          const double* a = &matrix.values[(entry * size + i) * size];
          const double* x = whole_x + matrix.columns[entry] * size;
          for (Size j = 0; j < size; ++j) sum += a[j] * x[j];
        }
        y[row * size + i] = sum;
      }
    }
  });
  return y;
}

NearNullspaceInput System::near_nullspace() const {
  NearNullspaceInput input{nullspace.input(), coordinates.input()};
  if (gradient) input.gradient = gradient->input();
  if (curl) input.curl = curl->input();
  input.fields = fields.input();
  if (schur) input.schur = schur->input();
  return input;
}

}  // namespace plinthos
