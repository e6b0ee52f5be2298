// The discrete de Rham complex of lowest-order elements: vertices, edges and faces, joined by the
// gradient G and the curl C, with C·G = 0.
#pragma once

#include <optional>

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The edges of a mesh, or its faces.
struct Entities {
  /// A row for each, with an entry in the column of each of its vertices. For edges this is G.
  Matrix vertices;
  /// A row-major row for each: its unknown's value in the constant field along each axis. That is
  /// an edge's tangent, or a face's normal times its area.
  Array<double> vectors;
  int dimension = 0;
};

struct Faces {
  Matrix curl;
  Entities entities;
};

/// Its matrices are its own, sorted, and store no zeros.
struct DeRham {
  Entities edges;
  std::optional<Faces> faces;  ///< if there are any, they are the unknowns, and else the edges are
};

}  // namespace plinthos::PLINTHOS_BACKEND
