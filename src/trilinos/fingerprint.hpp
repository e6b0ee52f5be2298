// Hashes of a matrix's arrays, which tell whether an application has changed them.
#pragma once

#include <cstdint>

#include "sparse/input.hpp"

namespace plinthos {

/// Item i of integers in host memory.
inline std::int64_t item(const IntegerArray& integers, Size i) {
  return integers.is_wide ? static_cast<const std::int64_t*>(integers.data)[i]
                          : static_cast<const std::int32_t*>(integers.data)[i];
}

/// The blocks that a matrix in host memory lists.
inline Size block_count(const MatrixInput& matrix) {
  return matrix.rows == 0 ? 0 : item(matrix.offsets, matrix.rows);
}

/// These read host memory, on as many threads as the process may use. A change within one
/// 64-bit word always changes the result.
std::uint64_t fingerprint(const void* data, Size bytes);
std::uint64_t pattern_fingerprint(const MatrixInput& matrix);
std::uint64_t value_fingerprint(const MatrixInput& matrix);

/// Reads host memory in the same way.
bool is_all_zero(const double* values, Size count);

}  // namespace plinthos
