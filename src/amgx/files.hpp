// Systems between files and the API's objects. All of it is collective.
#pragma once

#include "amgx/matrix.hpp"
#include "io/system_files.hpp"

namespace plinthos::amgx {

/// Which part each of a file's block rows belongs to. Without parts, the ranks get even shares.
struct Parts {
  int count = 0;  ///< 0 for one on each rank
  int length = 0;
  const int* of_row = nullptr;
};

/// This rank's rows of a file, with the file's columns. b and the guess are always there.
struct Share : io::StoredSystem {
  RowLayout layout;
};

Share read_share(const Resources& resources, const Communicator& ranks, const char* path,
                 const Parts& parts);

/// The vectors may be null.
void write_system(const Matrix& matrix, const Vector* b, const Vector* x, const std::string& path);

}  // namespace plinthos::amgx
