#include "io/vector_file.hpp"

#include "io/petsc_binary.hpp"
#include "io/text_formats.hpp"

namespace plinthos::io {
namespace {

HostColumns read_text(TextMatrix& file, const VectorShape& shape, const RowRange& rows) {
  const bool is_row_vector = file.rows() == 1 && file.columns() == shape.rows && shape.rows > 1;
  if (!is_row_vector) {
    shape.check(file.lines(), file.rows(), file.columns());
    return to_columns(file.read(rows), static_cast<int>(file.columns()));
  }
  Entries transposed{rows, 0, {}, {}, {}};
  file.read({0, 1}).for_each([&](const Entry& entry) {
    transposed.listed.push_back({entry.column, 0, entry.value});
  });
  return to_columns(transposed, 1);
}

}  // namespace

VectorFile::VectorFile(const std::string& path) : path_(path) {
  if (!is_petsc_binary(path)) text_ = open_text_matrix(path);
}

GlobalIndex VectorFile::point_count() const {
  return text_ ? text_->rows() : petsc_point_count(path_);
}

HostColumns VectorFile::read(const VectorShape& shape, const RowRange& wanted,
                             std::vector<std::string>& notes) {
  return text_ ? read_text(*text_, shape, wanted) : read_petsc_vectors(path_, shape, wanted, notes);
}

}  // namespace plinthos::io
