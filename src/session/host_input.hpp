// Reading a MatrixInput whose arrays lie in host memory.
#pragma once

#include <cstdint>

#include "sparse/input.hpp"

namespace plinthos {

inline std::int64_t item(const IntegerArray& integers, Size i) {
  return integers.is_wide ? static_cast<const std::int64_t*>(integers.data)[i]
                          : static_cast<const std::int32_t*>(integers.data)[i];
}

inline Size block_count(const MatrixInput& matrix) {
  return matrix.rows == 0 ? 0 : item(matrix.offsets, matrix.rows);
}

inline GlobalIndex global_column(const MatrixInput& matrix, Size block) {
  const GlobalIndex column = item(matrix.columns, block);
  return matrix.column_ids != nullptr ? matrix.column_ids[column] : column;
}

}  // namespace plinthos
