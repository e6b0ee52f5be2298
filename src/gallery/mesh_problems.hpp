// Linear elements on a mesh whose edges are each cut into n pieces.
#pragma once

#include "gallery/mesh_file.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::gallery {

// Each is a rank's even share of the rows. The nodes in the lowest tenth of the mesh's height, z,
// are held at zero: they keep only their diagonal blocks.

System mesh_diffusion(const Mesh& mesh, int n, int rank, int ranks);
/// With coordinates. Young's modulus is 1.
System mesh_elasticity(const Mesh& mesh, int n, double poisson, int rank, int ranks);

}  // namespace plinthos::gallery
