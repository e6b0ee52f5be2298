#include "sparse/subset.hpp"

#include "sparse/remote_rows.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The inverse of the map from the whole's unknowns to their places in a subset.
Localized members_at(const Exec& exec, const Partition& whole, const Localized& places,
                     bool stay_on_their_ranks) {
  const Halo& part = *places.halo;
  if (stay_on_their_ranks) {
    Array<Index> members(exec, part.owned());
    for_each(exec, "list members", whole.owned(),
             [place = places.indices.data(), member = members.data()] PLINTHOS_DEVICE(Index i) {
               if (place[i] >= 0) member[place[i]] = i;
             });
    return {std::move(members), no_ghosts(whole)};
  }
  Matrix embedding{one_entry_per_row(exec, places.indices, whole.owned(), part.extended(), 1, 1),
                   whole, places.halo};
  set_zero(exec, embedding.values.data(), embedding.values.size());
  Matrix selection = transpose(exec, embedding);
  return {std::move(selection.columns), selection.halo};
}

/// to[k] = from[sources[k]], unless that source is −1.
void pull(const Exec& exec, const Localized& sources, const double* from, double* to) {
  const Halo& halo = *sources.halo;
  halo.start(exec, from, sizeof(double));
  const auto* ghosts = static_cast<const double*>(halo.finish(exec));
  for_each(exec, "move subset", sources.indices.size(),
           [=, source = sources.indices.data(), owned = halo.owned()] PLINTHOS_DEVICE(Size k) {
             const Index i = source[k];
             if (i >= 0) to[k] = i < owned ? from[i] : ghosts[i - owned];
           });
}

/// The listed rows of A, with the entries whose columns have a new index.
Csr cut_out(const Exec& exec, const Csr& A, const Array<Index>& rows, const Localized& columns) {
  const auto count = static_cast<Index>(rows.size());
  Csr part{count, columns.halo->extended(), 1, 1, Array<Index>(exec, Size{count} + 1), {}, {}};
  const CsrView a = A.view();
  const Index* row = rows.data();
  const Index* new_index = columns.indices.data();
  Index* offset = part.offsets.data();
  for_each_lane(
      exec, "count submatrix", count, A.row_lanes(), [=] PLINTHOS_DEVICE(Index r, Group group) {
        Index kept = 0;
        walk(
            group, a.begin(row[r]), a.end(row[r]), [=](Index k) { return new_index[a.columns[k]]; },
            [&](Index /*k*/, Index j) { kept += j >= 0 ? 1 : 0; });
        kept = group.sum(kept);
        if (group.lane == 0) offset[r] = kept;
      });
  part.columns = Array<Index>(exec, counts_to_offsets(exec, part.offsets));
  part.values = Array<double>(exec, part.entries());
  for_each_lane(exec, "fill submatrix", part.entries() > 0 ? count : 0, A.row_lanes(),
                [=, to_column = part.columns.data(), to_value = part.values.data()] PLINTHOS_DEVICE(
                    Index r, Group group) {
                  constexpr int batch = is_gpu ? 4 : 1;  // loads in flight
                  const Index end = a.end(row[r]);
                  Index next = offset[r];
                  for (Index first = a.begin(row[r]) + group.lane; group.any_in_warp(first < end);
                       first += batch * group.size) {
                    Pair<Index, double> entries[batch];
                    PLINTHOS_UNROLL
                    for (int u = 0; u < batch; ++u) {
                      const Index k = first + u * group.size;
                      const Index j = k < end ? new_index[a.columns[k]] : -1;
                      entries[u] = {j, j >= 0 ? a.values[k] : 0};
                    }
                    PLINTHOS_UNROLL
                    for (const Pair<Index, double>& entry : entries) {
                      const Index place = group.append(entry.first >= 0, next);
                      if (entry.first < 0) continue;
                      to_column[place] = entry.first;
                      to_value[place] = entry.second;
                    }
                  }
                });
  return part;
}

}  // namespace

Subset::Subset(const Exec& exec, const Partition& whole, Renumbering renumbering)
    : renumbering_(std::move(renumbering)),
      places_(localize(exec, partition(), renumbering_.numbers)),
      members_(
          members_at(exec, whole, places_, renumbering_.keeps_places || whole.comm().size() == 1)) {
  places_.halo->reserve(exec, sizeof(double));
  members_.halo->reserve(exec, sizeof(double));
}

Array<double> Subset::part_of(const Exec& exec, const Array<double>& whole, int width) const {
  const Array<double> extended = extend(exec, *members_.halo, whole, width);
  Array<double> part(exec, Size{size()} * width);
  for_each(exec, "take subset", part.size(),
           [=, member = members_.indices.data(), from = extended.data(),
            to = part.data()] PLINTHOS_DEVICE(Size k) {
             to[k] = from[Size{member[k / width]} * width + k % width];
           });
  return part;
}

void Subset::gather(const Exec& exec, const double* whole, double* part) const {
  pull(exec, members_, whole, part);
}

void Subset::scatter(const Exec& exec, const double* part, double* whole) const {
  pull(exec, places_, part, whole);
}

Matrix submatrix(const Exec& exec, const Matrix& A, const Subset& rows, const Subset& columns) {
  const Matrix source =
      rows.renumbering().keeps_places ? A.borrow() : with_ghost_rows(exec, A, *rows.members().halo);
  const Localized new_columns = localize(exec, columns.partition(),
                                         extend(exec, *source.halo, columns.renumbering().numbers));
  Matrix part{cut_out(exec, source, rows.members().indices, new_columns), rows.partition(),
              new_columns.halo};
  if (columns.renumbering().keeps_places) return part;
  return transpose(exec, transpose(exec, part));  // which sorts the rows
}

}  // namespace plinthos::PLINTHOS_BACKEND
