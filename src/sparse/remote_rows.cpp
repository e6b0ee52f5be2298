#include "sparse/remote_rows.hpp"

#include <algorithm>
#include <numeric>

#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Csr select_rows(const Exec& exec, const Csr& A, const Array<Index>& rows) {
  const auto count = static_cast<Index>(rows.size());
  Csr part{count, A.column_count, A.height, A.width, Array<Index>(exec, Size{count} + 1), {}, {}};
  const CsrView a = A.view();
  const Index* row = rows.data();
  Index* offset = part.offsets.data();
  for_each(exec, "count", count, [=] PLINTHOS_DEVICE(Index k) { offset[k] = a.length(row[k]); });
  part.columns = Array<Index>(exec, counts_to_offsets(exec, part.offsets));
  part.values = Array<double>(exec, part.columns.size() * A.area());
  for_each_lane(exec, "select rows", count, warp_size,
                [=, area = A.area(), columns = part.columns.data(),
                 values = part.values.data()] PLINTHOS_DEVICE(Index k, Group group) {
                  const Index begin = a.begin(row[k]);
                  for (Size e = group.lane; e < Size{a.length(row[k])} * area; e += group.size) {
                    if (e < a.length(row[k])) columns[offset[k] + e] = a.columns[begin + e];
                    values[Size{offset[k]} * area + e] = a.block(begin)[e];
                  }
                });
  return part;
}

void renumber_ghosts(const Exec& exec, const Matrix& A, const Halo& halo, Index* columns) {
  std::vector<Index> numbers;
  for (const GlobalIndex ghost : A.halo->ghosts()) numbers.push_back(halo.local(ghost));
  const Array<Index> new_numbers = upload(exec, numbers);
  for_each(exec, "renumber", A.entries(),
           [=, old = A.columns.data(), owned = halo.owned(),
            number = new_numbers.data()] PLINTHOS_DEVICE(Index k) {
             columns[k] = old[k] < owned ? old[k] : number[old[k] - owned];
           });
}

template <class T>
Array<T> joined(const Exec& exec, const T* head, Size head_size, const std::vector<T>& tail) {
  Array<T> whole(exec, head_size + static_cast<Size>(tail.size()));
  if (head != nullptr) copy_items(exec, whole.data(), head, head_size);
  exec.copy(whole.data() + head_size, tail.data(), static_cast<Size>(tail.size() * sizeof(T)));
  return whole;
}

}  // namespace

void Entries::add(const Entries& others, Size k) {
  places.push_back(others.places[k]);
  const auto block = others.values.begin() + k * area;
  values.insert(values.end(), block, block + area);
}

Entries download_rows(const Exec& exec, const Matrix& A, const Array<Index>& rows) {
  const Csr part = select_rows(exec, A, rows);
  const std::vector<Index> numbers = download(exec, rows);
  const std::vector<Index> offsets = download(exec, part.offsets);
  const std::vector<Index> columns = download(exec, part.columns);
  Entries entries{A.area(), {}, download(exec, part.values)};
  entries.places.reserve(columns.size());
  for (Index k = 0; k < part.rows; ++k) {
    for (Index e = offsets[k]; e < offsets[k + 1]; ++e) {
      entries.places.push_back({A.partition.first() + numbers[k], A.halo->global(columns[e])});
    }
  }
  return entries;
}

Entries deliver(const Communicator& comm, std::vector<Entries> outgoing) {
  Entries incoming{outgoing.front().area, {}, {}};
  std::vector<std::vector<Entries::Place>> places;
  std::vector<std::vector<double>> values;
  for (Entries& entries : outgoing) {
    places.push_back(std::move(entries.places));
    values.push_back(std::move(entries.values));
  }
  for (const auto& part : comm.deliver(std::move(places))) {
    incoming.places.insert(incoming.places.end(), part.begin(), part.end());
  }
  for (const auto& part : comm.deliver(std::move(values))) {
    incoming.values.insert(incoming.values.end(), part.begin(), part.end());
  }
  return incoming;
}

Csr append_rows(const Exec& exec, const Matrix& A, const Entries& entries, const Halo& rows,
                const Halo& columns) {
  if (A.entries() + static_cast<Size>(entries.places.size()) >= largest_index)
    throw_too_many_blocks();
  std::vector<Index> ends(rows.ghost_count());
  std::vector<Index> new_columns;
  std::vector<double> new_values;
  new_values.reserve(entries.values.size());
  std::size_t next = 0;
  for (Index k = 0; k < rows.ghost_count(); ++k) {
    std::vector<std::pair<Index, std::size_t>> row;
    for (; next < entries.places.size() && entries.places[next].row == rows.ghosts()[k]; ++next) {
      row.emplace_back(columns.local(entries.places[next].column), next);
    }
    std::sort(row.begin(), row.end());
    for (const auto& [column, source] : row) {
      new_columns.push_back(column);
      const double* block = entries.values.data() + source * A.area();
      new_values.insert(new_values.end(), block, block + A.area());
    }
    ends[k] = A.entries() + static_cast<Index>(new_columns.size());
  }
  Csr whole{rows.extended(),
            columns.extended(),
            A.height,
            A.width,
            joined(exec, A.offsets.data(), A.offsets.size(), ends),
            joined<Index>(exec, nullptr, A.entries(), new_columns),
            joined(exec, A.values.data(), A.values.size(), new_values)};
  renumber_ghosts(exec, A, columns, whole.columns.data());
  return whole;
}

Matrix with_ghost_rows(const Exec& exec, const Matrix& A, const Halo& halo) {
  if (A.comm().size() == 1) return A.borrow();
  std::vector<Entries> outgoing(A.comm().size(), Entries{A.area(), {}, {}});
  for (const Neighbour& reader : halo.readers()) {
    const auto rows = Array<Index>::borrow(halo.sent().data() + reader.begin, reader.count);
    outgoing[reader.rank] = download_rows(exec, A, rows);
  }
  const Entries incoming = deliver(A.comm(), std::move(outgoing));

  const Partition& column_partition = A.halo->partition();
  std::vector<GlobalIndex> ghosts = A.halo->ghosts();
  for (const Entries::Place& place : incoming.places) {
    if (!column_partition.owns(place.column)) ghosts.push_back(place.column);
  }
  const auto columns = std::make_shared<Halo>(exec, column_partition, std::move(ghosts));
  return {append_rows(exec, A, incoming, halo, *columns), A.partition, columns};
}

}  // namespace plinthos::PLINTHOS_BACKEND
