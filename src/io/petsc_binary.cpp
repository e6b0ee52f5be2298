#include "io/petsc_binary.hpp"

#include <algorithm>

#include "io/petsc_file.hpp"
#include "session/reblocking.hpp"

namespace plinthos::io {
namespace {

using Kind = PetscObject::Kind;
using Objects = std::vector<PetscObject>;

/// A rank that must look through others' rows reads so many at a time.
constexpr GlobalIndex rows_in_a_piece = 4096;

/// Removes the first object of this kind that starts at or after byte `from`, and returns it.
std::optional<PetscObject> take(Objects& unread, Kind kind, Size from = 0) {
  const auto found = std::find_if(unread.begin(), unread.end(), [&](const PetscObject& object) {
    return object.kind == kind && object.start >= from;
  });
  if (found == unread.end()) return {};
  const PetscObject object = *found;
  unread.erase(found);
  return object;
}

void note_unread(const std::string& path, const Objects& unread, std::vector<std::string>& notes) {
  constexpr std::size_t most_named = 8;
  if (unread.empty()) return;
  std::string note = path + " also holds what was not read: ";
  for (std::size_t k = 0; k < std::min(unread.size(), most_named); ++k)
    note += (k > 0 ? ", " : "") + unread[k].description();
  notes.push_back(unread.size() > most_named
                      ? text(note, ", and ", unread.size() - most_named, " more")
                      : note);
}

template <class Visit>
void for_each_entry(const HostMatrix& matrix, const Visit& visit) {
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      visit(Entry{matrix.first_row + row, matrix.columns[k], matrix.values[k]});
  }
}

/// A square sparse Mat.
class SparseMatrix {
 public:
  SparseMatrix(PetscFile& file, const PetscObject& object)
      : file_(file), object_(object), offsets_(file.offsets(object)) {}

  HostMatrix rows(const RowRange& wanted) const { return file_.rows(object_, offsets_, wanted); }

  /// PETSc writes an SBAIJ matrix as its diagonal blocks, whole, and the blocks to their right. For
  /// most other matrices, the first piece shows that they have entries further left.
  bool looks_like_sbaij(int block_size) const {
    const int size = block_size > 1 ? block_size : first_block_size();
    bool has_lower = false;
    bool has_upper = false;
    for (GlobalIndex first = 0; first < object_.rows && !has_lower; first += rows_in_a_piece) {
      for_each_entry(piece(first, object_.rows), [&](const Entry& entry) {
        has_lower = has_lower || entry.column / size < entry.row / size;
        has_upper = has_upper || entry.column / size > entry.row / size;
      });
    }
    return has_upper && !has_lower;
  }

  /// Rows of the symmetric matrix that has this one's upper triangle.
  HostMatrix mirrored_rows(const RowRange& wanted) const {
    Entries entries;
    entries.rows = wanted;
    entries.mirror = 1;
    for (GlobalIndex first = 0; first < wanted.end; first += rows_in_a_piece) {
      for_each_entry(piece(first, wanted.end), [&](const Entry& entry) {
        if (entries.wants(entry) && entry.column >= entry.row) entries.listed.push_back(entry);
      });
    }
    return to_matrix(file_.file(), entries, object_.rows);
  }

 private:
  HostMatrix piece(GlobalIndex first, GlobalIndex end) const {
    return rows({first, std::min(first + rows_in_a_piece, end)});
  }

  /// For a file that has lost its `.info`: in SBAIJ, the rows of the first block alone have column
  /// 0.
  int first_block_size() const {
    int size = 1;
    for_each_entry(piece(0, std::min<GlobalIndex>(object_.rows, largest_block_size)),
                   [&](const Entry& entry) {
                     if (entry.column == 0 && entry.row == size) ++size;
                   });
    return object_.rows % size == 0 ? size : 1;
  }

