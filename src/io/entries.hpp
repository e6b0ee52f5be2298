// A matrix as a list of entries.
#pragma once

#include <algorithm>
#include <utility>

#include "sparse/host_matrix.hpp"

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

}  // namespace plinthos::io
