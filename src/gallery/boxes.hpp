#pragma once

#include "gallery/grid.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::gallery {

/// A grid cut into a box for each rank, as near to cubes as the number of ranks allows. Its nodes
/// are numbered box after box. One box numbers them as the grid does.
class Boxes {
 public:
  Boxes(const Grid& grid, int count);

  RowRange numbers_in(int box) const;
  GlobalIndex number(const Node& node) const;
  Node node(GlobalIndex number) const;
  /// A bound on the distance between the numbers of two neighbours.
  GlobalIndex reach() const;

 private:
  struct Box {
    Node corner;
    Grid nodes;
    GlobalIndex first;
  };
  Box box_at(const Node& place) const;

  Grid grid_;
  Grid places_{{1, 1, 1}};
};

}  // namespace plinthos::gallery
