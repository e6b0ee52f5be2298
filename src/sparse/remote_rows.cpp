// A sorted row has its owned columns first, and so has another order on each rank. It travels in
// the order of its global columns.
#include "sparse/remote_rows.hpp"

#include "comm/look_up.hpp"
#include "comm/transport.hpp"
#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The rows of a halo's ghosts.
struct GhostRows {
  Array<Index> offsets;  ///< the last items are theirs, and count from `first_entry`
  Index first_entry = 0;
  Array<GlobalIndex> columns;
  Array<double> values;
};

/// Where item k goes when the runs [0, middle) and [middle, end) change places.
constexpr Index rotated(Index k, Index middle, Index end) {
  return k < middle ? k + (end - middle) : k < end ? k - middle : k;
}

int lanes_to_copy(const Csr& A) {
  return lanes_for(larger(A.mean_length(), 8.0) * A.area(), 2);
}

void pack_rows(const Exec& exec, const Matrix& A, const Array<Index>& rows, const Index* offset,
               GlobalIndex* columns, double* values) {
  for_each_lane(exec, "pack rows", static_cast<Index>(rows.size()), lanes_to_copy(A),
                [=, a = A.view(), area = A.area(), global = A.halo->numbering(),
                 row = rows.data()] PLINTHOS_DEVICE(Index r, Group group) {
                  const Index length = a.length(row[r]);
                  const Index* column = a.columns + a.begin(row[r]);
                  const Index first_higher =
                      global.owned +
                      lower_bound(global.ghosts, 0, global.ghost_count, global.first);
                  const Index lower = lower_bound(column, 0, length, global.owned);
                  const Index higher = lower_bound(column, lower, length, first_higher);
                  for (Size e = group.lane; e < Size{length} * area; e += group.size) {
                    const auto k = static_cast<Index>(e / area);
                    const Size place = offset[r] + rotated(k, lower, higher);
                    if (e % area == 0) columns[place] = global(column[k]);
                    values[place * area + e % area] = a.block(a.begin(row[r]))[e];
                  }
                });
}

/// Collective.
GhostRows fetch_rows(const Exec& exec, const Matrix& A, const Halo& halo) {
  if (halo.readers().empty() && halo.owners().empty()) return {};
  // One scan gives the offsets of the rows that go, and then of those that come.
  const Size sent = halo.sent().size();
  GhostRows rows{Array<Index>(exec, sent + halo.ghost_count() + 1), 0, {}, {}};
  Index* offset = rows.offsets.data();
  for_each(exec, "count", rows.offsets.size(),
           [=, a = A.view(), row = halo.sent().data()] PLINTHOS_DEVICE(Size k) {
             offset[k] = k < sent ? a.length(row[k]) : 0;
           });
  exchange(exec, A.comm(), {halo.readers(), offset, halo.owners(), offset + sent, sizeof(Index)});
  scan(exec, offset, rows.offsets.size());
  std::vector<Size> ends;
  for (const Neighbour& reader : halo.readers()) ends.push_back(reader.begin + reader.count);
  for (const Neighbour& owner : halo.owners()) ends.push_back(sent + owner.begin + owner.count);
  ends = look_up(exec, ends, [=] PLINTHOS_DEVICE(Size k) -> Size { return offset[k]; });
  if (ends.back() + A.entries() >= largest_index) throw_too_many_blocks();

  auto end = ends.begin();
  const auto in_entries = [&](Neighbours neighbours, Size first) {
    Index begin = 0;
    for (Neighbour& other : neighbours) {
      other = {other.rank, begin, static_cast<Index>(*end++ - first - begin)};
      begin += other.count;
    }
    return neighbours;
  };
  const Neighbours readers = in_entries(halo.readers(), 0);
  rows.first_entry = static_cast<Index>(item_count(readers));
  const Neighbours owners = in_entries(halo.owners(), rows.first_entry);
  Array<GlobalIndex> columns(exec, item_count(readers));
  Array<double> values(exec, columns.size() * A.area());
  rows.columns = Array<GlobalIndex>(exec, item_count(owners));
  rows.values = Array<double>(exec, rows.columns.size() * A.area());
  pack_rows(exec, A, halo.sent(), offset, columns.data(), values.data());
  exchange(exec, A.comm(),
           {readers, columns.data(), owners, rows.columns.data(), sizeof(GlobalIndex)});
  exchange(exec, A.comm(),
           {readers, values.data(), owners, rows.values.data(), A.area() * Size{sizeof(double)}});
  return rows;
}

