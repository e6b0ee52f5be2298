#include "io/rectangle_file.hpp"

#include "io/text_formats.hpp"

namespace plinthos::io {

HostRectangle read_rectangle(const std::string& path, const RectangleRows& rows, int rank,
                             int ranks) {
  const std::unique_ptr<TextMatrix> opened = open_text_matrix(path);
  TextMatrix& file = *opened;
  const LineReader& place = file.lines();
  if (file.rows() != rows.total) {
    place.refuse("the file is ", file.rows(), " x ", file.columns(), ", but ", rows.description,
                 ", of which there are ", rows.total);
  }
  check_filled(place, file.columns(), file.most_entries(), "columns");
  const RowRange columns = even_share(file.columns(), rank, ranks);
  check_index_range(place, columns.size(), "columns");
  return {to_matrix(place, file.read(rows.own), rows.total), file.columns(), columns};
}

}  // namespace plinthos::io
