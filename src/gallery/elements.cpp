// Finite elements, gathered row by row from the elements around each node.
#include "gallery/models.hpp"
#include "gallery/simplex.hpp"

namespace plinthos::gallery {
namespace {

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
  Block block{};
  Lame(poisson).add_stiffness([&](int i, int j) { return gradient_product(a, i, b, j); },
                              block.data());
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
    std::array<Vector, Star::size> edges{};
    for (int axis = 0; axis < 3; ++axis) {
      const double own = shift(Node{}, axis);
      for (std::size_t k = 1; k < edges.size(); ++k) {
        edges[k][axis] = star.steps[k][axis] + (shift(star.steps[k], axis) - own);
      }
    }
    for (const auto& corners : star.tetrahedra) {
      const Hats hats(edges[corners[1]], edges[corners[2]], edges[corners[3]]);
      for (int k = 0; k < 4; ++k) {
        entries[corners[k]] += hats.scale * dot(hats.normals[0], hats.normals[k]);
      }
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
