// RowTable's twin for a host thread, which can afford a place for every column and is slowed most
// by branches that it cannot predict. Its sums have the same order, and so the same bits.
#pragma once

#include <algorithm>

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Its scratch must start as zeros, and it leaves the sums and marks so.
template <bool HasSums>
class DenseRow {
 public:
  static Size bytes(int /*log_slots*/, Index columns) {
    return (HasSums ? 16 : 8) * (Size{columns} + 1);
  }

  DenseRow(const Group& /*group*/, void* scratch, int /*log_slots*/, Index columns)
      : sums_(static_cast<double*>(scratch)),
        is_listed_(reinterpret_cast<Index*>(sums_ + (HasSums ? columns : 0))),
        list_(is_listed_ + columns) {}

  Index gather(const CsrView& a, const CsrView& b, Index row) {
    Index length = 0;
    const Index row_end = a.end(row);
    for (Index k = a.begin(row); k < row_end; ++k) {
      const auto [begin, end] = b.span(a.columns[k]);
      const double left = HasSums ? a.values[k] : 0;
      // In fours, with the last entry repeated at no weight: the rows of a prolongator take one
      // step.
      for (Index first = begin; first < end; first += 4) {
        for (int u = 0; u < 4; ++u) {
          const Index e = std::min(first + u, end - 1);
          const Index column = b.columns[e];
          const double weights[] = {0, left};
          if (HasSums) sums_[column] += weights[first + u < end] * b.values[e];
          list_[length] = column;
          length += 1 - is_listed_[column];
          is_listed_[column] = 1;
        }
      }
    }
    return length_ = length;
  }

  void write(Index length, bool is_sorted, Index* columns, double* values) {
    const bool is_long = is_sorted && length > 64;
    if (is_long) std::sort(list_, list_ + length);
    for (Index k = 0; k < length_; ++k) {
      const Index column = list_[k];
      if (length > 0) {
        const Index place = is_long || !is_sorted ? k : rank_among(list_, length, column);
        columns[place] = column;
        if (HasSums) values[place] = sums_[column];
      }
      is_listed_[column] = 0;
      if (HasSums) sums_[column] = 0;
    }
  }

 private:
  double* sums_;
  Index* is_listed_;
  Index* list_;
  Index length_ = 0;
};

}  // namespace plinthos::PLINTHOS_BACKEND
