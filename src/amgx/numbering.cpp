#include "amgx/numbering.hpp"

#include <algorithm>
#include <numeric>

#include "comm/partition.hpp"

namespace plinthos::amgx {
namespace {

/// Runs `complete` on the consecutive numbering.
Numbering number(const Communicator& ranks, int rows,
                 const std::function<void(const Partition&, Numbering&)>& complete) {
  Numbering numbering;
  ranks.collectively([&] {
    if (rows < 0) throw InputError(text("the matrix has ", rows, " rows"));
    const Partition partition(ranks, rows);
    numbering = {ranks.size() > 1, partition.first(), partition.total(), {}};
    complete(partition, numbering);
  });
  return numbering;
}

void check_offsets(const Partition& partition, const Distribution& distribution) {
  for (int rank = 0; rank <= partition.comm().size(); ++rank) {
    const GlobalIndex offset = distribution.is_wide
                                   ? static_cast<const GlobalIndex*>(distribution.data)[rank]
                                   : static_cast<const Index*>(distribution.data)[rank];
    if (offset == partition.start(rank)) continue;
    throw InputError(text("partition offset ", rank, " is ", offset, ", but the ranks before hold ",
                          partition.start(rank), " rows; the offsets must be ",
                          distribution.is_wide ? 64 : 32, "-bit integers, as the columns are"));
  }
}

std::vector<GlobalIndex> ids_by_owner(const Partition& partition, const int* owners) {
  std::vector<GlobalIndex> ids =
      numbers_by_owner(partition, {owners, owners + partition.total()}, "the partition vector");
  if (std::is_sorted(ids.begin(), ids.end())) return {};
  return ids;
}

std::vector<GlobalIndex> ids_by_maps(const Partition& partition, const HaloMaps& maps) {
  const Communicator& ranks = partition.comm();
  std::vector<std::vector<GlobalIndex>> sent(ranks.size());
  Size columns = partition.owned();
  for (int rank = 0; rank < ranks.size(); ++rank) {
    columns += static_cast<Size>(maps.receives[rank].size());
    for (const int row : maps.sends[rank]) {
      if (row < 0 || row >= partition.owned())
        throw InputError(text("the send map for rank ", rank, " has row ", row, ", out of range"));
      sent[rank].push_back(partition.first() + row);
    }
  }
  const auto received = ranks.deliver(std::move(sent));
  std::vector<GlobalIndex> ids(columns, -1);
  std::iota(ids.begin(), ids.begin() + partition.owned(), partition.first());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const std::vector<int>& map = maps.receives[rank];
    if (map.size() != received[rank].size()) {
      throw InputError(text("the receive map for rank ", rank, " has ", map.size(),
                            " columns, but that rank sends ", received[rank].size()));
    }
    for (std::size_t k = 0; k < map.size(); ++k) {
      if (map[k] < 0 || map[k] >= columns || ids[map[k]] >= 0) {
        throw InputError(text("the receive map for rank ", rank, " has column ", map[k],
                              "; the maps must list each of ", partition.owned(), " to ",
                              columns - 1, " once"));
      }
      ids[map[k]] = received[rank][k];
    }
  }
  return ids;
}

}  // namespace

std::vector<GlobalIndex> Numbering::own_columns(int rows) const {
  std::vector<GlobalIndex> own(rows);
  std::iota(own.begin(), own.end(), first_row);
  for (std::size_t column = 0; column < ids.size(); ++column) {
    const GlobalIndex row = ids[column] - first_row;
    if (0 <= row && row < rows) own[row] = static_cast<GlobalIndex>(column);
  }
  return own;
}

Numbering consecutive(const Communicator& ranks, int rows) {
  return number(ranks, rows, [](const Partition&, Numbering&) {});
}

Numbering distributed(const Communicator& ranks, int rows, GlobalIndex global_rows,
                      const Distribution& distribution) {
  return number(ranks, rows, [&](const Partition& partition, Numbering& numbering) {
    if (global_rows != partition.total()) {
      throw InputError(text("the matrix is said to have ", global_rows,
                            " rows, but the ranks' add up to ", partition.total()));
    }
    if (distribution.data == nullptr) return;
    if (distribution.form == AMGX_DIST_PARTITION_OFFSETS)
      return check_offsets(partition, distribution);
    numbering.ids = ids_by_owner(partition, static_cast<const int*>(distribution.data));
  });
}

Numbering mapped(const Communicator& ranks, int rows, const HaloMaps& maps) {
  return number(ranks, rows, [&](const Partition& partition, Numbering& numbering) {
    numbering.ids = ids_by_maps(partition, maps);
    numbering.has_local_columns = true;
  });
}

HaloMaps localize(const Communicator& ranks, const Numbering& numbering, HostMatrix& matrix) {
  HaloMaps maps;
  ranks.collectively([&] {
    const Partition partition(ranks, matrix.rows());
    std::vector<GlobalIndex> ghosts;
    for (GlobalIndex& column : matrix.columns) {
      if (!numbering.ids.empty()) column = numbering.ids[column];
      if (!partition.owns(column)) ghosts.push_back(column);
    }
    std::sort(ghosts.begin(), ghosts.end());
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
    const auto local = [&](GlobalIndex column) {
      if (partition.owns(column)) return static_cast<int>(column - partition.first());
      const auto place = std::lower_bound(ghosts.begin(), ghosts.end(), column);
      return matrix.rows() + static_cast<int>(place - ghosts.begin());
    };
    for (GlobalIndex& column : matrix.columns) column = local(column);
    std::vector<std::vector<int>> wanted(ranks.size());
    maps.receives.resize(ranks.size());
    for (const GlobalIndex ghost : ghosts) {
      const int owner = partition.owner(ghost);
      wanted[owner].push_back(static_cast<int>(ghost - partition.start(owner)));
      maps.receives[owner].push_back(local(ghost));
    }
    maps.sends = ranks.deliver(std::move(wanted));
  });
  return maps;
}

}  // namespace plinthos::amgx