  PetscFile& file_;
  PetscObject object_;
  std::vector<GlobalIndex> offsets_;
};

HostMatrix read_matrix(PetscFile& file, const PetscObject& object, const Reading& reading,
                       int block_size) {
  if (!object.entries) file.file().refuse("the matrix is stored densely; save it as AIJ");
  check_square(file.file(), object.rows, object.columns, reading.group(object.rows, block_size));
  const RowRange own = reading.share(object.rows, block_size);
  const SparseMatrix matrix(file, object);
  if (reading.triangle == Triangle::general || !matrix.looks_like_sbaij(block_size))
    return matrix.rows(own);
  if (reading.triangle == Triangle::symmetric) return matrix.mirrored_rows(own);
  file.file().refuse(
      "the matrix has only an upper triangle, and the file does not say why. Give plinthos-solve "
      "--triangle=symmetric if it was saved from SBAIJ, or --triangle=general if it is triangular; "
      "or save an SBAIJ matrix after MatConvert to AIJ");
}

/// Rows of a Mat, or of a Vec that lists `width` values for each row in turn.
HostColumns read_table(PetscFile& file, const PetscObject& object, int width,
                       const RowRange& wanted) {
  HostColumns table{wanted.size(), width, HostArray<double>(wanted.size() * width, 0.0)};
  if (object.entries) {
    for_each_entry(file.rows(object, file.offsets(object), wanted), [&](const Entry& entry) {
      table.values[entry.column * table.rows + entry.row - wanted.begin] += entry.value;
    });
    return table;
  }
  const HostArray<double> by_rows = file.values(object, {wanted.begin * width, wanted.end * width});
  for (Size k = 0; k < table.rows * width; ++k)
    table.values[k % width * table.rows + k / width] = by_rows[k];
  return table;
}

PetscObject take_vector_or_matrix(const PetscFile& file, Objects& unread) {
  std::optional<PetscObject> first = take(unread, Kind::vector);
  if (!first) first = take(unread, Kind::matrix);
  if (!first) file.file().refuse("it holds neither a Vec nor a Mat");
  return *first;
}

}  // namespace

bool is_petsc_binary(const std::string& path) {
  return PetscFile::integer_bytes(path) != 0;
}

StoredSystem read_petsc_system(const std::string& path, const Reading& reading) {
  PetscFile file(path);
  Objects unread = file.objects();
  const std::optional<PetscObject> A = take(unread, Kind::matrix);
  if (!A) file.file().refuse("it holds no matrix, and starts with ", unread.front().description());
  const int block_size = file.block_size("-matload_block_size");
  StoredSystem system;
  system.matrix = read_matrix(file, *A, reading, block_size);
  if (block_size > 1) system.matrix = in_blocks(system.matrix, block_size);

  const RowRange own = reading.share(A->rows, block_size);
  if (const std::optional<PetscObject> b = take(unread, Kind::vector, A->end)) {
    if (b->rows != A->rows)
      file.file().refuse("a vector has ", b->rows, " rows, but must have ", A->rows);
    system.has_rhs = true;
    system.rhs = file.values(*b, own);
    Objects rest = unread;
    if (const auto guess = take(rest, Kind::vector, b->end); guess && guess->rows == A->rows) {
      system.guess = file.values(*guess, own);
      unread = rest;
    }
  }
  note_unread(path, unread, system.notes);
  return system;
}

HostColumns read_petsc_vectors(const std::string& path, const VectorShape& shape,
                               const RowRange& wanted, std::vector<std::string>& notes) {
  PetscFile file(path);
  Objects unread = file.objects();
  const PetscObject first = take_vector_or_matrix(file, unread);
  const bool is_interleaved = shape.holds_points && first.kind == Kind::vector && shape.rows > 0 &&
                              first.rows > shape.rows && first.rows % shape.rows == 0;
  const GlobalIndex width = is_interleaved ? first.rows / shape.rows : first.columns;
  shape.check(file.file(), is_interleaved ? shape.rows : first.rows, width);
  HostColumns vectors = read_table(file, first, static_cast<int>(width), wanted);

  while (first.kind == Kind::vector && !is_interleaved && !shape.is_one_object &&
         vectors.columns < shape.most_columns && !unread.empty() &&
         unread.front().kind == Kind::vector && unread.front().rows == shape.rows) {
    const HostArray<double> column = file.values(unread.front(), wanted);
    vectors.values.insert(vectors.values.end(), column.begin(), column.end());
    ++vectors.columns;
    unread.erase(unread.begin());
  }
  note_unread(path, unread, notes);
  return vectors;
}

GlobalIndex petsc_point_count(const std::string& path) {
  const PetscFile file(path);
  Objects unread = file.objects();
  const PetscObject first = take_vector_or_matrix(file, unread);
  return first.kind == Kind::vector ? first.rows / file.block_size("-vecload_block_size")
                                    : first.rows;
}

}  // namespace plinthos::io
