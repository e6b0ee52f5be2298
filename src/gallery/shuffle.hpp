#pragma once

#include "sparse/host_matrix.hpp"

namespace plinthos::gallery {

/// A random renumbering of `count` nodes within consecutive windows. It is known only for the
/// windows that hold `rows`, and for all nodes within `reach` of those.
class Shuffle {
 public:
  Shuffle(GlobalIndex count, GlobalIndex window, const RowRange& rows, GlobalIndex reach);

  bool is_identity() const { return row_of_node_.empty(); }
  GlobalIndex row(GlobalIndex node) const {
    return is_identity() ? node : row_of_node_[node - first_];
  }
  GlobalIndex node(GlobalIndex row) const {
    return is_identity() ? row : node_of_row_[row - first_];
  }

 private:
  GlobalIndex first_ = 0;
  HostArray<GlobalIndex> row_of_node_;
  HostArray<GlobalIndex> node_of_row_;
};

}  // namespace plinthos::gallery
