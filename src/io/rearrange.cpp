#include "io/rearrange.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "exec/error.hpp"

namespace plinthos::io {

HostMatrix in_blocks(const HostMatrix& matrix, int size) {
  const Size small = matrix.block_size;
  if (size % small != 0)
    throw InputError(
        text("blocks of size ", small, " cannot be grouped into blocks of size ", size));
  const auto factor = static_cast<Index>(size / small);
  HostMatrix result;
  result.first_row = matrix.first_row / factor;
  result.global_rows = matrix.global_rows / factor;
  result.block_size = size;
  std::vector<GlobalIndex> columns;
  for (Index first = 0; first < matrix.rows(); first += factor) {
    columns.clear();
    for (Index entry = matrix.offsets[first]; entry < matrix.offsets[first + factor]; ++entry)
      columns.push_back(matrix.columns[entry] / factor);
    std::sort(columns.begin(), columns.end());
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    result.columns.insert(result.columns.end(), columns.begin(), columns.end());
    result.values.resize(result.columns.size() * size * size, 0.0);
    for (Index row = first; row < first + factor; ++row) {
      for (Index entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
        const GlobalIndex column = matrix.columns[entry];
        const Size block =
            result.offsets.back() +
            (std::lower_bound(columns.begin(), columns.end(), column / factor) - columns.begin());
        const Size corner = (block * size + (row - first) * small) * size + column % factor * small;
        for (Size k = 0; k < small * small; ++k)
          result.values[corner + k / small * size + k % small] +=
              matrix.values[entry * small * small + k];
      }
    }
    result.offsets.push_back(static_cast<Index>(result.columns.size()));
  }
  return result;
}

HostMatrix gather(HostMatrix matrix, const Communicator& comm) {
  if (comm.size() == 1) return matrix;
  const Size entries = comm.reduce(Size{matrix.offsets.back()}, Reduction::sum);
  if (std::max(entries, matrix.global_rows) > std::numeric_limits<Index>::max()) {
    throw InputError(text("the matrix has ", entries,
                          " blocks, and the limit for gathering it on one rank is ",
                          std::numeric_limits<Index>::max()));
  }
  HostArray<Index> lengths(matrix.rows());
  for (Index row = 0; row < matrix.rows(); ++row)
    lengths[row] = matrix.offsets[row + 1] - matrix.offsets[row];
  lengths = gather(std::move(lengths), comm);
  matrix.offsets.resize(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), matrix.offsets.begin() + 1);
  matrix.columns = gather(std::move(matrix.columns), comm);
  matrix.values = gather(std::move(matrix.values), comm);
  return matrix;
}

}  // namespace plinthos::io
