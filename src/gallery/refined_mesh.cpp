#include "gallery/refined_mesh.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

namespace plinthos::gallery {
namespace {

// The nodes inside a simplex of d + 1 corners are the ways to write n as a sum of d + 1 positive
// weights. The partial sums s₁ < … < s_d number them as Σ C(sᵢ − 1, i).
GlobalIndex choose(GlobalIndex n, int k) {
  if (k < 2) return k == 0 ? 1 : n;
  return k == 2 ? n * (n - 1) / 2 : n * (n - 1) * (n - 2) / 6;
}

bool has(unsigned corners, int k) {
  return (corners >> static_cast<unsigned>(k) & 1U) != 0;
}

int dimension(unsigned corners) {
  return static_cast<int>(std::bitset<4>(corners).count()) - 1;
}

}  // namespace

RefinedMesh::RefinedMesh(Mesh mesh, int n)
    : mesh_(std::move(mesh)), n_(n), first_node_{0}, simplex_of_part_(mesh_.tetrahedra.size()) {
  std::vector<std::pair<std::array<Index, 4>, Part>> named;
  for (Index t = 0; t < static_cast<Index>(mesh_.tetrahedra.size()); ++t) {
    auto& vertices = mesh_.tetrahedra[t];
    std::sort(vertices.begin(), vertices.end());
    for (unsigned corners = 1; corners < 16; ++corners) {
      std::array<Index, 4> name{-1, -1, -1, -1};
      for (int k = 0, count = 0; k < 4; ++k) {
        if (has(corners, k)) name[count++] = vertices[k];
      }
      named.emplace_back(name, Part{t, corners});
    }
  }
  std::stable_sort(named.begin(), named.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (std::size_t k = 0; k < named.size(); ++k) {
    const Part& part = named[k].second;
    if (k == 0 || named[k].first != named[k - 1].first) {
      first_part_.push_back(static_cast<Size>(k));
      first_node_.push_back(first_node_.back() + choose(n - 1, dimension(part.corners)));
    }
    simplex_of_part_[part.tetrahedron][part.corners] = static_cast<Index>(first_part_.size() - 1);
    parts_.push_back(part);
  }
  first_part_.push_back(static_cast<Size>(parts_.size()));
}

void RefinedMesh::find(GlobalIndex node, std::vector<Place>& places) const {
  const Size simplex =
      std::upper_bound(first_node_.begin(), first_node_.end(), node) - first_node_.begin() - 1;
  const int d = dimension(parts_[first_part_[simplex]].corners);
  GlobalIndex rest = node - first_node_[simplex];
  std::array<int, 5> sums{};
  sums[d + 1] = n_;
  for (int i = d; i > 0; --i) {
    for (sums[i] = sums[i + 1] - 1; choose(sums[i] - 1, i) > rest;) --sums[i];
    rest -= choose(sums[i] - 1, i);
  }
  places.clear();
  for (Size k = first_part_[simplex]; k < first_part_[simplex + 1]; ++k) {
    Place& place = places.emplace_back(Place{parts_[k].tetrahedron});
    for (int axis = 0, passed = 0; axis < 3; ++axis) {
      passed += has(parts_[k].corners, axis) ? 1 : 0;
      place.point[axis] = n_ - sums[passed];
    }
  }
}

GlobalIndex RefinedMesh::number(const Place& place) const {
  const Weights weight = weights(place.point);
  unsigned corners = 0;
  GlobalIndex within = 0;
  for (int k = 0, i = 0, sum = 0; k < 4; ++k) {
    if (weight[k] == 0) continue;
    corners |= 1U << static_cast<unsigned>(k);
    sum += weight[k];
    if (sum < n_) within += choose(sum - 1, ++i);
  }
  return first_node_[simplex_of_part_[place.tetrahedron][corners]] + within;
}

Vector RefinedMesh::position(const Place& place) const {
  const Weights weight = weights(place.point);
  Vector sum{};
  for (int k = 0; k < 4; ++k) {
    const Vector& vertex = mesh_.vertices[mesh_.tetrahedra[place.tetrahedron][k]];
    for (int axis = 0; axis < 3; ++axis) sum[axis] += weight[k] * vertex[axis];
  }
  return {sum[0] / n_, sum[1] / n_, sum[2] / n_};
}

}  // namespace plinthos::gallery
