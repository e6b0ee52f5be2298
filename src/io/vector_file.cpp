#include "io/vector_file.hpp"

#include "io/petsc_binary.hpp"

namespace plinthos::io {
namespace {

HostColumns read_text(MatrixMarketReader& file, const VectorShape& shape, const RowRange& rows) {
  const bool is_row_vector = shape.most_columns == 1 && file.rows() == 1 && shape.rows > 1;
  const GlobalIndex length = is_row_vector ? file.columns() : file.rows();
  const GlobalIndex width = is_row_vector ? 1 : file.columns();
  shape.check(file.lines(), length, width);
  HostColumns vectors{rows.size(), static_cast<int>(width),
                      HostArray<double>(rows.size() * width, 0.0)};
  file.read(is_row_vector ? RowRange{0, 1} : rows).for_each([&](Entry entry) {
    if (is_row_vector) std::swap(entry.row, entry.column);
    if (rows.contains(entry.row))
      vectors.values[entry.column * rows.size() + entry.row - rows.begin] += entry.value;
  });
  return vectors;
}

}  // namespace

VectorFile::VectorFile(const std::string& path) : path_(path) {
  if (!is_petsc_binary(path)) text_.emplace(path);
}

GlobalIndex VectorFile::point_count() const {
  return text_ ? text_->rows() : petsc_point_count(path_);
}

HostColumns VectorFile::read(const VectorShape& shape, const RowRange& wanted,
                             std::vector<std::string>& notes) {
  return text_ ? read_text(*text_, shape, wanted) : read_petsc_vectors(path_, shape, wanted, notes);
}

}  // namespace plinthos::io
