// After the banner: nine words, the offsets, the columns, the blocks, the diagonal blocks if they
// are apart, b and x. The byte order is the machine's.
#include "io/amgx_binary.hpp"

#include "io/binary_file.hpp"

namespace plinthos::io {
namespace {

constexpr std::string_view banner = "%%NVAMGBinary\n";

struct Header {
  std::uint32_t has_matrix;
  std::uint32_t has_rhs;
  std::uint32_t has_guess;
  std::uint32_t format;  ///< 0 for real CSR
  std::uint32_t has_diagonal;
  std::uint32_t block_height;
  std::uint32_t block_width;
  std::uint32_t rows;
  std::uint32_t entries;
};

Header read_header(BinaryFile& file) {
  const Header header = file.read<Header>(banner.size(), {0, 1}, "the header")[0];
  if (header.has_matrix == 0) file.refuse("it holds no matrix");
  if (header.format != 0)
    file.refuse("its format is ", header.format, ", and only 0, real CSR, is read");
  if (header.block_height != header.block_width || header.block_height < 1 ||
      header.block_height > largest_block_size) {
    file.refuse("the blocks are ", header.block_height, " x ", header.block_width,
                ", but must be square, of size 1 to ", largest_block_size);
  }
  return header;
}

RowRange scaled(const RowRange& range, Size factor) {
  return {range.begin * factor, range.end * factor};
}

/// Each block becomes the last of its row.
void add_diagonal(HostMatrix& matrix, const HostArray<double>& diagonal) {
  const Size area = Size{matrix.block_size} * matrix.block_size;
  HostArray<GlobalIndex> columns;
  HostArray<double> values;
  for (Index row = 0; row < matrix.rows(); ++row) {
    const Index begin = matrix.offsets[row];
    const Index end = matrix.offsets[row + 1];
    columns.insert(columns.end(), matrix.columns.data() + begin, matrix.columns.data() + end);
    columns.push_back(matrix.first_row + row);
    values.insert(values.end(), matrix.values.data() + begin * area,
                  matrix.values.data() + end * area);
    values.insert(values.end(), diagonal.data() + row * area, diagonal.data() + (row + 1) * area);
  }
  for (Index row = 0; row <= matrix.rows(); ++row) matrix.offsets[row] += row;
  matrix.columns = std::move(columns);
  matrix.values = std::move(values);
}

template <class T>
void write_items(OutputFile& file, const T* items, std::size_t count) {
  if (count > 0) file.write({reinterpret_cast<const char*>(items), count * sizeof(T)});
}

}  // namespace

bool is_amgx_binary(const std::string& path) {
  return first_bytes(path).rfind(banner, 0) == 0;
}

StoredSystem read_amgx_binary(const std::string& path, const Reading& reading) {
  BinaryFile file(path, ByteOrder{__BYTE_ORDER__});
  const Header header = read_header(file);
  const auto size = static_cast<int>(header.block_height);
  const Size area = Size{size} * size;
  const Size rows = header.rows;
  const Size offsets_at = banner.size() + sizeof header;
  const Size columns_at = file.end_of(offsets_at, rows + 1, 4, "the row offsets");
  const Size values_at = file.end_of(columns_at, header.entries, 4, "the columns");
  const Size diagonal_at = file.end_of(values_at, header.entries * area, 8, "the values");
  const Size rhs_at =
      file.end_of(diagonal_at, header.has_diagonal != 0 ? rows * area : 0, 8, "the diagonal");
  const Size guess_at = file.end_of(rhs_at, header.has_rhs != 0 ? rows * size : 0, 8, "b");
  const Size end = file.end_of(guess_at, header.has_guess != 0 ? rows * size : 0, 8, "x");
  if (end != file.bytes())
    file.refuse("it has ", file.bytes(), " bytes, but its header says ", end);
  check_square(file, rows * size, rows * size, reading.group(rows * size, size));
  check_index_range(file, Size{header.entries} + rows, "blocks");

  const HostArray<Index> offsets = file.read<Index>(offsets_at, {0, rows + 1}, "the row offsets");
  if (offsets[0] != 0 || offsets.back() != Size{header.entries} ||
      !std::is_sorted(offsets.begin(), offsets.end()))
    file.refuse("the row offsets must rise from 0 to ", header.entries);
  const RowRange unknowns = reading.share(rows * size, size);
  const RowRange own{unknowns.begin / size, unknowns.end / size};
  const RowRange entries{offsets[own.begin], offsets[own.end]};
  StoredSystem system;
  HostMatrix& matrix = system.matrix;
  matrix.first_row = own.begin;
  matrix.global_rows = rows;
  matrix.block_size = size;
  for (GlobalIndex row = own.begin; row < own.end; ++row)
    matrix.offsets.push_back(offsets[row + 1] - offsets[own.begin]);
  const HostArray<Index> columns = file.read<Index>(columns_at, entries, "the columns");
  matrix.columns.assign(columns.begin(), columns.end());
  file.check_columns(matrix);
  matrix.values = file.read<double>(values_at, scaled(entries, area), "the values");
  if (header.has_diagonal != 0)
    add_diagonal(matrix, file.read<double>(diagonal_at, scaled(own, area), "the diagonal"));
  system.has_rhs = header.has_rhs != 0;
  if (system.has_rhs) system.rhs = file.read<double>(rhs_at, unknowns, "b");
  if (header.has_guess != 0) system.guess = file.read<double>(guess_at, unknowns, "x");
  return system;
}

void write_amgx_binary(OutputFile& file, const StoredSystem& system) {
  const HostMatrix& matrix = system.matrix;
  const auto word = [](auto value) { return static_cast<std::uint32_t>(value); };
  const Header header{1,
                      word(!system.rhs.empty()),
                      word(!system.guess.empty()),
                      0,
                      0,
                      word(matrix.block_size),
                      word(matrix.block_size),
                      word(matrix.rows()),
                      word(matrix.offsets.back())};
  const HostArray<Index> columns(matrix.columns.begin(), matrix.columns.end());
  file.write(banner);
  write_items(file, &header, 1);
  for (const auto* integers : {&matrix.offsets, &columns})
    write_items(file, integers->data(), integers->size());
  for (const auto* reals : {&matrix.values, &system.rhs, &system.guess})
    write_items(file, reals->data(), reals->size());
}

}  // namespace plinthos::io
