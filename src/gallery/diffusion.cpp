// Scalar diffusion on regular grids.
#include <algorithm>
#include <cmath>

#include "gallery/models.hpp"

namespace plinthos::gallery {
namespace {

/// The model whose every row has the entries weight(step).
template <class Weight>
Model constant(const Grid& grid, const Stencil& stencil, const Weight& weight) {
  std::vector<double> row(stencil.size());
  std::transform(stencil.begin(), stencil.end(), row.begin(), weight);
  return {grid, stencil, 1,
          [row](const Node&, double* entries) { std::copy(row.begin(), row.end(), entries); }};
}

Model graph_laplacian(int n, const Stencil& stencil) {
  const auto neighbours = static_cast<double>(stencil.size() - 1);
  return constant({{n, n, n}}, stencil,
                  [&](const Node& step) { return step == Node{} ? neighbours : -1.0; });
}

}  // namespace

Model poisson7(int n) {
  return graph_laplacian(n, faces(3));
}

Model poisson27(int n) {
  return graph_laplacian(n, box(3));
}

Model rotated(int n, double epsilon, double degrees) {
  const double c = std::cos(degrees * pi / 180);
  const double s = std::sin(degrees * pi / 180);
  // Integrals of products of two hat functions i nodes apart: φ′φ′, φφ and φ′φ.
  const auto stiffness = [](int i) { return i == 0 ? 2.0 : -1.0; };
  const auto mass = [](int i) { return i == 0 ? 4.0 / 6 : 1.0 / 6; };
  const auto mixed = [](int i) { return 0.5 * i; };
  return constant({{n, n, 1}}, box(2), [&](const Node& step) {
    const int i = step[0];
    const int j = step[1];
    return (c * c + epsilon * s * s) * stiffness(i) * mass(j) +
           (s * s + epsilon * c * c) * mass(i) * stiffness(j) -
           2 * (1 - epsilon) * c * s * mixed(i) * mixed(j);
  });
}

Model reservoir(int n, double decades, int patch, double vertical) {
  const Grid grid{{n, n, n}};
  const Stencil stencil = faces(3);
  const PatchField permeability(grid, patch, decades, Stream::permeability);
  const double centring = std::pow(10.0, -decades / 2);
  const auto couple = [=](const Node& cell, double* entries) {
    const double k = centring * permeability.at(cell);
    for (int f = 1; f < 7; ++f) {
      const Node neighbour = moved(cell, stencil[f]);
      if (grid.contains(neighbour)) {
        const double other = centring * permeability.at(neighbour);
        const double harmonic_mean = 2 * (k * other) / (k + other);
        entries[f] = -(stencil[f][2] != 0 ? vertical : 1.0) * harmonic_mean;
      } else if (stencil[f][0] != 0) {
        entries[f] = -2 * k;  // the open face is half a cell away
      }
      entries[0] -= entries[f];
    }
  };
  return {grid, stencil, 1, couple};
}

}  // namespace plinthos::gallery
