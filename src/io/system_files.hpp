// A rank's part of a linear system, from files in any format that Plinthos reads. A file's first
// bytes tell which.
#pragma once

#include <optional>
#include <string>

#include "io/stored_system.hpp"

namespace plinthos::io {

/// An empty path stands for "not given".
struct SystemFiles {
  std::string matrix;
  std::string rhs;
  std::string coordinates;
  std::string nullspace;
  Triangle triangle = Triangle::unknown;
  std::string gradient = {};  ///< with it, the coordinates are the vertices'
  std::string curl = {};
  std::string fields = {};
  std::string schur = {};  ///< on the last of the fields
  std::string guess = {};  ///< with a column for each of b's
};

/// The matrix has the file's block size; a scalar one keeps the file's order and duplicates. The
/// ranks get even shares of its nodes, which have `node_size` unknowns each: by default, as many as
/// the file's blocks or else the coordinates imply. Where no file has b, it is all ones.
StoredSystem read_system(const SystemFiles& files, std::optional<int> node_size = {}, int rank = 0,
                         int ranks = 1);

/// Replaces whatever else of the system than its matrix a file is given for.
void read_companions(const SystemFiles& files, int node_size, int rank, int ranks,
                     StoredSystem& system);

}  // namespace plinthos::io
