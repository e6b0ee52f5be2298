// Boxes of nodes, and the stencils that couple them.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "exec/types.hpp"
#include "gallery/random.hpp"

namespace plinthos::gallery {

/// The x, y and z index of a node, or the step from one node to another.
using Node = std::array<int, 3>;

inline Node moved(const Node& node, const Node& step) {
  return {node[0] + step[0], node[1] + step[1], node[2] + step[2]};
}

inline Node step_between(const Node& from, const Node& to) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

/// Nodes numbered along x, then y, then z.
struct Grid {
  Node sides{};

  GlobalIndex size() const { return GlobalIndex{sides[0]} * sides[1] * sides[2]; }
  GlobalIndex number(const Node& node) const {
    return node[0] + sides[0] * (node[1] + GlobalIndex{sides[1]} * node[2]);
  }
  Node node(GlobalIndex number) const {
    const GlobalIndex line = number / sides[0];
    return {static_cast<int>(number % sides[0]), static_cast<int>(line % sides[1]),
            static_cast<int>(line / sides[1])};
  }
  bool contains(const Node& node) const {
    return 0 <= node[0] && node[0] < sides[0] && 0 <= node[1] && node[1] < sides[1] &&
           0 <= node[2] && node[2] < sides[2];
  }
};

/// A coefficient that is constant on cubes of side `patch`, and log-uniform in [1, 10^decades).
class PatchField {
 public:
  PatchField(const Grid& grid, int patch, double decades, Stream stream)
      : patch_(patch), log_range_(decades * std::log(10.0)), stream_(stream) {
    for (int axis = 0; axis < 3; ++axis) patches_.sides[axis] = 1 + (grid.sides[axis] - 1) / patch;
  }
  double at(const Node& node) const {
    const Node cube{node[0] / patch_, node[1] / patch_, node[2] / patch_};
    return std::exp(log_range_ * uniform(stream_, patches_.number(cube)));
  }

 private:
  Grid patches_;
  int patch_;
  double log_range_;
  Stream stream_;
};

/// The steps from a node to those that it is coupled to, itself included.
using Stencil = std::vector<Node>;

/// Where `faces` lists the step of `sign` along `axis`. The node itself comes first.
constexpr int face(int axis, int sign) {
  return 1 + 2 * axis + (sign > 0 ? 1 : 0);
}

inline Stencil faces(int dimensions) {
  Stencil steps(1 + 2 * dimensions, Node{});
  for (int axis = 0; axis < dimensions; ++axis) {
    for (const int sign : {-1, 1}) steps[face(axis, sign)][axis] = sign;
  }
  return steps;
}

/// A node and all its neighbours, in the order of this grid once each step is moved by (1, 1, 1).
constexpr Grid neighbourhood{{3, 3, 3}};

inline Stencil box(int dimensions) {
  Stencil steps;
  for (int k = 0; k < neighbourhood.size(); ++k) {
    const Node step = moved(neighbourhood.node(k), {-1, -1, -1});
    if (dimensions == 3 || step[2] == 0) steps.push_back(step);
  }
  return steps;
}

}  // namespace plinthos::gallery
