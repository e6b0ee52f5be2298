// A rank's part of a linear system, from Matrix Market files. Every rank reads the whole of each
// file, and keeps only its own rows.
#pragma once

#include <string>

#include "sparse/host_matrix.hpp"

namespace plinthos::io {

/// An empty path stands for "not given".
struct SystemFiles {
  std::string matrix;
  std::string rhs;
  std::string coordinates;
  std::string nullspace;
};

/// The matrix is scalar CSR, with columns and duplicates as the file has them. The ranks get even
/// shares of its nodes, which have `node_size` unknowns each. Without a file, b is all ones.
System read_system(const SystemFiles& files, int node_size = 1, int rank = 0, int ranks = 1);

/// Replaces those of the system's vectors for which a file is given.
void read_vectors(const SystemFiles& files, int node_size, System& system);

}  // namespace plinthos::io
