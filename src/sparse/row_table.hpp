// The hash table in which a group of lanes gathers one row of a product.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// With sums, it multiplies scalars; without, it finds only the pattern, of any blocks.
template <bool HasSums>
class RowTable {
 public:
  static constexpr int least_lanes = is_gpu && HasSums ? 4 : 1;

  static constexpr Size bytes(int log_slots, Index /*columns*/) {
    return Size{HasSums ? 12 : 4} << log_slots;
  }

  PLINTHOS_INLINE RowTable(const Group& group, void* scratch, int log_slots, Index /*columns*/)
      : group_(group),
        log_slots_(log_slots),
        sums_(static_cast<double*>(scratch)),
        keys_(reinterpret_cast<Index*>(sums_ + (HasSums ? slots() : 0))) {}

  /// Returns the row's length, or −1 if the table overflowed.
  PLINTHOS_INLINE Index gather(const CsrView& a, const CsrView& b, Index row) {
    for (Index s = group_.lane; s < slots(); s += group_.size) keys_[s] = vacant;
    group_.sync();
    if (HasSums) {
      add_products(a, b, row);
    } else {
      add_columns(a, b, row);
    }
    group_.sync();
    Index length = 0;
    for (Index s = group_.lane; s < slots(); s += group_.size) {
      const Index column = keys_[s];
      const double sum = HasSums && column != vacant ? sums_[s] : 0;
      group_.sync();
      const Index place = group_.append(column != vacant, length);
      if (column == vacant) continue;
      keys_[place] = column;
      if (HasSums) sums_[place] = sum;
    }
    group_.sync();
    return group_.max(fits_ ? 0 : 1) == 0 ? length : -1;
  }

  /// Writes the first `length` entries, which are all or none: in the order of their columns, or
  /// else in any.
  PLINTHOS_INLINE void write(Index length, bool is_sorted, Index* columns, double* values) {
    const bool is_long = is_sorted && group_.size == warp_size && length > 192;
    if (is_long) sort(length);
    for (Index k = group_.lane; k < length; k += group_.size) {
      const Index column = keys_[k];
      const Index place = is_long || !is_sorted ? k : rank_among(keys_, length, column);
      columns[place] = column;
      if (HasSums) values[place] = sums_[k];
    }
  }

 private:
  static constexpr Index vacant = -1;

  PLINTHOS_INLINE Index slots() const { return 1 << log_slots_; }
  PLINTHOS_INLINE Index home_of(Index column) const {
    return static_cast<Index>(static_cast<unsigned>(column) * 0x9e3779b1U >> (32 - log_slots_));
  }

  struct Found {
    Index slot;  ///< −1 if the column is `vacant`, or the table too full
    bool is_new;
  };

  /// The whole warp probes in step: lanes that leave a loop with atomics at different times are
  /// slow to meet again.
  PLINTHOS_INLINE Found insert(Index column) {
    Index slot = home_of(column);
    Index seen = column;
    bool is_pending = column != vacant;
    for (int probes_left = 8 * log_slots_;; slot = (slot + (is_pending ? 1 : 0)) & (slots() - 1)) {
      if (is_pending) seen = group_.claim(keys_ + slot, vacant, column);
      is_pending = seen != vacant && seen != column;
      if (!group_.any_in_warp(is_pending)) break;
      if (--probes_left > 0) continue;
      fits_ = fits_ && !is_pending;
      column = is_pending ? vacant : column;
      break;
    }
    return {column == vacant ? -1 : slot, seen == vacant};
  }

  // A bitonic network in which every comparison puts the smaller key first, so any length will do.
  PLINTHOS_INLINE void sort(Index length) {
    for (Index half = 1; half < length; half *= 2) {
      for (Index gap = half; gap > 0; gap /= 2) {
        for (Index k = group_.lane; k < length; k += group_.size) {
          const Index other = k ^ (gap == half ? 2 * half - 1 : gap);
          if (other < k || other >= length || keys_[k] < keys_[other]) continue;
          exchange(keys_[k], keys_[other]);
          if (HasSums) exchange(sums_[k], sums_[other]);
        }
        group_.sync();
      }
    }
  }

  // The order does not matter, so each lane takes rows of B of its own.
  PLINTHOS_INLINE void add_columns(const CsrView& a, const CsrView& b, Index row) {
    const Index row_end = a.end(row);
    for (Index k = a.begin(row) + group_.lane; group_.any_in_warp(k < row_end); k += group_.size) {
      const auto span = k < row_end && fits_ ? b.span(a.columns[k]) : Pair<Index, Index>{};
      Index next = span.first < span.second ? b.columns[span.first] : vacant;
      for (Index e = span.first + 1; group_.any_in_warp(next != vacant); ++e) {
        const Index column = next;
        next = e < span.second && fits_ ? b.columns[e] : vacant;
        insert(column);
      }
    }
  }

  PLINTHOS_INLINE void add(Index column, double left, double right) {
    const Found found = insert(column);
    if (found.slot < 0) return;
    double sum = found.is_new ? 0 : sums_[found.slot];
    sum += left * right;
    sums_[found.slot] = sum;
  }

  /// The group takes A's entries in turn, and a lane each entry of that row of B. No two of those
  /// share a column, so sums need no atomics, and repeat.
  PLINTHOS_INLINE void add_products(const CsrView& a, const CsrView& b, Index row) {
    constexpr int batch = is_gpu ? 4 : 1;  // turns whose loads are in flight together
    const Index end = a.end(row);
    for (Index first = a.begin(row); group_.any_in_warp(first < end); first += group_.size) {
      const Index k = first + group_.lane;
      const auto span = k < end && fits_ ? b.span(a.columns[k]) : Pair<Index, Index>{};
      const double factor = k < end ? a.values[k] : 0;
      const bool has_long_rows = group_.any_in_warp(span.second - span.first > group_.size);
      for (int turn = 0; turn < group_.size && group_.any_in_warp(first + turn < end);
           turn += batch) {
        Pair<Index, Index> rest[batch];
        Pair<Index, double> entries[batch];
        PLINTHOS_UNROLL
        for (int u = 0; u < batch; ++u) {
          rest[u] = {group_.from_lane(span.first, turn + u) + group_.lane,
                     group_.from_lane(span.second, turn + u)};
          entries[u] = take_next(b, rest[u]);
        }
        PLINTHOS_UNROLL
        for (int u = 0; u < batch; ++u) {
          const double left = group_.from_lane(factor, turn + u);
          do {
            const Pair<Index, double> entry = entries[u];
            entries[u].first = vacant;
            if (has_long_rows) entries[u] = take_next(b, rest[u]);
            add(entry.first, left, entry.second);
          } while (has_long_rows && group_.any_in_warp(entries[u].first != vacant));
          group_.sync();
        }
      }
    }
  }

  /// This lane's next entry of a row of B, or a vacant one.
  PLINTHOS_INLINE Pair<Index, double> take_next(const CsrView& b, Pair<Index, Index>& rest) const {
    const Index e = rest.first;
    rest.first += group_.size;
    return e < rest.second ? pair_of(b.columns[e], b.values[e]) : pair_of(vacant, 0.0);
  }

  const Group& group_;
  int log_slots_;
  double* sums_;
  Index* keys_;
  bool fits_ = true;  ///< as far as this lane has seen
};

}  // namespace plinthos::PLINTHOS_BACKEND
