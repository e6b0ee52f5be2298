// Tetrahedral meshes from files.
#pragma once

#include <string>

#include "gallery/simplex.hpp"

namespace plinthos::gallery {

struct Mesh {
  std::vector<Vector> vertices;
  std::vector<std::array<Index, 4>> tetrahedra;  ///< vertices counted from 0; none is flat
};

/// Reads Medit's or VTK's legacy text format, and ignores points, lines and surface cells. A bare
/// name that is not in the working folder is looked for in $PLINTHOS_TEST_DATA/meshes.
Mesh read_mesh(const std::string& name);

}  // namespace plinthos::gallery
