// Lowest-order edge (Nédélec) and face (Raviart–Thomas) elements on tetrahedra. Edges and faces are
// oriented by their ascending vertex numbers.
#pragma once

#include <functional>

#include "gallery/mesh_file.hpp"
#include "support/models.hpp"

namespace plinthos::test {

/// The unit cube in 6n³ tetrahedra, with its inner vertices moved a little.
gallery::Mesh jittered_cube(int n);

/// What the boundary's unknowns get.
enum class Walls {
  natural,
  decoupled,  ///< their rows and columns keep only the diagonal
  penalty,
};

struct Medium {
  std::function<double(const gallery::Vector&)> sigma = [](const gallery::Vector&) { return 1.0; };
  Walls walls = Walls::decoupled;
};

Medium uniform(double sigma, Walls walls = Walls::decoupled);

/// A Model's rows, with another number of columns.
struct Rectangle {
  Model rows;
  GlobalIndex columns = 0;

  HostRectangle share() const;
};

struct WhitneyModel {
  Model A;
  Rectangle gradient;
  std::optional<Rectangle> curl;
  std::vector<gallery::Vector> vertices;
  std::vector<bool> is_fixed;

  /// A·x, for an x that is rough, and zero where it is fixed. So a singular system is consistent.
  std::vector<double> rhs() const;
  /// This rank's part.
  System share() const;
};

/// curl curl E + σ·E
WhitneyModel curl_curl(const gallery::Mesh& mesh, const Medium& medium = {});
/// −grad div F + σ·F
WhitneyModel grad_div(const gallery::Mesh& mesh, const Medium& medium = {});

}  // namespace plinthos::test
