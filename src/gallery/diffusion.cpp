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

Model coupled(int n, int species, double decades, double coupling, double exchange) {
  constexpr int patch = 8;
  const Grid grid{{n, n, n}};
  const Stencil stencil = faces(3);
  const int height = (n + patch - 1) / patch * patch;  // the species' fields are stacked along z
  const PatchField diffusivity({{n, n, species * height}}, patch, decades, Stream::diffusivity);
  std::vector<double> powers(species, 1);
  for (int k = 1; k < species; ++k) powers[k] = coupling * powers[k - 1];
  const auto couple = [=](const Node& cell, double* blocks) {
    const auto at = [&](const Node& c, int i) {
      return diffusivity.at(moved(c, {0, 0, i * height}));
    };
    std::array<double, largest_block_size> roots;  // of the harmonic means on one face
    for (int f = 1; f < 7; ++f) {
      const Node neighbour = moved(cell, stencil[f]);
      for (int i = 0; i < species; ++i) {
        const double other = at(grid.contains(neighbour) ? neighbour : cell, i);
        roots[i] = std::sqrt(2 / (1 / at(cell, i) + 1 / other));
      }
      for (int i = 0; i < species; ++i) {
        for (int j = 0; j < species; ++j) {
          const double conductance = powers[std::abs(i - j)] * (roots[i] * roots[j]);
          blocks[(f * species + i) * species + j] = -conductance;
          blocks[i * species + j] += conductance;
        }
      }
    }
    for (int i = 1; i < species; ++i) {
      for (const int from : {i - 1, i}) {
        for (const int to : {i - 1, i})
          blocks[from * species + to] += from == to ? exchange : -exchange;
      }
    }
  };
  return {grid, stencil, species, couple};
}

}  // namespace plinthos::gallery
