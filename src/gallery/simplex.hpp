// The geometry of linear elements on tetrahedra.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "gallery/grid.hpp"

namespace plinthos::gallery {

using Vector = std::array<double, 3>;

inline double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The hat functions of the tetrahedron with corners 0, a, b and c. A hat's gradient is the normal
/// of the opposite face over six volumes, so ∫ ∇φᵢ ∇φⱼᵀ = scale · normals[i] · normals[j]ᵀ.
struct Hats {
  std::array<Vector, 4> normals;
  double scale;

  Hats(const Vector& a, const Vector& b, const Vector& c)
      : normals{Vector{}, cross(b, c), cross(c, a), cross(a, b)},
        scale(1 / (6 * std::abs(dot(a, normals[1])))) {
    for (int i = 0; i < 3; ++i) normals[0][i] = -normals[1][i] - normals[2][i] - normals[3][i];
  }
};

/// The 24 tetrahedra around a node when each cube is cut into six along its main diagonal.
struct Star {
  static constexpr int size = 15;
  Stencil steps{Node{}};
  std::vector<std::array<int, 4>> tetrahedra;  ///< the corners, as positions in `steps`; 0 is first
};

Star kuhn_star();

/// Lamé's parameters where Young's modulus is 1.
struct Lame {
  double lambda;
  double mu;

  explicit Lame(double poisson)
      : lambda(poisson / ((1 + poisson) * (1 - 2 * poisson))), mu(0.5 / (1 + poisson)) {}

  /// Adds the 3×3 coupling of two hats φ and ψ, given product(i, j) = ∫ ∂ᵢφ ∂ⱼψ.
  template <class Product>
  void add_stiffness(const Product& product, double* block) const {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        block[3 * i + j] += lambda * product(i, j) + mu * product(j, i);
        block[3 * i + i] += mu * product(j, j);
      }
    }
  }
};

}  // namespace plinthos::gallery
