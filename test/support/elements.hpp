// Finite elements on a box of hexahedra, or of the six tetrahedra in each, as simulation codes
// assemble them: every node has a row, and zeros are stored.
#pragma once

#include <array>

#include "support/models.hpp"

namespace plinthos::test {

using Point = std::array<double, 3>;

enum class Element { p1, p2, q1, q2 };

struct Mesh {
  Element element = Element::q1;
  std::array<int, 3> cells{};
  /// Takes a vertex of the unit cube's grid to its place.
  std::function<Point(Point)> place = [](Point x) { return x; };
};

/// A mesh's matrix, with no boundary condition yet.
struct Assembly : Model {
  std::vector<Point> points;     ///< of the nodes
  std::vector<Point> reference;  ///< where they lie in the unit cube

  /// Whether each unknown's node lies on the side of the unit cube where that coordinate is 0.
  std::vector<bool> on_side(int axis) const;

  void add_coordinates(System& system) const;

  /// This rank's share, with coordinates if a node has three unknowns.
  System with_coordinates(const std::vector<double>& b) const;
};

Assembly diffusion(const Mesh& mesh, double squared_wavenumber = 0);
Assembly elasticity(const Mesh& mesh, double poisson_ratio = 0.3);

/// Symmetric interior penalty on tetrahedra, with zero imposed weakly on the whole boundary.
Model discontinuous_diffusion(const Mesh& mesh);

/// Moves the inner vertices of a grid of n³ cells at random, by up to 0.15 of a cell.
std::function<Point(Point)> jitter(int n);

/// How boundary values are imposed.
enum class Imposed { symmetrically, by_rows, by_penalty };

/// Holds the marked unknowns at `value`. `weight` is the penalty, or the diagonal of their rows.
void impose(Model& model, std::vector<double>& b, const std::vector<bool>& is_fixed, double value,
            Imposed how = Imposed::symmetrically, double weight = 1);

/// The model with unknown i renumbered as numbers[i], or left out where that is negative.
Model renumbered(const Model& model, const std::vector<GlobalIndex>& numbers);

/// The largest difference over the largest entry of the truth.
double relative_error(const std::vector<double>& x, const std::vector<double>& truth);

}  // namespace plinthos::test
