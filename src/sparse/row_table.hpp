// The hash table in which a group of lanes gathers one row of a product.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// With sums, it multiplies scalars; without, it finds only the pattern, of any blocks.
template <bool HasSums>
class RowTable {
 public:
  static constexpr Size bytes(int log_slots, Index /*columns*/) {
    return Size{HasSums ? 12 : 4} << log_slots;
  }

  PLINTHOS_INLINE RowTable(const Group& group, void* scratch, int log_slots, Index columns)
      : group_(group),
        log_slots_(log_slots),
        is_direct_(columns <= 1 << log_slots),
        sums_(static_cast<double*>(scratch)),
        keys_(reinterpret_cast<Index*>(sums_ + (HasSums ? slots() : 0))) {}

  /// Returns the row's length, or −1 if the table overflowed.
  PLINTHOS_INLINE Index gather(const CsrView& a, const CsrView& b, Index row) {
    for (Index s = group_.lane; s < slots(); s += group_.size) {
      keys_[s] = vacant;
      if (HasSums) sums_[s] = 0;
    }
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
    return fits_ ? length : -1;
  }

  /// Writes the first `length` entries, which are all or none: in the order of their columns, or
  /// else in any.
  PLINTHOS_INLINE void write(Index length, bool is_sorted, Index* columns, double* values) {
    const bool sorts = is_sorted && !is_direct_;
    const bool is_long = sorts && group_.size == warp_size && length > 192;
    if (is_long) sort(length);
    for (Index k = group_.lane; k < length; k += group_.size) {
      const Index column = keys_[k];
      const Index place = is_long || !sorts ? k : rank_among(keys_, length, column);
      columns[place] = column;
      if (HasSums) values[place] = sums_[k];
    }
  }

 private:
  static constexpr Index vacant = -1;

  PLINTHOS_INLINE Index slots() const { return 1 << log_slots_; }
  PLINTHOS_INLINE Index home_of(Index column) const {
    const unsigned factor = is_direct_ ? 1U << (32 - log_slots_) : 0x9e3779b1U;
    return static_cast<Index>(static_cast<unsigned>(column) * factor >> (32 - log_slots_));
  }

  /// The column's slot. Where the table is too full, the column becomes `vacant`. The whole warp
  /// probes in step: lanes that leave a loop with atomics at different times are slow to meet
  /// again.
  PLINTHOS_INLINE Index insert(Index& column) {
    Index slot = home_of(column);
    bool collides = group_.collides(keys_ + slot, vacant, column);
    for (int probes_left = 8 * log_slots_; group_.any_in_warp(collides);) {
      slot = (slot + (collides ? 1 : 0)) & (slots() - 1);
      collides = group_.collides(keys_ + slot, vacant, column);
      if (--probes_left > 0) continue;
      fits_ = group_.max(collides ? 1 : 0) == 0 && fits_;
      column = collides ? vacant : column;
      break;
    }
    return slot;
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
        Index column = next;
        next = e < span.second && fits_ ? b.columns[e] : vacant;
        insert(column);
      }
    }
  }

  struct Entry {
    Index column = vacant;
    double value = 0;
  };

  static PLINTHOS_INLINE Entry entry_of(const CsrView& b, Index e, Index end) {
    return e < end ? Entry{b.columns[e], b.values[e]} : Entry{};
  }

  PLINTHOS_INLINE void add(double factor, Entry entry) {
    const Index slot = insert(entry.column);
    if (entry.column != vacant) sums_[slot] += factor * entry.value;
  }

  /// The group takes A's entries in turn, and a lane each entry of that row of B. No two of those
  /// share a column, so sums need no atomics, and repeat.
  PLINTHOS_INLINE void add_products(const CsrView& a, const CsrView& b, Index row) {
    constexpr int batch = is_gpu ? 4 : 1;  // turns whose loads are in flight together
    const Index end = a.end(row);
    for (Index first = a.begin(row); group_.any_in_warp(first < end); first += group_.size) {
      const Index k = first + group_.lane;
      const auto span = k < end && fits_ ? b.span(a.columns[k]) : Pair<Index, Index>{};
      const double own_factor = k < end ? a.values[k] : 0;
      const auto entry_in_turn = [&](int turn, Index skipped) {
        const Index begin = group_.from_lane(span.first, turn) + skipped;
        const Index stop = group_.from_lane(span.second, turn);
        return entry_of(b, begin + group_.lane, fits_ ? stop : 0);
      };
      const bool has_long_rows = group_.any_in_warp(span.second - span.first > group_.size);
      for (int turn = 0; turn < group_.size && group_.any_in_warp(first + turn < end);
           turn += batch) {
        Entry entries[batch];
        PLINTHOS_UNROLL
        for (int u = 0; u < batch; ++u) entries[u] = entry_in_turn(turn + u, 0);
        PLINTHOS_UNROLL
        for (int u = 0; u < batch; ++u) {
          const double factor = group_.from_lane(own_factor, turn + u);
          add(factor, entries[u]);
          for (Index skipped = group_.size; has_long_rows; skipped += group_.size) {
            const Entry entry = entry_in_turn(turn + u, skipped);
            if (!group_.any_in_warp(entry.column != vacant)) break;
            add(factor, entry);
          }
          group_.sync();
        }
      }
    }
  }

  Group group_;
  int log_slots_;
  bool is_direct_;  ///< each column has a slot of its own, so that they neither collide nor need
                    ///< sorting
  double* sums_;
  Index* keys_;
  bool fits_ = true;
};

}  // namespace plinthos::PLINTHOS_BACKEND
