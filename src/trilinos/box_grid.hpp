// The boxes of a structured grid, and the numbers of their cells.
#pragma once

#include <optional>
#include <vector>

#include "Plinthos_StencilMatrix.hpp"
#include "comm/communicator.hpp"

namespace plinthos {

using Plinthos::Box;
using Plinthos::GridIndex;

Size cell_count(const Box& box);
/// Empty if they do not meet.
Box intersection(const Box& a, const Box& b);
/// How many cells of `box` come before `cell`.
Size position_in(const Box& box, const GridIndex& cell);

template <class Visit>
void for_each_cell(const Box& box, const Visit& visit) {
  for (int z = box.lower[2]; z <= box.upper[2]; ++z) {
    for (int y = box.lower[1]; y <= box.upper[1]; ++y) {
      for (int x = box.lower[0]; x <= box.upper[0]; ++x) visit(GridIndex{x, y, z});
    }
  }
}

/// Cells are numbered box after box, and the boxes rank after rank.
class BoxGrid {
 public:
  /// Collective.
  BoxGrid(const Communicator& comm, const std::vector<Box>& mine, const GridIndex& periods);

  const std::vector<Box>& my_boxes() const { return mine_; }
  GlobalIndex my_first_cell() const { return firsts_[my_first_box_]; }
  Size my_cell_count() const { return firsts_[my_first_box_ + mine_.size()] - my_first_cell(); }

  /// The number of the cell at `step` from `cell`, if a box holds it.
  std::optional<GlobalIndex> number(const GridIndex& cell, const GridIndex& step = {}) const;

 private:
  void check_my_boxes() const;

  std::vector<Box> mine_;
  std::vector<Box> all_;
  std::vector<GlobalIndex> firsts_{0};  ///< of each box, then the total
  std::size_t my_first_box_ = 0;
  GridIndex periods_;
  GridIndex origin_{};                ///< where a period starts: the grid's lowest indices
  mutable std::size_t last_box_ = 0;  ///< searches start here, since most end in the same box
};

}  // namespace plinthos
