// Each row is gathered in a hash table, and written wherever a pool has room. A sample of the rows
// sizes the table and the pool; the few rows that overflow either try again with larger ones.
#include "sparse/pattern.hpp"

#include <algorithm>
#include <numeric>

#include "exec/primitives.hpp"
#include "sparse/dense_row.hpp"
#include "sparse/row_table.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

struct Attempt {
  Array<Index> rows;  ///< empty for all of them
  Index count = 0;
  int log_slots = 0;
  double mean_length = 0;  ///< that the pool has room for
  bool is_sorted = true;
  Csr pool{};  ///< with a scattered row for each of these; one that overflowed is empty
};

/// Returns whether any row overflowed, whose item of `row_lengths` is then −1.
template <class Table, bool HasSums, int L>
bool run_with(const Exec& exec, const Csr& A, const Csr& B, Extent<L> lanes, Attempt& attempt,
              Index* row_lengths) {
  const int log_slots = attempt.log_slots;
  // One counter of the pool's free space would be a bottleneck, so it is cut into stripes.
  const Index stripes = is_gpu && attempt.count > 100000 ? 32 : 1;
  const Size wanted =
      static_cast<Size>(attempt.count * attempt.mean_length) / stripes + (Size{2} << log_slots);
  const auto stripe_size = static_cast<Index>(smaller<Size>(wanted, largest_index / stripes));
  const Size capacity = Size{stripes} * stripe_size;
  attempt.pool = {attempt.count,
                  B.column_count,
                  A.height,
                  B.width,
                  Array<Index>(exec, attempt.count),
                  Array<Index>(exec, capacity),
                  Array<double>(exec, HasSums ? capacity : 0),
                  Array<Index>(exec, attempt.count)};
  constexpr Index spacing = 32;  // a cache line
  Array<Index> counters = zeros<Index>(exec, spacing * stripes + 1);
  Index* any_overflowed = counters.data() + spacing * stripes;

  Csr& pool = attempt.pool;
  for_each_lane(
      exec, HasSums ? "scalar product" : "product pattern", attempt.count, lanes,
      Table::bytes(log_slots, B.column_count),
      [=, a = A.view(), b = B.view(), column_count = B.column_count, is_sorted = attempt.is_sorted,
       rows = attempt.rows.data(), used = counters.data(), begins = pool.offsets.data(),
       ends = pool.ends.data(), columns = pool.columns.data(),
       values = pool.values.data()] PLINTHOS_DEVICE(Index k, Group given, void* scratch) {
        const Group group = L > 0 ? given.of_size<L>() : given;
        const Index row = rows != nullptr ? rows[k] : k;
        Table table(group, scratch, log_slots, column_count);
        const Index length = table.gather(a, b, row);
        const auto stripe = static_cast<Index>(
            static_cast<unsigned>(k) / warp_size * 0x9e3779b1U >> 27U & (stripes - 1));
        const Index place = group.reserve(used + spacing * stripe, larger(length, 0));
        const bool fits = length >= 0 && place >= 0 && length <= stripe_size - place;
        const Index begin = fits ? stripe * stripe_size + place : 0;
        table.write(fits ? length : 0, is_sorted, columns + begin,
                    HasSums ? values + begin : nullptr);
        if (group.lane > 0) return;
        begins[k] = begin;
        ends[k] = fits ? begin + length : 0;
        row_lengths[row] = fits ? length : -1;
        if (!fits) atomic_max(any_overflowed, 1);
      });
  return fetch(exec, any_overflowed) != 0;
}

using CompiledLanes =
    std::conditional_t<is_gpu, std::tuple<Shape<4>, Shape<8>, Shape<16>, Shape<32>>, std::tuple<>>;

template <bool HasSums>
bool run(const Exec& exec, const Csr& A, const Csr& B, Attempt& attempt, Index* row_lengths) {
  // Under stress the host takes the GPU's table, so that tests compare the two.
  if constexpr (!is_gpu) {
    if (!exec.stress().shuffle)
      return run_with<DenseRow<HasSums>, HasSums>(exec, A, B, Extent<1>{1}, attempt, row_lengths);
  }
  using Table = RowTable<HasSums>;
  const auto bytes = static_cast<double>(Table::bytes(attempt.log_slots, B.column_count));
  // With sums a lane takes one entry of a row of B, and a row longer than the group takes two
  // turns.
  const double entries = B.mean_length() <= 4 ? 4 : 1.2 * B.mean_length();
  const int for_work =
      HasSums ? lanes_for(entries, 1) : lanes_for(attempt.count, A.mean_length(), 4);
  const int lanes =
      std::min(1 << attempt.log_slots, std::max(for_work, lanes_for(bytes, HasSums ? 256 : 128)));
  bool overflowed = false;
  with_shape(
      [&](auto count) {
        overflowed = run_with<Table, HasSums>(exec, A, B, count, attempt, row_lengths);
      },
      std::conditional_t<HasSums, CompiledLanes, std::tuple<>>{}, lanes);
  return overflowed;
}

