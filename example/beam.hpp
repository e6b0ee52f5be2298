// The application's side of elasticity.cpp: a clamped beam of trilinear cubes, in 3x3 blocks.
#pragma once

#include <Tpetra_BlockCrsMatrix.hpp>

#include <array>
#include <cmath>

#include "common.hpp"

using Point = std::array<GO, 3>;
using Block = std::array<double, 9>;

/// The gradient of a corner's shape function at a Gauss point of the unit cube. Bit d of either
/// number says at which end of dimension d it lies.
inline std::array<double, 3> shape_gradient(int corner, int gauss_point) {
  std::array<double, 3> gradient{1, 1, 1};
  for (int d = 0; d < 3; ++d) {
    const double sign = (corner >> d & 1) != 0 ? 1 : -1;
    const double offset = ((gauss_point >> d & 1) - 0.5) / std::sqrt(3.0);
    for (int i = 0; i < 3; ++i) gradient[i] *= i == d ? sign : 0.5 + sign * offset;
  }
  return gradient;
}

/// The stiffness between two corners of a unit cube, with Young's modulus 1 and Poisson's ratio
/// 0.3.
inline Block corner_stiffness(int a, int b) {
  const double lambda = 0.3 / (1.3 * 0.4);
  const double mu = 1 / 2.6;
  Block block{};
  for (int point = 0; point < 8; ++point) {
    const auto u = shape_gradient(a, point);
    const auto v = shape_gradient(b, point);
    const double dot = u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        block[3 * i + j] += (lambda * u[i] * v[j] + mu * u[j] * v[i] + (i == j ? mu * dot : 0)) / 8;
      }
    }
  }
  return block;
}

/// 3n by n by n cubes. The nodes at x = 0 are clamped, and have no unknowns.
class Beam {
 public:
  explicit Beam(GO n)
      : n_(n), nodes_(new Map(3 * n * (n + 1) * (n + 1), 0, Tpetra::getDefaultComm())) {}

  RCP<MultiVector> coordinates() const {
    const auto xyz = rcp(new MultiVector(nodes_, 3));
    for (GO node = nodes_->getMinGlobalIndex(); node <= nodes_->getMaxGlobalIndex(); ++node) {
      for (int d = 0; d < 3; ++d) xyz->replaceGlobalValue(node, d, position(node)[d]);
    }
    return xyz;
  }

  RCP<Tpetra::BlockCrsMatrix<double>> stiffness() const {
    Tpetra::CrsGraph<> graph(nodes_, 64);
    for_each_coupling([&](GO row, GO column, int) { graph.insertGlobalIndices(row, 1, &column); });
    graph.fillComplete();

    std::array<Block, 64> element{};
    for (int pair = 0; pair < 64; ++pair) element[pair] = corner_stiffness(pair / 8, pair % 8);
    const auto K = rcp(new Tpetra::BlockCrsMatrix<double>(graph, 3));
    for_each_coupling([&](GO row, GO column, int pair) {
      const auto local_column = graph.getColMap()->getLocalElement(column);
      K->sumIntoLocalValues(nodes_->getLocalElement(row), &local_column, element[pair].data(), 1);
    });
    return K;
  }

 private:
  Point position(GO node) const {
    return {node / (n_ + 1) / (n_ + 1) + 1, node / (n_ + 1) % (n_ + 1), node % (n_ + 1)};
  }

  /// Calls visit(row, column, 8a + b) for each cube whose corner a is this rank's node `row`, and
  /// each of its free corners b.
  template <class Visit>
  void for_each_coupling(const Visit& visit) const {
    for (GO row = nodes_->getMinGlobalIndex(); row <= nodes_->getMaxGlobalIndex(); ++row) {
      const Point at = position(row);
      for (int a = 0; a < 8; ++a) {
        const auto [x, y, z] = Point{at[0] - a % 2, at[1] - a / 2 % 2, at[2] - a / 4};
        if (x == 3 * n_ || y < 0 || y == n_ || z < 0 || z == n_) continue;
        for (int b = 0; b < 8; ++b) {
          const GO column = ((x + b % 2 - 1) * (n_ + 1) + y + b / 2 % 2) * (n_ + 1) + z + b / 4;
          if (x + b % 2 > 0) visit(row, column, 8 * a + b);
        }
      }
    }
  }

  GO n_;
  RCP<const Map> nodes_;
};
