#include "io/gather.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "exec/error.hpp"

namespace plinthos::io {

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
