#include "gallery/mesh_problems.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "exec/error.hpp"
#include "exec/threads.hpp"
#include "gallery/assembly.hpp"
#include "gallery/refined_mesh.hpp"

namespace plinthos::gallery {
namespace {

/// The height up to which nodes are held.
double held_height(const Mesh& mesh) {
  double lowest = std::numeric_limits<double>::max();
  double highest = -lowest;
  for (const auto& corners : mesh.tetrahedra) {
    for (const Index vertex : corners) {
      lowest = std::min(lowest, mesh.vertices[vertex][2]);
      highest = std::max(highest, mesh.vertices[vertex][2]);
    }
  }
  return lowest + (highest - lowest) / 10;
}

/// A node's neighbours and elements. Each thread moves its own from row to row.
class Surroundings {
 public:
  Surroundings(const RefinedMesh& mesh, double held_height) : mesh_(mesh), held_(held_height) {}

  void move_to(GlobalIndex node) {
    mesh_.find(node, places_);
    position_ = mesh_.position(places_[0]);
    neighbours_.assign(places_.size(), {});
    columns_.clear();
    for (std::size_t p = 0; p < places_.size(); ++p) {
      for (int s = 0; s < Star::size; ++s) {
        const RefinedMesh::Place place{places_[p].tetrahedron,
                                       moved(places_[p].point, star_.steps[s])};
        if (!mesh_.contains(place.point)) continue;
        Neighbour& neighbour = neighbours_[p][s];
        const Vector there = mesh_.position(place);
        neighbour.exists = true;
        for (int axis = 0; axis < 3; ++axis) neighbour.edge[axis] = there[axis] - position_[axis];
        if (s > 0 && std::min(there[2], position_[2]) <= held_) continue;
        neighbour.column = columns_.emplace_back(mesh_.number(place));
      }
    }
    std::sort(columns_.begin(), columns_.end());
    columns_.erase(std::unique(columns_.begin(), columns_.end()), columns_.end());
  }

  const Vector& position() const { return position_; }
  const std::vector<GlobalIndex>& columns() const { return columns_; }

  /// Calls visit(hats, corner, position among the columns) for the corners of each element.
  template <class Visit>
  void for_each_coupling(const Visit& visit) const {
    for (const auto& around : neighbours_) {
      for (const auto& corners : star_.tetrahedra) {
        const auto exists = [&](int s) { return around[s].exists; };
        if (!std::all_of(corners.begin(), corners.end(), exists)) continue;
        const Hats hats(around[corners[1]].edge, around[corners[2]].edge, around[corners[3]].edge);
        for (int k = 0; k < 4; ++k) {
          const GlobalIndex column = around[corners[k]].column;
          if (column < 0) continue;
          visit(hats, k,
                std::lower_bound(columns_.begin(), columns_.end(), column) - columns_.begin());
        }
      }
    }
  }

 private:
  struct Neighbour {
    bool exists = false;
    GlobalIndex column = -1;  ///< none where either node is held
    Vector edge{};
  };

  const RefinedMesh& mesh_;
  double held_;
  Star star_ = kuhn_star();
  std::vector<RefinedMesh::Place> places_;
  std::vector<std::array<Neighbour, Star::size>> neighbours_;  ///< for each place
  std::vector<GlobalIndex> columns_;
  Vector position_{};
};

/// couple(hats, corner, block) adds the coupling of corner 0 to that corner.
template <class Couple>
System assemble_elements(const Mesh& given, int n, int block_size, int rank, int ranks,
                         const Couple& couple) {
  if (static_cast<double>(given.tetrahedra.size()) * std::pow(n, 3) > 1e18) {
    throw InputError("the refined mesh has too many elements to number; use a smaller size");
  }
  const RefinedMesh mesh(given, n);
  const double held = held_height(given);
  const RowRange rows = checked_share(mesh.size(), 2 * Star::size, rank, ranks);
  const auto for_each_row = [&](const auto& work) {
    for_each_chunk(rows.size(), 1 << 12, [&](Size begin, Size end) {
      Surroundings node(mesh, held);
      for (Size row = begin; row < end; ++row) {
        node.move_to(rows.begin + row);
        work(row, node);
      }
    });
  };

  System system;
  HostMatrix& A = system.matrix;
  A = {rows.begin, mesh.size(), block_size, HostArray<Index>(rows.size() + 1, 0), {}, {}};
  for_each_row([&](Size row, const Surroundings& node) {
    A.offsets[row + 1] = static_cast<Index>(node.columns().size());
  });
  std::partial_sum(A.offsets.begin(), A.offsets.end(), A.offsets.begin());

  const Size area = Size{block_size} * block_size;
  A.columns.resize(A.offsets.back());
  A.values.resize(A.offsets.back() * area);
  system.coordinates = {rows.size(), 3, HostArray<double>(3 * rows.size())};
  for_each_row([&](Size row, const Surroundings& node) {
    std::copy(node.columns().begin(), node.columns().end(), &A.columns[A.offsets[row]]);
    double* blocks = &A.values[A.offsets[row] * area];
    std::fill_n(blocks, node.columns().size() * area, 0.0);
    node.for_each_coupling(
        [&](const Hats& hats, int corner, Size k) { couple(hats, corner, blocks + k * area); });
    for (int axis = 0; axis < 3; ++axis) {
      system.coordinates.values[axis * rows.size() + row] = node.position()[axis];
    }
  });
  system.rhs = random_rhs(A);
  return system;
}

}  // namespace

System mesh_diffusion(const Mesh& mesh, int n, int rank, int ranks) {
  System system =
      assemble_elements(mesh, n, 1, rank, ranks, [](const Hats& hats, int corner, double* entry) {
        *entry += hats.scale * dot(hats.normals[0], hats.normals[corner]);
      });
  system.coordinates = {};
  return system;
}

System mesh_elasticity(const Mesh& mesh, int n, double poisson, int rank, int ranks) {
  const Lame lame(poisson);
  const auto couple = [&](const Hats& hats, int corner, double* block) {
    lame.add_stiffness(
        [&](int i, int j) { return hats.scale * (hats.normals[0][i] * hats.normals[corner][j]); },
        block);
  };
  return assemble_elements(mesh, n, 3, rank, ranks, couple);
}

}  // namespace plinthos::gallery
