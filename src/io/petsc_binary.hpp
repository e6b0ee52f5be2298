// PETSc's binary files, from a build with real doubles and indices of either width.
#pragma once

#include <string>

#include "io/stored_system.hpp"

namespace plinthos::io {

bool is_petsc_binary(const std::string& path);

/// A sparse matrix, and the vectors after it: b, then the guess. The block size comes from the
/// file's `.info`.
StoredSystem read_petsc_system(const std::string& path, const Reading& reading);

/// The `wanted` rows of the file's first vector, which must have `length` rows.
HostArray<double> read_petsc_vector(const std::string& path, GlobalIndex length,
                                    const RowRange& wanted);

}  // namespace plinthos::io
