// A file of one or more vectors, in any text format or PETSc's.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/text_matrix.hpp"

namespace plinthos::io {

class VectorFile {
 public:
  /// Reads the header.
  explicit VectorFile(const std::string& path);

  /// The rows that it has, if it holds coordinates.
  GlobalIndex point_count() const;
  /// The `wanted` rows. It can be called once, and adds a note for what it leaves unread.
  HostColumns read(const VectorShape& shape, const RowRange& wanted,
                   std::vector<std::string>& notes);

 private:
  std::string path_;
  std::unique_ptr<TextMatrix> text_;  ///< null for PETSc's; kept, as a pipe opens only once
};

}  // namespace plinthos::io
