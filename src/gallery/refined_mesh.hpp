// Freudenthal's refinement of a tetrahedral mesh, which is never stored.
#pragma once

#include "gallery/mesh_file.hpp"

namespace plinthos::gallery {

/// Each edge is cut into n pieces, and so each tetrahedron into n³. The nodes of a tetrahedron are
/// the lattice points n ≥ x ≥ y ≥ z ≥ 0, and its pieces are those of `kuhn_star`.
///
/// A node lies inside one vertex, edge, face or tetrahedron of the given mesh: its simplex. Nodes
/// are numbered simplex by simplex, and simplices by their lowest vertices.
class RefinedMesh {
 public:
  /// A node, as one of the given tetrahedra sees it.
  struct Place {
    Index tetrahedron = 0;
    Node point{};
  };

  RefinedMesh(Mesh mesh, int n);

  GlobalIndex size() const { return first_node_.back(); }
  /// Replaces `places` by all those of a node.
  void find(GlobalIndex node, std::vector<Place>& places) const;
  bool contains(const Node& point) const {
    return n_ >= point[0] && point[0] >= point[1] && point[1] >= point[2] && point[2] >= 0;
  }
  GlobalIndex number(const Place& place) const;
  /// The same bits from each of a node's places.
  Vector position(const Place& place) const;

 private:
  /// Barycentric coordinates, times n.
  using Weights = std::array<int, 4>;
  /// A simplex of a tetrahedron: bit k says whether corner k belongs to it.
  struct Part {
    Index tetrahedron = 0;
    unsigned corners = 0;
  };

  Weights weights(const Node& p) const { return {n_ - p[0], p[0] - p[1], p[1] - p[2], p[2]}; }

  Mesh mesh_;  ///< with each tetrahedron's corners ascending, so that neighbours agree
  int n_;
  std::vector<Part> parts_;              ///< simplex after simplex
  std::vector<Size> first_part_;         ///< of each simplex
  std::vector<GlobalIndex> first_node_;  ///< of each simplex
  std::vector<std::array<Index, 16>> simplex_of_part_;
};

}  // namespace plinthos::gallery
