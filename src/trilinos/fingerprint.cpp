#include "trilinos/fingerprint.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <numeric>
#include <vector>

#include "exec/threads.hpp"

namespace plinthos {
namespace {

constexpr Size chunk = Size{1} << 18;  ///< the bytes that a thread takes at a time

/// One-to-one in each argument. The rotation keeps two flipped signs from cancelling.
std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash += word * 0xBF58476D1CE4E5B9U;
  return (hash << 29U | hash >> 35U) * 0x9E3779B97F4A7C15U;
}

std::uint64_t hash_chunk(const char* data, Size bytes) {
  // Independent lanes hide the latency of the products.
  using Lanes = std::array<std::uint64_t, 4>;
  constexpr Size step = sizeof(Lanes);
  Lanes lanes = {1, 2, 3, 4};
  const auto absorb = [&](Size begin, Size count) {
    Lanes words{};
    std::memcpy(words.data(), data + begin, count);
    std::transform(lanes.begin(), lanes.end(), words.begin(), lanes.begin(), mix);
  };
  Size done = 0;
  for (; done + step <= bytes; done += step) absorb(done, step);
  absorb(done, bytes - done);
  return std::accumulate(lanes.begin(), lanes.end(), std::uint64_t{0}, mix);
}

std::uint64_t hash_integers(const IntegerArray& integers, Size count) {
  return fingerprint(integers.data, count * (integers.is_wide ? 8 : 4));
}

}  // namespace

std::uint64_t fingerprint(const void* data, Size bytes) {
  std::vector<std::uint64_t> hashes((bytes + chunk - 1) / chunk);
  for_each_chunk(bytes, chunk, [&](Size begin, Size end) {
    hashes[begin / chunk] = hash_chunk(static_cast<const char*>(data) + begin, end - begin);
  });
  return std::accumulate(hashes.begin(), hashes.end(), static_cast<std::uint64_t>(bytes), mix);
}

std::uint64_t pattern_fingerprint(const MatrixInput& matrix) {
  const std::uint64_t offsets = hash_integers(matrix.offsets, matrix.rows);
  return mix(mix(matrix.block_size, offsets), hash_integers(matrix.columns, block_count(matrix)));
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
