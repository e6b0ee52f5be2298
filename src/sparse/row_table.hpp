// The hash table in which a group of lanes gathers one row of a product.
#pragma once

#include "sparse/row_walk.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// With sums, it multiplies scalars; without, it finds only the pattern, of any blocks.
template <bool HasSums>
class RowTable {
 public:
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
      const double sum = HasSums ? sums_[s] : 0;
      group_.sync();
      const Index place = group_.append(column != vacant, length);
      if (column == vacant) continue;
      keys_[place] = column;
      if (HasSums) sums_[place] = sum;
    }
    group_.sync();
    return group_.max(fits_ ? 0 : 1) == 0 ? length : -1;
  }

  /// Writes the first `length` entries, which are all or none, in the order of their columns.
  PLINTHOS_INLINE void write(Index length, Index* columns, double* values) {
    const bool is_long = group_.size == warp_size && length > 192;
    if (is_long) sort(length);
    for (Index k = group_.lane; k < length; k += group_.size) {
      const Index column = keys_[k];
      const Index place = is_long ? k : rank_among(keys_, length, column);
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

  /// The column's slot, or −1 if it is `vacant` or the table is too full. The whole warp probes in
  /// step: lanes that leave a loop with atomics at different times are slow to meet again.
  PLINTHOS_INLINE Index insert(Index column) {
    Index slot = home_of(column);
    bool is_pending = column != vacant && keys_[slot] != column;
    for (int probes_left = 8 * log_slots_; probes_left > 0 && group_.any_in_warp(is_pending);
         --probes_left) {
      const Index seen = is_pending ? group_.claim(keys_ + slot, vacant, column) : column;
      is_pending = seen != vacant && seen != column;
      slot = (slot + (is_pending ? 1 : 0)) & (slots() - 1);
    }
    fits_ = fits_ && !is_pending;
    return is_pending || column == vacant ? -1 : slot;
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

  PLINTHOS_INLINE void add_products(const CsrView& a, const CsrView& b, Index row) {
    const auto span_of = [&](Index inner) { return fits_ ? b.span(inner) : Pair<Index, Index>{}; };
    walk_product(group_, a, a.begin(row), a.end(row), span_of,
                 [&](Index k, Pair<Index, Index> span) {
                   for (Index e = span.first + group_.lane; group_.any_in_warp(e < span.second);
                        e += group_.size) {
                     const bool has_entry = e < span.second;
                     const double left = has_entry ? a.values[k] : 0;
                     const double right = has_entry ? b.values[e] : 0;
                     const Index slot = insert(has_entry ? b.columns[e] : vacant);
                     if (slot >= 0) sums_[slot] += left * right;
                   }
                 });
  }

  const Group& group_;
  int log_slots_;
  double* sums_;
  Index* keys_;
  bool fits_ = true;  ///< as far as this lane has seen
};

}  // namespace plinthos::PLINTHOS_BACKEND
