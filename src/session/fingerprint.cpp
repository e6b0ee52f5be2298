#include "session/fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "exec/threads.hpp"

namespace plinthos {
namespace {

constexpr Size chunk = Size{1} << 18;  ///< the bytes that a thread takes at a time

std::uint64_t hash_integers(const IntegerArray& integers, Size count) {
  return fingerprint(integers.data, count * (integers.is_wide ? 8 : 4));
}

}  // namespace

std::uint64_t fingerprint(const void* data, Size bytes) {
  std::vector<std::uint64_t> hashes((bytes + chunk - 1) / chunk);
  for_each_chunk(bytes, chunk, [&](Size begin, Size end) {
    hashes[begin / chunk] = XXH3_64bits(static_cast<const char*>(data) + begin, end - begin);
  });
  return XXH3_64bits(hashes.data(), hashes.size() * sizeof(std::uint64_t));
}

std::uint64_t pattern_fingerprint(const MatrixInput& matrix) {
  const std::array<std::uint64_t, 2> parts = {hash_integers(matrix.offsets, matrix.rows),
                                              hash_integers(matrix.columns, block_count(matrix))};
  return XXH3_64bits_withSeed(parts.data(), sizeof parts, matrix.block_size);
}

std::uint64_t value_fingerprint(const MatrixInput& matrix) {
  const Size values = block_count(matrix) * matrix.block_size * matrix.block_size;
  return fingerprint(matrix.values, values * Size{sizeof(double)});
}

bool is_all_zero(const double* values, Size count) {
  std::atomic<bool> is_zero = true;
  for_each_chunk(count, chunk / Size{sizeof(double)}, [&](Size begin, Size end) {
    if (std::any_of(values + begin, values + end, [](double x) { return x != 0; })) is_zero = false;
  });
  return is_zero;
}

}  // namespace plinthos
