// AMGX's ways to spread rows over ranks. The engine has one: consecutive rows, in rank order.
#pragma once

#include <map>
#include <vector>

#include "amgx/calls.hpp"
#include "comm/communicator.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::amgx {

struct RowLayout {
  bool is_distributed = false;
  GlobalIndex first_row = 0;
  GlobalIndex global_rows = 0;
  /// The engine's column for each of the caller's. Empty where they are the same.
  std::vector<GlobalIndex> ids;
  bool has_local_columns = false;  ///< if so, the caller has no global numbers

  /// The caller's column for each of this rank's rows.
  std::vector<GlobalIndex> own_columns(int rows) const;
};

struct Distribution : Object {
  static constexpr const char* kind = "distribution";

  AMGX_DIST_PARTITION_INFO form = AMGX_DIST_PARTITION_VECTOR;
  const void* data = nullptr;
  bool is_wide = true;
};

struct HaloMap {
  std::vector<int> sends;     ///< the local rows that a neighbour needs
  std::vector<int> receives;  ///< the local columns that it supplies
};

/// By the neighbour's rank.
using HaloMaps = std::map<int, HaloMap>;

// All that follow are collective, and fail on every rank alike.

RowLayout consecutive(const Communicator& ranks, int rows);
/// For global columns.
RowLayout distributed(const Communicator& ranks, int rows, GlobalIndex global_rows,
                      const Distribution& distribution);
/// For local columns.
RowLayout mapped(const Communicator& ranks, int rows, const HaloMaps& maps);

/// Gives the matrix local columns, with other ranks' after its own, and returns their maps.
HaloMaps localize_columns(const Communicator& ranks, const RowLayout& layout, HostMatrix& matrix);

}  // namespace plinthos::amgx
