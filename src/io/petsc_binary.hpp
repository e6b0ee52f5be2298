// PETSc's binary files, from a build with real doubles and indices of either width.
#pragma once

#include <string>

#include "io/stored_system.hpp"

namespace plinthos::io {

bool is_petsc_binary(const std::string& path);

/// The first Mat, and the first two Vecs after it: b, then the guess, if it has the right length.
/// The block size comes from the file's `.info`. A note names every other object.
StoredSystem read_petsc_system(const std::string& path, const Reading& reading);

/// The `wanted` rows of the file's leading Vecs or, if it has none, of its first Mat.
HostColumns read_petsc_vectors(const std::string& path, const VectorShape& shape,
                               const RowRange& wanted, std::vector<std::string>& notes);

/// How many points such a file holds coordinates for.
GlobalIndex petsc_point_count(const std::string& path);

}  // namespace plinthos::io
