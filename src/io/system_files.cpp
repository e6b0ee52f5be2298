#include "io/system_files.hpp"

#include <numeric>

#include "io/amgx_binary.hpp"
#include "io/matrix_market.hpp"
#include "io/petsc_binary.hpp"
#include "io/rearrange.hpp"

namespace plinthos::io {
namespace {

// A row takes memory even if the file says nothing about it.
constexpr GlobalIndex most_unfilled_rows = 1000000;
constexpr int most_modes = 64;

void check_shape(const MatrixMarketReader& file, int group) {
  const LineReader& place = file.lines();
  check_square(place, file.rows(), file.columns(), group);
  if (file.rows() > file.most_entries() + most_unfilled_rows) {
    place.refuse("the header promises ", file.rows(), " rows, but too few entries: more than ",
                 most_unfilled_rows, " rows would be empty");
  }
}

HostMatrix read_matrix(MatrixMarketReader& file, const RowRange& rows) {
  check_index_range(file.lines(), rows.size(), "rows");
  const Entries entries = file.read(rows);

  HostMatrix matrix;
  matrix.first_row = rows.begin;
  matrix.global_rows = file.rows();
  matrix.offsets.assign(rows.size() + 1, 0);
  Size count = 0;
  entries.for_each([&](const Entry& entry) {
    check_index_range(file.lines(), ++count, "entries or more");
    ++matrix.offsets[entry.row - rows.begin + 1];
  });
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());
  matrix.columns.resize(count);
  matrix.values.resize(count);
  HostArray<Index> next = matrix.offsets;
  entries.for_each([&](const Entry& entry) {
    const Index place = next[entry.row - rows.begin]++;
    matrix.columns[place] = entry.column;
    matrix.values[place] = entry.value;
  });
  return matrix;
}

StoredSystem read_matrix_market(const std::string& path, const Reading& reading) {
  MatrixMarketReader file(path);
  const int block_size = file.extension().block_size;
  check_shape(file, reading.group(block_size));
  StoredSystem system;
  system.matrix = read_matrix(file, reading.share(file.rows(), block_size));
  if (block_size > 1) system.matrix = in_blocks(system.matrix, block_size);
  system.has_rhs = file.extension().has_rhs;
  system.rhs = std::move(file.rhs());
  system.guess = std::move(file.guess());
  return system;
}

/// What a file of vectors must look like.
struct Shape {
  GlobalIndex rows;
  int most_columns;
  std::string description;
};

HostColumns read_columns(const std::string& path, const Shape& shape, const RowRange& rows) {
  if (is_petsc_binary(path)) return {rows.size(), 1, read_petsc_vector(path, shape.rows, rows)};
  MatrixMarketReader file(path);
  const bool is_row_vector = shape.most_columns == 1 && file.rows() == 1 && shape.rows > 1;
  const GlobalIndex length = is_row_vector ? file.columns() : file.rows();
  const GlobalIndex width = is_row_vector ? 1 : file.columns();
  if (length != shape.rows || width < 1 || width > shape.most_columns) {
    file.lines().refuse("the file is ", file.rows(), " x ", file.columns(), ", but ",
                        shape.description, " must be ", shape.rows, " x 1",
                        shape.most_columns > 1 ? text(" to ", shape.most_columns) : "");
  }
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

StoredSystem read_system(const SystemFiles& files, int node_size, int rank, int ranks) {
  const auto read = is_amgx_binary(files.matrix)    ? read_amgx_binary
                    : is_petsc_binary(files.matrix) ? read_petsc_system
                                                    : read_matrix_market;
  const Reading reading{node_size, rank, ranks};
  StoredSystem system = read(files.matrix, reading);
  if (!system.has_rhs) system.rhs.assign(system.matrix.unknowns(), 1.0);
  read_vectors(files, reading.group(system.matrix.block_size), system);
  return system;
}

void read_vectors(const SystemFiles& files, int node_size, System& system) {
  const HostMatrix& matrix = system.matrix;
  const GlobalIndex total = matrix.global_rows * matrix.block_size;
  const GlobalIndex first = matrix.first_row * matrix.block_size;
  const RowRange own{first, first + matrix.unknowns()};
  if (!files.rhs.empty()) {
    system.rhs = read_columns(files.rhs, {total, 1, "the right-hand side"}, own).values;
  }
  if (!files.nullspace.empty()) {
    system.nullspace = read_columns(files.nullspace, {total, most_modes, "the modes"}, own);
  }
  if (!files.coordinates.empty()) {
    const Shape shape{total / node_size, 3,
                      text("with a block size of ", node_size, " the nodes' coordinates")};
    system.coordinates =
        read_columns(files.coordinates, shape, {own.begin / node_size, own.end / node_size});
  }
}

}  // namespace plinthos::io
