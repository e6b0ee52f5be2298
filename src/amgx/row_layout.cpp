#include "amgx/row_layout.hpp"

#include <algorithm>
#include <numeric>

#include "comm/ghost_plan.hpp"

namespace plinthos::amgx {
namespace {

/// Runs `complete` on the consecutive numbering.
RowLayout number(const Communicator& ranks, int rows,
                 const std::function<void(const Partition&, RowLayout&)>& complete) {
  RowLayout layout;
  ranks.collectively([&] {
    if (rows < 0) throw InputError(text("the matrix has ", rows, " rows"));
    const Partition partition(ranks, rows);
    layout = {ranks.size() > 1, partition.first(), partition.total(), {}};
    complete(partition, layout);
  });
  return layout;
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

std::vector<GlobalIndex> ids_by_maps(const Partition& partition, HaloMaps maps) {
  const Communicator& ranks = partition.comm();
  Neighbours receivers;
  std::vector<GlobalIndex> sent;
  Size columns = partition.owned();
  for (const auto& [rank, map] : maps) {
    columns += static_cast<Size>(map.receives.size());
    receivers.push_back(
        {rank, static_cast<Index>(sent.size()), static_cast<Index>(map.sends.size())});
    for (const int row : map.sends) {
      if (row < 0 || row >= partition.owned())
        throw InputError(text("the send map for rank ", rank, " has row ", row, ", out of range"));
      sent.push_back(partition.first() + row);
    }
  }
  const Neighbours senders = ranks.find_senders(receivers).neighbours;
  const std::vector<GlobalIndex> received = ranks.deliver(receivers, sent.data(), senders);
  std::map<int, std::size_t> counts;
  for (const Neighbour& sender : senders) {
    counts[sender.rank] = sender.count;
    maps.try_emplace(sender.rank);
  }
  std::vector<GlobalIndex> ids(columns, -1);
  std::iota(ids.begin(), ids.begin() + partition.owned(), partition.first());
  auto next = received.begin();
  for (const auto& [rank, both] : maps) {
    const std::vector<int>& map = both.receives;
    if (map.size() != counts[rank]) {
      throw InputError(text("the receive map for rank ", rank, " has ", map.size(),
                            " columns, but that rank sends ", counts[rank]));
    }
    for (std::size_t k = 0; k < map.size(); ++k) {
      if (map[k] < 0 || map[k] >= columns || ids[map[k]] >= 0) {
        throw InputError(text("the receive map for rank ", rank, " has column ", map[k],
                              "; the maps must list each of ", partition.owned(), " to ",
                              columns - 1, " once"));
      }
      ids[map[k]] = *next++;
    }
  }
  return ids;
}

}  // namespace

std::vector<GlobalIndex> RowLayout::own_columns(int rows) const {
  std::vector<GlobalIndex> own(rows);
  std::iota(own.begin(), own.end(), first_row);
  for (std::size_t column = 0; column < ids.size(); ++column) {
    const GlobalIndex row = ids[column] - first_row;
    if (0 <= row && row < rows) own[row] = static_cast<GlobalIndex>(column);
  }
  return own;
}

RowLayout consecutive(const Communicator& ranks, int rows) {
  return number(ranks, rows, [](const Partition&, RowLayout&) {});
}

RowLayout distributed(const Communicator& ranks, int rows, GlobalIndex global_rows,
                      const Distribution& distribution) {
  return number(ranks, rows, [&](const Partition& partition, RowLayout& layout) {
    if (global_rows != partition.total()) {
      throw InputError(text("the matrix is said to have ", global_rows,
                            " rows, but the ranks' add up to ", partition.total()));
    }
    if (distribution.data == nullptr) return;
    if (distribution.form == AMGX_DIST_PARTITION_OFFSETS)
      return check_offsets(partition, distribution);
    layout.ids = ids_by_owner(partition, static_cast<const int*>(distribution.data));
  });
}

RowLayout mapped(const Communicator& ranks, int rows, const HaloMaps& maps) {
  return number(ranks, rows, [&](const Partition& partition, RowLayout& layout) {
    layout.ids = ids_by_maps(partition, maps);
    layout.has_local_columns = true;
  });
}

HaloMaps localize_columns(const Communicator& ranks, const RowLayout& layout, HostMatrix& matrix) {
  HaloMaps maps;
  ranks.collectively([&] {
    if (!layout.ids.empty()) {
      for (GlobalIndex& column : matrix.columns) column = layout.ids[column];
    }
    const GhostPlan plan(Partition(ranks, matrix.rows()),
                         {matrix.columns.begin(), matrix.columns.end()});
    for (GlobalIndex& column : matrix.columns) column = plan.local(column);
    for (const auto& [rank, begin, count] : plan.readers)
      maps[rank].sends.assign(plan.sent.begin() + begin, plan.sent.begin() + begin + count);
    for (const auto& [rank, begin, count] : plan.owners) {
      maps[rank].receives.resize(count);
      std::iota(maps[rank].receives.begin(), maps[rank].receives.end(), plan.owned + begin);
    }
  });
  return maps;
}

}  // namespace plinthos::amgx
