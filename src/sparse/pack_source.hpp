// What the files that pack a matrix share: the entries that a part takes, and the loop over them.
#pragma once

#include "exec/primitives.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The entries [begins[i], ends[i]) of each row i that has `least` to `most` of them.
struct Selection {
  const Index* begins;
  const Index* ends;
  Index least = 1;
  Index most = largest_index;

  constexpr Index length(Index i) const {
    const Index count = ends[i] - begins[i];
    return least <= count && count <= most ? count : 0;
  }
};

/// What every part of one matrix is made from.
struct Source {
  const Matrix& A;
  Storage storage;
  const double* left;
  const double* right;  ///< extended
  bool is_accurate = false;
};

/// Gives the part room for the remainders of its values, if it is to have any. Else this is null.
inline Half* make_remainders(const Exec& exec, const Source& source, Size count, PackedPart& part) {
  const bool has_remainders = source.is_accurate && source.storage == Storage::fp16;
  part.remainders = Array<Half>(exec, has_remainders ? count : 0);
  return part.remainders.data();
}

/// Where an entry of a part comes from.
struct Origin {
  Index row;
  Index entry;    ///< of A, or −1 for padding
  bool is_first;  ///< of its lane
  Size lane;      ///< among all of the part's
};

/// Calls store(k, LaneEntries, Origin) for each entry k of the part. Several threads stand in for
/// each lane of the layout, so that the rows of A are read in whole sectors.
template <class Store>
void for_each_place(const Exec& exec, const Csr& A, Selection selection, const PackedPart& part,
                    const Store& store) {
  const int lanes = part.lanes;
  const int threads = std::max(lanes, lanes_for(A.mean_length(), A.area() == 1 ? 4 : 8));
  for_each_lane(
      exec, "pack", part.row_count, threads,
      [=, layout = part.layout()] PLINTHOS_DEVICE(Index row, Group group) {
        const Index i = layout.matrix_row(row);
        const Index begin = selection.begins[i];
        const Index length = selection.length(i);
        const int lane = group.lane & (lanes - 1);
        const LaneEntries mine = layout.entries(row, lane, lanes);
        const Index step = group.size / lanes * mine.step;
        for (Index k = mine.begin + group.lane / lanes * mine.step, e = group.lane; k < mine.end;
             k += step, e += group.size) {
          store(k, mine,
                Origin{i, e < length ? begin + e : -1, e < lanes, Size{row} * lanes + lane});
        }
      });
}

}  // namespace plinthos::PLINTHOS_BACKEND
