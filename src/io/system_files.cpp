#include "io/system_files.hpp"

#include <algorithm>

#include "exec/error.hpp"
#include "io/amgx_binary.hpp"
#include "io/petsc_binary.hpp"
#include "io/rectangle_file.hpp"
#include "io/text_formats.hpp"
#include "io/vector_file.hpp"
#include "session/reblocking.hpp"

namespace plinthos::io {
namespace {

constexpr int most_modes = 64;

StoredSystem read_text_system(const std::string& path, const Reading& reading) {
  const std::unique_ptr<TextMatrix> file = open_text_matrix(path);
  const LineReader& place = file->lines();
  const int block_size = file->block_size();
  check_square(place, file->rows(), file->columns(), reading.group(file->rows(), block_size));
  check_filled(place, file->rows(), file->most_entries(), "rows");
  const RowRange own = reading.share(file->rows(), block_size);
  check_index_range(place, own.size(), "rows");
  HostMatrix matrix = to_matrix(place, file->read(own), file->rows());
  StoredSystem system = file->take_vectors();
  system.matrix = block_size > 1 ? in_blocks(matrix, block_size) : std::move(matrix);
  return system;
}

std::optional<VectorFile> open_if_given(const std::string& path) {
  if (path.empty()) return {};
  return std::optional<VectorFile>(std::in_place, path);
}

/// The curl's rows are the unknowns. The gradient's are the curl's columns, or else the unknowns.
void read_derivatives(const SystemFiles& files, RectangleRows rows, int rank, int ranks,
                      StoredSystem& system) {
  if (!files.curl.empty()) {
    rows.description = "the curl needs a row for each unknown";
    system.curl = read_rectangle(files.curl, rows, rank, ranks);
  }
  if (files.gradient.empty()) return;
  rows.description = "without a curl the gradient needs a row for each unknown";
  if (system.curl) {
    rows = {system.curl->global_columns, system.curl->owned_columns,
            "the gradient needs a row for each column of the curl"};
  }
  system.gradient = read_rectangle(files.gradient, rows, rank, ranks);
}

/// A rank's rows of the Schur approximation follow from the fields of all the ranks before it.
void read_fields(const SystemFiles& files, GlobalIndex total, RowRange own, StoredSystem& system) {
  if (files.fields.empty()) {
    if (files.schur.empty()) return;
    throw InputError(text(files.schur, ": a Schur approximation needs the fields too"));
  }
  const RowRange wanted = files.schur.empty() ? own : RowRange{0, total};
  system.fields = VectorFile(files.fields).read({total, 1, "the fields"}, wanted, system.notes);
  if (files.schur.empty()) return;
  HostArray<double>& all = system.fields.values;
  const double last = all.empty() ? 0 : *std::max_element(all.begin(), all.end());
  const auto before = [&](GlobalIndex row) {
    return std::count(all.begin(), all.begin() + row, last);
  };
  const RectangleRows rows{
      before(total),
      {before(own.begin), before(own.end)},
      "the Schur approximation needs a row for each unknown of the last field"};
  HostRectangle schur = read_rectangle(files.schur, rows, 0, 1);
  if (schur.global_columns != rows.total)
    throw InputError(text(files.schur, ": the Schur approximation must be square"));
  system.schur = std::move(schur.matrix);
  all = HostArray<double>(all.begin() + own.begin, all.begin() + own.end);
  system.fields.rows = own.size();
}

void read_rhs_and_guess(const SystemFiles& files, GlobalIndex total, RowRange own,
                        StoredSystem& system) {
  const auto read = [&](const std::string& path, const char* description) {
    return VectorFile(path).read({total, most_rhs_columns, description, false, true}, own,
                                 system.notes);
  };
  if (!files.rhs.empty()) {
    HostColumns b = read(files.rhs, "the right-hand side");
    if (b.columns != system.rhs_columns && !system.guess.empty() && files.guess.empty()) {
      system.guess.clear();
      system.notes.push_back(
          text("the guess in ", files.matrix, " was not used: b has another number of columns"));
    }
    system.rhs = std::move(b.values);
    system.rhs_columns = b.columns;
  }
  if (files.guess.empty()) return;
  HostColumns guess = read(files.guess, "the guess");
  if (guess.columns != system.rhs_columns) {
    throw InputError(text(files.guess, ": the guess is ", total, " x ", guess.columns,
                          ", but b is ", total, " x ", system.rhs_columns));
  }
  system.guess = std::move(guess.values);
}

void read_companions(const SystemFiles& files, std::optional<VectorFile>& coordinates,
                     int node_size, int rank, int ranks, StoredSystem& system) {
  const HostMatrix& matrix = system.matrix;
  const GlobalIndex total = matrix.global_rows * matrix.block_size;
  const GlobalIndex first = matrix.first_row * matrix.block_size;
  const RowRange own{first, first + matrix.unknowns()};
  read_rhs_and_guess(files, total, own, system);
  if (auto modes = open_if_given(files.nullspace))
    system.nullspace = modes->read({total, most_modes, "the modes"}, own, system.notes);
  read_fields(files, total, own, system);
  read_derivatives(files, {total, own, {}}, rank, ranks, system);
  if (coordinates && system.gradient) {
    const VectorShape shape{system.gradient->global_columns, 3,
                            "with this gradient the vertices' coordinates", true};
    system.coordinates = coordinates->read(shape, system.gradient->owned_columns, system.notes);
  } else if (coordinates) {
    const VectorShape shape{total / node_size, 3,
                            text("with a block size of ", node_size, " the nodes' coordinates"),
                            true};
    system.coordinates =
        coordinates->read(shape, {own.begin / node_size, own.end / node_size}, system.notes);
  }
}

}  // namespace

StoredSystem read_system(const SystemFiles& files, std::optional<int> node_size, int rank,
                         int ranks) {
  const auto read = is_amgx_binary(files.matrix)    ? read_amgx_binary
                    : is_petsc_binary(files.matrix) ? read_petsc_system
                                                    : read_text_system;
  // The ranks' shares must end between nodes, so the nodes are counted before the matrix is read.
  std::optional<VectorFile> coordinates = open_if_given(files.coordinates);
  const bool counts_nodes = coordinates && !node_size && files.gradient.empty();
  const GlobalIndex nodes = counts_nodes ? coordinates->point_count() : 0;
  const Reading reading{node_size.value_or(1), rank, ranks, nodes, files.triangle};
  StoredSystem system = read(files.matrix, reading);
  const HostMatrix& A = system.matrix;
  if (!system.has_rhs) {
    system.rhs.assign(A.unknowns(), 1.0);
    if (!system.notes.empty() && files.rhs.empty())
      system.notes.emplace_back("no b was read, so it is all ones");
  }
  read_companions(files, coordinates, reading.group(A.global_rows * A.block_size, A.block_size),
                  rank, ranks, system);
  return system;
}

void read_companions(const SystemFiles& files, int node_size, int rank, int ranks,
                     StoredSystem& system) {
  std::optional<VectorFile> coordinates = open_if_given(files.coordinates);
  read_companions(files, coordinates, node_size, rank, ranks, system);
}

}  // namespace plinthos::io