/// A's rows and then `count` ghost rows, with all their columns numbered by `columns`.
Csr append_rows(const Exec& exec, const Matrix& A, const GhostRows& rows, Index count,
                const Halo& columns) {
  const Size entries = A.entries() + rows.columns.size();
  Csr whole{A.rows + count,
            columns.extended(),
            A.height,
            A.width,
            Array<Index>(exec, Size{A.rows} + count + 1),
            Array<Index>(exec, entries),
            Array<double>(exec, entries * A.area())};
  // Scattered rows stay so, with their gaps.
  const bool is_scattered = !A.ends.empty();
  whole.fill = A.fill;
  if (is_scattered) whole.ends = Array<Index>(exec, whole.rows);
  copy_items(exec, whole.offsets.data(), A.offsets.data(), Size{A.rows} + (is_scattered ? 0 : 1));
  copy_items(exec, whole.ends.data(), A.ends.data(), A.ends.size());
  copy_items(exec, whole.values.data(), A.values.data(), A.values.size());
  const Numbering numbering = columns.numbering();
  Index* column = whole.columns.data();
  for_each(exec, "renumber", A.entries(),
           [=, old = A.columns.data(), global = A.halo->numbering()] PLINTHOS_DEVICE(Index k) {
             const Index j = old[k];  // in a gap, anything
             const bool is_ghost = j >= global.owned && j < global.owned + global.ghost_count;
             column[k] = is_ghost ? numbering.local(global(j)) : j;
           });
  for_each_lane(exec, "append rows", count, lanes_to_copy(A),
                [=, area = A.area(), head = A.entries(), first = rows.first_entry,
                 offset = rows.offsets.data() + larger<Size>(rows.offsets.size() - count - 1, 0),
                 from_column = rows.columns.data(), from_value = rows.values.data(),
                 start = whole.offsets.data() + A.rows,
                 end = (is_scattered ? whole.ends.data() : whole.offsets.data() + 1) + A.rows,
                 value = whole.values.data()] PLINTHOS_DEVICE(Index r, Group group) {
                  const Index begin = offset[r] - first;
                  const Index length = offset[r + 1] - offset[r];
                  const GlobalIndex* global = from_column + begin;
                  const Index mine = lower_bound(global, 0, length, numbering.first);
                  const Index higher =
                      lower_bound(global, mine, length, numbering.first + numbering.owned);
                  if (group.lane == 0 && is_scattered) start[r] = head + begin;
                  if (group.lane == 0) end[r] = head + begin + length;
                  for (Size e = group.lane; e < Size{length} * area; e += group.size) {
                    const auto k = static_cast<Index>(e / area);
                    const Size place = head + begin + rotated(k, mine, higher);
                    if (e % area == 0) column[place] = numbering.local(global[k]);
                    value[place * area + e % area] = from_value[Size{begin} * area + e];
                  }
                });
  return whole;
}

/// Collective: the halo that gives each rank the rows with an entry in its columns.
SharedHalo halo_of_touching_rows(const Exec& exec, const Matrix& A) {
  // A key is a row and the owner of one of its ghosts, so that the keys sort by owner.
  const Neighbours& owners = A.halo->owners();
  const auto owner_count = static_cast<Index>(owners.size());
  const Size rows = A.rows;
  std::vector<Index> owner_ends;
  std::vector<Size> key_ends;
  for (const Neighbour& owner : owners) {
    owner_ends.push_back(A.halo->owned() + owner.begin + owner.count);
    key_ends.push_back(static_cast<Size>(owner_ends.size()) * rows);
  }
  if (owners.empty()) return std::make_shared<Halo>(exec, A.partition, Array<Index>(), owners);
  Array<Index> ends(exec, owner_count);
  exec.queue_copy(ends.data(), owner_ends.data(), ends.bytes());
  Array<GlobalIndex> keys(exec, A.entries());
  Array<Index> key_count = zeros<Index>(exec, 1);
  for_each(exec, "find border rows", A.rows,
           [=, a = A.view(), owned = A.halo->owned(), end = ends.data(), key = keys.data(),
            count = key_count.data()] PLINTHOS_DEVICE(Index i) {
             Index last = -1;
             for (Index k = a.begin(i); k < a.end(i); ++k) {
               if (a.columns[k] < owned) continue;
               const Index owner = lower_bound(end, 0, owner_count, a.columns[k] + 1);
               if (owner != last) key[atomic_add(count, 1)] = owner * rows + i;
               last = owner;
             }
           });
  keys =
      sorted_distinct(exec, Array<GlobalIndex>::borrow(keys.data(), fetch(exec, key_count.data())),
                      owner_count * rows);
  Array<Index> sent(exec, keys.size());
  for_each(exec, "list border rows", keys.size(),
           [=, key = keys.data(), row = sent.data()] PLINTHOS_DEVICE(Size k) {
             row[k] = static_cast<Index>(key[k] % rows);
           });
  key_ends = look_up(exec, key_ends,
                     [key = keys.data(), count = static_cast<Index>(keys.size())] PLINTHOS_DEVICE(
                         GlobalIndex limit) -> Size { return lower_bound(key, 0, count, limit); });
  Neighbours readers;
  for (Index k = 0; k < owner_count; ++k) {
    const auto begin = static_cast<Index>(item_count(readers));
    if (key_ends[k] > begin)
      readers.push_back({owners[k].rank, begin, static_cast<Index>(key_ends[k] - begin)});
  }
  return std::make_shared<Halo>(exec, A.partition, std::move(sent), std::move(readers));
}

}  // namespace

Matrix with_ghost_rows(const Exec& exec, const Matrix& A, const Halo& halo) {
  if (!halo.is_shared()) return A.borrow();
  const GhostRows rows = fetch_rows(exec, A, halo);
  const SharedHalo columns = widened(exec, A.halo, rows.columns);
  return {append_rows(exec, A, rows, halo.ghost_count(), *columns), A.partition, columns};
}

Matrix right_factor(const Exec& exec, const Matrix& A, const Matrix& B) {
  if (A.rows > 0 || A.halo->ghost_count() > 0 || !A.halo->is_shared())
    return with_ghost_rows(exec, B, *A.halo);
  // This rank has given its rows away. With B's ghosts it would get messages for no purpose.
  fetch_rows(exec, B, *A.halo);
  const auto columns = std::make_shared<Halo>(exec, B.halo->partition(), Array<GlobalIndex>());
  return {{0, columns->extended(), B.height, B.width, zeros<Index>(exec, 1), {}, {}},
          B.partition,
          columns};
}

Matrix with_rows_in_owned_columns(const Exec& exec, const Matrix& A) {
  const SharedHalo halo = halo_of_touching_rows(exec, A);
  Csr whole = append_rows(exec, A, fetch_rows(exec, A, *halo), halo->ghost_count(), *A.halo);
  ++whole.column_count;  // for the columns that this rank does not know
  return {std::move(whole), A.partition, halo};
}

}  // namespace plinthos::PLINTHOS_BACKEND
