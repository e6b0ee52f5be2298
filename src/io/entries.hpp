// A matrix as a list of entries.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/stored_system.hpp"

namespace plinthos::io {

/// A value and its place, counted from 0.
struct Entry {
  GlobalIndex row;
  GlobalIndex column;
  double value;
};

inline bool by_place(const Entry& a, const Entry& b) {
  return std::pair(a.row, a.column) < std::pair(b.row, b.column);
}

/// The entries of some rows. Mirror images are made as they are visited, and take no memory.
struct Entries {
  RowRange rows;
  int mirror = 0;  ///< a listed entry times this is its mirror image; 0 for general storage
  HostArray<Entry> listed;      ///< those that lie in the rows, or whose images do
  HostArray<Entry> unmirrored;  ///< by place: those of them that get no image
  HostArray<Entry> appended;    ///< further entries of the rows, which get none either

  /// Whether an entry of the file, or its image, lies in the rows.
  bool wants(const Entry& entry) const {
    return rows.contains(entry.row) || (mirror != 0 && rows.contains(entry.column));
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Entry& entry : listed) {
      if (rows.contains(entry.row)) visit(entry);
      if (mirror != 0 && entry.row != entry.column && rows.contains(entry.column) &&
          !std::binary_search(unmirrored.begin(), unmirrored.end(), entry, by_place))
        visit(Entry{entry.column, entry.row, mirror * entry.value});
    }
    for (const Entry& entry : appended) visit(entry);
  }
};

/// The entries as rows of so many vectors.
inline HostColumns to_columns(const Entries& entries, int columns) {
  const RowRange& rows = entries.rows;
  HostColumns vectors{rows.size(), columns, HostArray<double>(rows.size() * columns, 0.0)};
  entries.for_each([&](const Entry& entry) {
    vectors.values[entry.column * rows.size() + entry.row - rows.begin] += entry.value;
  });
  return vectors;
}

/// The entries as rows of a scalar matrix, in the order that they are visited. `file.refuse`
/// throws.
template <class File>
HostMatrix to_matrix(const File& file, const Entries& entries, GlobalIndex global_rows) {
  const RowRange& rows = entries.rows;
  HostMatrix matrix;
  matrix.first_row = rows.begin;
  matrix.global_rows = global_rows;
  matrix.offsets.assign(rows.size() + 1, 0);
  Size count = 0;
  entries.for_each([&](const Entry& entry) {
    check_index_range(file, ++count, "entries or more");
    ++matrix.offsets[entry.row - rows.begin + 1];
  });
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());
  matrix.columns.resize(count);
  matrix.values.resize(count);
  HostArray<Index> next = matrix.offsets;
  entries.for_each([&](const Entry& entry) {
    const Index place = next[entry.row - rows.begin]++;
    matrix.columns[place] = entry.column;
    matrix.values[place] = entry.value;
  });
  return matrix;
}

}  // namespace plinthos::io