constexpr double pool_slack = 1.12;
constexpr Index samples = 512;
/// With no more rows than this, all get a roomy table at once.
constexpr Index sampled_from = (is_gpu ? 4 : 1) * samples;

int log_slots_for_all(const Csr& B) {
  return ceil_log2(std::max(B.column_count, 4));
}

/// With larger tables, for the rows that the last attempt had no room for.
Attempt next_attempt(const Attempt& last, Array<Index> rows, const Csr& B) {
  const auto count = static_cast<Index>(rows.size());
  const int log_slots = std::min({last.log_slots + 3, log_slots_for_all(B), 30});
  // If the tables cannot grow, it is the pool that must.
  const double mean_length = std::max(std::ldexp(0.25, log_slots), 4 * last.mean_length);
  return {std::move(rows), count, log_slots, std::min<double>(mean_length, B.column_count),
          last.is_sorted};
}

/// An attempt at all rows, with a table that the longest of a sample fits, unless that is a rarity.
Attempt first_attempt(const Exec& exec, const Csr& A, const Csr& B, Index* row_lengths) {
  const int roomy = std::min(10, log_slots_for_all(B));
  const double longest = std::min(1 << roomy, B.column_count);
  if (A.rows <= sampled_from) return {{}, A.rows, roomy, longest};
  Attempt trial{Array<Index>(exec, samples), samples, roomy, longest};
  const Index spacing = A.rows / samples;
  for_each(exec, "sample", samples, [=, rows = trial.rows.data()] PLINTHOS_DEVICE(Index k) {
    rows[k] = k * spacing + static_cast<Index>(scramble(k) % spacing);
  });
  run<false>(exec, A, B, trial, row_lengths);
  for_each(exec, "sample", samples, [=, rows = trial.rows.data()] PLINTHOS_DEVICE(Index k) {
    rows[k] = row_lengths[rows[k]] < 0 ? 1 << roomy : row_lengths[rows[k]];
  });
  std::vector<Index> lengths = download(exec, trial.rows);
  std::sort(lengths.begin(), lengths.end());
  // Short rows of B give a group few lanes, and so a warp many tables: those must be small.
  const double room = B.mean_length() <= 4 ? 1.2 : 1.7;
  const int log_slots = std::min(
      log_slots_for_all(B), ceil_log2(static_cast<Size>(room * lengths[samples * 49 / 50]) + 3));
  return {{},
          A.rows,
          log_slots,
          pool_slack * std::accumulate(lengths.begin(), lengths.end(), 0.0) / samples + 0.1};
}

void collect(const Exec& exec, const Attempt& attempt, Csr& C) {
  for_each_lane(
      exec, "collect rows", attempt.count, lanes_for(attempt.count, C.mean_length(), 3),
      [rows = attempt.rows.data(), from = attempt.pool.view(), offsets = C.offsets.data(),
       columns = C.columns.data(), values = C.values.data()] PLINTHOS_DEVICE(Index k, Group group) {
        const Index shift = offsets[rows != nullptr ? rows[k] : k] - from.begin(k);
        const auto load = [&](Index e) {
          return pair_of(from.columns[e], values != nullptr ? from.values[e] : 0);
        };
        walk(group, from.begin(k), from.end(k), load, [&](Index e, Pair<Index, double> entry) {
          columns[shift + e] = entry.first;
          if (values != nullptr) values[shift + e] = entry.second;
        });
      });
}

Array<Index> overflowed_rows(const Exec& exec, Index rows, const Index* lengths) {
  return select(exec, rows, [=] PLINTHOS_DEVICE(Index i) { return lengths[i] < 0; });
}

template <bool HasSums>
Csr gather_product(const Exec& exec, const Csr& A, const Csr& B, RowOrder order) {
  Csr C{A.rows, B.column_count, A.height, B.width, Array<Index>(exec, Size{A.rows} + 1), {}, {}};
  Index* lengths = C.offsets.data();
  std::vector<Attempt> attempts;
  attempts.push_back(first_attempt(exec, A, B, lengths));
  attempts.back().is_sorted = order != RowOrder::any;
  while (run<HasSums>(exec, A, B, attempts.back(), lengths)) {
    if (attempts.back().pool.entries() > largest_index / 32 * 31) throw_too_many_blocks();
    attempts.push_back(next_attempt(attempts.back(), overflowed_rows(exec, A.rows, lengths), B));
  }
  if (order != RowOrder::compact && attempts.size() == 1 && A.rows > sampled_from) {
    attempts.front().pool.fill = 1 / pool_slack;
    return std::move(attempts.front().pool);
  }
  C.columns = Array<Index>(exec, counts_to_offsets(exec, C.offsets));
  if (HasSums) C.values = Array<double>(exec, C.entries());
  for (const Attempt& attempt : attempts) collect(exec, attempt, C);
  return C;
}

}  // namespace

Csr product_pattern(const Exec& exec, const Csr& A, const Csr& B) {
  return gather_product<false>(exec, A, B, RowOrder::compact);
}

Csr scalar_product(const Exec& exec, const Csr& A, const Csr& B, RowOrder order) {
  return gather_product<true>(exec, A, B, order);
}

}  // namespace plinthos::PLINTHOS_BACKEND
