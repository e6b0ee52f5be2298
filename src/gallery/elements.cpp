// Finite elements, gathered row by row from the elements around each node.
#include <algorithm>
#include <cmath>

#include "gallery/models.hpp"

namespace plinthos::gallery {
namespace {

using Vector = std::array<double, 3>;

double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The 24 tetrahedra around a node when each cube is cut into six along its main diagonal.
struct Star {
  Stencil steps{Node{}};
  std::vector<std::array<int, 3>> tetrahedra;  ///< the other corners, as positions in `steps`

  int position_of(const Node& step) {
    const auto position = std::find(steps.begin(), steps.end(), step) - steps.begin();
    if (position == static_cast<Size>(steps.size())) steps.push_back(step);
    return static_cast<int>(position);
  }
};

Star kuhn_star() {
  Star star;
  std::array<int, 3> axes{0, 1, 2};
  do {
    // A tetrahedron is a walk from (0, 0, 0) to (1, 1, 1), and the node may be any of its corners.
    std::array<Node, 4> walk{};
    for (int k = 0; k < 3; ++k) {
      walk[k + 1] = walk[k];
      walk[k + 1][axes[k]] = 1;
    }
    for (int own = 0; own < 4; ++own) {
      auto& others = star.tetrahedra.emplace_back();
      for (int k = 0; k < 3; ++k) {
        others[k] = star.position_of(step_between(walk[own], walk[(own + 1 + k) % 4]));
      }
    }
  } while (std::next_permutation(axes.begin(), axes.end()));
  return star;
}

constexpr Grid cube_corners{{2, 2, 2}};

/// The integral over the unit cube of ∂ᵢφₐ·∂ⱼφᵦ, for the trilinear hats of corners a and b.
double gradient_product(const Node& a, int i, const Node& b, int j) {
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis != i && axis != j) {
      product *= a[axis] == b[axis] ? 1.0 / 3 : 1.0 / 6;
    } else {  // a hat's slope is ±1 and its mean is 1/2
      product *= (axis == i ? 2 * a[axis] - 1 : 0.5) * (axis == j ? 2 * b[axis] - 1 : 0.5);
    }
  }
  return product;
}

using Block = std::array<double, 9>;

/// The coupling of corner a to corner b in a unit cube whose Young's modulus is 1.
Block cube_stiffness(const Node& a, const Node& b, double poisson) {
  const double lambda = poisson / ((1 + poisson) * (1 - 2 * poisson));
  const double mu = 0.5 / (1 + poisson);
  Block block{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      block[3 * i + j] += lambda * gradient_product(a, i, b, j) + mu * gradient_product(a, j, b, i);
      block[3 * i + i] += mu * gradient_product(a, j, b, j);
    }
  }
  return block;
}

}  // namespace

Model tetrahedra(int n, double jitter, GlobalIndex window) {
  const Star star = kuhn_star();
  const Grid with_boundary{{n + 2, n + 2, n + 2}};
  const auto couple = [=](const Node& node, double* entries) {
    const auto shift = [&](const Node& step, int axis) {
      const GlobalIndex number = with_boundary.number(moved(moved(node, {1, 1, 1}), step));
      return jitter * uniform(Stream::jitter, 3 * number + axis);
    };
    std::array<Vector, 15> edges{};
    for (int axis = 0; axis < 3; ++axis) {
      const double own = shift(Node{}, axis);
      for (std::size_t k = 1; k < edges.size(); ++k) {
        edges[k][axis] = star.steps[k][axis] + (shift(star.steps[k], axis) - own);
      }
    }
    for (const auto& [a, b, c] : star.tetrahedra) {
      // The gradient of a corner's hat is the normal of the opposite face over six volumes.
      const Vector na = cross(edges[b], edges[c]);
      const Vector nb = cross(edges[c], edges[a]);
      const Vector nc = cross(edges[a], edges[b]);
      const Vector own{-na[0] - nb[0] - nc[0], -na[1] - nb[1] - nc[1], -na[2] - nb[2] - nc[2]};
      const double scale = 1 / (6 * std::abs(dot(edges[a], na)));
      entries[0] += scale * dot(own, own);
      entries[a] += scale * dot(own, na);
      entries[b] += scale * dot(own, nb);
      entries[c] += scale * dot(own, nc);
    }
  };
  return {{{n, n, n}}, star.steps, 1, couple, window};
}

Model elasticity(int n, double poisson, double decades, int length) {
  const Grid cells{{length * n, n - 1, n - 1}};
  const PatchField young(cells, 8, decades, Stream::stiffness);
  std::array<std::array<Block, 8>, 8> element{};
  for (int a = 0; a < 8; ++a) {
    for (int b = 0; b < 8; ++b) {
      element[a][b] = cube_stiffness(cube_corners.node(a), cube_corners.node(b), poisson);
    }
  }
  const auto position = [](const Node& node) { return moved(node, {1, 0, 0}); };
  const auto couple = [=](const Node& node, double* blocks) {
    for (int a = 0; a < 8; ++a) {
      const Node own = cube_corners.node(a);
      const Node cell = step_between(own, position(node));
      if (!cells.contains(cell)) continue;
      const double modulus = young.at(cell);
      for (int b = 0; b < 8; ++b) {
        const Node step = step_between(own, cube_corners.node(b));
        double* block = blocks + 9 * neighbourhood.number(moved(step, {1, 1, 1}));
        for (int k = 0; k < 9; ++k) block[k] += modulus * element[a][b][k];
      }
    }
  };
  return {{{length * n, n, n}}, box(3), 3, couple, 1, position};
}

}  // namespace plinthos::gallery
