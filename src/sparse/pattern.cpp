// A group of lanes gathers the columns of one row in a hash table, and leaves them sorted in a
// buffer. The table is sized for the usual row; the few that overflow it try again with larger
// ones.
#include "sparse/pattern.hpp"

#include <algorithm>

#include "exec/primitives.hpp"
#include "exec/tune.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr Index vacant = -1;
constexpr Index overflowed = -1;

/// The columns of some rows, `1 << log_slots` places apart.
struct Attempt {
  Array<Index> rows;  ///< empty for all of them
  Index count = 0;
  int log_slots = 0;
  Array<Index> lengths;  ///< or `overflowed`
  Array<Index> columns;
};

PLINTHOS_INLINE bool insert(const Group& group, Index* table, int log_slots, Index column) {
  const Index last = (1 << log_slots) - 1;
  auto slot = static_cast<Index>(static_cast<unsigned>(column) * 0x9e3779b1U >> (32 - log_slots));
  for (Index probes_left = smaller(last, 8 * log_slots); probes_left >= 0; --probes_left) {
    const Index seen = group.claim(table + slot, vacant, column);
    if (seen == vacant || seen == column) return true;
    slot = (slot + 1) & last;
  }
  return false;
}

/// Leaves the distinct columns of a row of A·B at the start of the table, and returns their number.
PLINTHOS_INLINE Index gather_columns(const Group& group, const CsrView& a, const CsrView& b,
                                     Index row, Index* table, int log_slots) {
  const Index slots = 1 << log_slots;
  for (Index s = group.lane; s < slots; s += group.size) table[s] = vacant;
  group.sync();
  bool fits = true;
  const auto row_of_b = [&](Index k) {
    return pair_of(b.begin(a.columns[k]), b.end(a.columns[k]));
  };
  walk<2>(group, a.begin(row), a.end(row), row_of_b, [&](Index /*k*/, Pair<Index, Index> span) {
    walk(
        Alone{}, span.first, fits ? span.second : 0, [&](Index e) { return b.columns[e]; },
        [&](Index /*e*/, Index column) { fits = insert(group, table, log_slots, column) && fits; });
  });
  group.sync();
  Index length = 0;
  for (Index s = group.lane; s < slots; s += group.size) {
    const Index column = table[s];
    group.sync();
    const Index place = group.append(column != vacant, length);
    if (column != vacant) table[place] = column;
  }
  group.sync();
  return group.max(fits ? 0 : 1) == 0 ? length : overflowed;
}

/// Returns whether any row overflowed.
bool run(const Exec& exec, const Csr& A, const Csr& B, Attempt& attempt, Index* row_lengths) {
  const int log_slots = attempt.log_slots;
  const Index slots = 1 << log_slots;
  attempt.lengths = Array<Index>(exec, attempt.count);
  attempt.columns = Array<Index>(exec, Size{attempt.count} * slots);
  Array<Index> any_overflowed = zeros<Index>(exec, 1);
  const int lanes = std::min(
      slots, std::max(lanes_for(attempt.count, A.mean_length(), tune("PATTERN_PER_LANE", 4)),
                      lanes_for(slots, 32)));
  for_each_lane(
      exec, "product pattern", attempt.count, lanes, slots * Size{sizeof(Index)},
      [=, a = A.view(), b = B.view(), rows = attempt.rows.data(), lengths = attempt.lengths.data(),
       columns = attempt.columns.data(),
       flag = any_overflowed.data()] PLINTHOS_DEVICE(Index k, Group group, void* scratch) {
        auto* table = static_cast<Index*>(scratch);
        const Index row = rows != nullptr ? rows[k] : k;
        const Index length = gather_columns(group, a, b, row, table, log_slots);
        group.sort_into(table, larger(length, 0), columns + Size{k} * slots);
        if (group.lane > 0) return;
        lengths[k] = row_lengths[row] = length;
        if (length == overflowed) atomic_max(flag, 1);
      });
  return fetch(exec, any_overflowed.data()) != 0;
}

/// The size of table that nine in ten of a sample of the rows fit, with room to spare.
int usual_log_slots(const Exec& exec, const Csr& A, const Csr& B, Index* row_lengths) {
  constexpr Index samples = 256;
  const int roomy = std::min(10, ceil_log2(2 * Size{B.column_count} + 4));
  if (A.rows <= (is_gpu ? 16 : 1) * samples) return roomy;
  Attempt trial{Array<Index>(exec, samples), samples, roomy, {}, {}};
  const Index spacing = A.rows / samples;
  for_each(exec, "sample", samples, [=, rows = trial.rows.data()] PLINTHOS_DEVICE(Index k) {
    rows[k] = k * spacing + static_cast<Index>(scramble(k) % spacing);
  });
  run(exec, A, B, trial, row_lengths);
  std::vector<Index> lengths = download(exec, trial.lengths);
  std::replace(lengths.begin(), lengths.end(), overflowed, 1 << roomy);
  std::sort(lengths.begin(), lengths.end());
  return std::max(
      2, ceil_log2(static_cast<Size>(tune("SLOT_ROOM", 1.3) * lengths[samples * 9 / 10] + 1)));
}

void collect(const Exec& exec, const Attempt& attempt, Csr& C) {
  for_each_lane(
      exec, "collect pattern", attempt.count, lanes_for(1 << attempt.log_slots, 8),
      [log_slots = attempt.log_slots, rows = attempt.rows.data(), lengths = attempt.lengths.data(),
       from = attempt.columns.data(), offsets = C.offsets.data(),
       to = C.columns.data()] PLINTHOS_DEVICE(Index k, Group group) {
        const Index begin = offsets[rows != nullptr ? rows[k] : k];
        const Index length = lengths[k];
        for (Index e = group.lane; e < length; e += group.size) {
          to[begin + e] = from[(Size{k} << log_slots) + e];
        }
      });
}

Array<Index> overflowed_rows(const Exec& exec, Index rows, const Index* lengths) {
  return select(exec, rows, [=] PLINTHOS_DEVICE(Index i) { return lengths[i] == overflowed; });
}

}  // namespace

Csr product_pattern(const Exec& exec, const Csr& A, const Csr& B) {
  Csr C{A.rows, B.column_count, A.height, B.width, Array<Index>(exec, Size{A.rows} + 1), {}, {}};
  Index* lengths = C.offsets.data();
  std::vector<Attempt> attempts;
  attempts.push_back({{}, A.rows, usual_log_slots(exec, A, B, lengths), {}, {}});
  while (run(exec, A, B, attempts.back(), lengths)) {
    Array<Index> rows = overflowed_rows(exec, A.rows, lengths);
    const auto count = static_cast<Index>(rows.size());
    const int log_slots = std::min(attempts.back().log_slots + 3, 30);
    attempts.push_back({std::move(rows), count, log_slots, {}, {}});
  }
  C.columns = Array<Index>(exec, counts_to_offsets(exec, C.offsets));
  for (const Attempt& attempt : attempts) collect(exec, attempt, C);
  return C;
}

}  // namespace plinthos::PLINTHOS_BACKEND
