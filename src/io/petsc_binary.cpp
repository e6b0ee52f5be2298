// A file is a series of big-endian objects, each after its class id. A matrix has its rows, columns
// and entries, the length of each row, the columns and the values. A vector has its length and its
// values.
#include "io/petsc_binary.hpp"

#include <utility>

#include "io/binary_file.hpp"
#include "io/number.hpp"
#include "io/rearrange.hpp"

namespace plinthos::io {
namespace {

constexpr GlobalIndex vector_id = 1211214;
constexpr GlobalIndex matrix_id = 1211216;
/// PETSc's other objects have ids in this range too.
constexpr RowRange class_ids{1211211, 1211240};

/// The bytes of the file's integers, or 0 if it does not start with a matrix or a vector.
Size integer_bytes(const std::string& path) {
  const std::string start = first_bytes(path);
  std::uint64_t id = 0;
  for (std::size_t k = 0; k < std::min<std::size_t>(start.size(), 8); ++k) {
    id = id << 8U | static_cast<unsigned char>(start[k]);
    if (k % 4 == 3 && (id == vector_id || id == matrix_id)) return static_cast<Size>(k + 1);
  }
  return 0;
}

int block_size_in_info(const std::string& path) {
  std::ifstream info(path + ".info");
  for (std::string word; info >> word;) {
    if (word != "-matload_block_size" || !(info >> word)) continue;
    const std::int64_t size = to_integer(word).value_or(0);
    if (1 <= size && size <= largest_block_size) return static_cast<int>(size);
    throw InputError(text(path, ".info: -matload_block_size must be 1 to ", largest_block_size));
  }
  return 1;
}

class PetscFile {
 public:
  explicit PetscFile(const std::string& path)
      : file_(path, ByteOrder::big), width_(integer_bytes(path)) {}

  /// The class of the next object, or 0 at the end.
  GlobalIndex next_class() {
    if (place_ == file_.bytes()) return 0;
    const GlobalIndex id =
        place_ + width_ <= file_.bytes() ? integers({0, 1}, "a class id")[0] : -1;
    if (class_ids.contains(id)) return id;
    file_.refuse("no object starts at byte ", place_,
                 "; it must come from a PETSc with real doubles");
  }

  HostMatrix take_matrix(const Reading& reading, int block_size) {
    const HostArray<GlobalIndex> header = take_integers(4, {0, 4}, "the matrix's header");
    const GlobalIndex rows = header[1];
    const GlobalIndex entries = header[3];
    if (entries == -1) file_.refuse("the matrix is stored densely; save it as AIJ");
    check_square(file_, rows, header[2], reading.group(block_size));
    const HostArray<GlobalIndex> lengths = take_integers(rows, {0, rows}, "the rows' lengths");
    file_.end_of(place_, entries, width_ + 8, "the entries");
    std::vector<GlobalIndex> offsets{0};
    for (const GlobalIndex length : lengths) {
      if (length < 0 || length > entries - offsets.back()) break;
      offsets.push_back(offsets.back() + length);
    }
    if (offsets.size() <= lengths.size() || offsets.back() != entries)
      file_.refuse("the rows' lengths do not add up to the ", entries, " entries");

    const RowRange own = reading.share(rows, block_size);
    const RowRange wanted{offsets[own.begin], offsets[own.end]};
    check_index_range(file_, own.size(), "rows");
    check_index_range(file_, wanted.size(), "entries");
    HostMatrix matrix;
    matrix.first_row = own.begin;
    matrix.global_rows = rows;
    for (GlobalIndex row = own.begin; row < own.end; ++row)
      matrix.offsets.push_back(static_cast<Index>(offsets[row + 1] - wanted.begin));
    matrix.columns = take_integers(entries, wanted, "the columns");
    file_.check_columns(matrix);
    matrix.values = take_reals(entries, wanted, "the values");
    return matrix;
  }

  HostArray<double> take_vector(GlobalIndex length, const RowRange& wanted) {
    const GlobalIndex stored = take_integers(2, {1, 2}, "a vector's header")[0];
    if (stored != length) file_.refuse("a vector has ", stored, " rows, but must have ", length);
    return take_reals(length, wanted, "a vector");
  }

  const BinaryFile& file() const { return file_; }

 private:
  HostArray<GlobalIndex> integers(const RowRange& wanted, const char* what) {
    if (width_ == 8) return file_.read<GlobalIndex>(place_, wanted, what);
    const HostArray<Index> narrow = file_.read<Index>(place_, wanted, what);
    return {narrow.begin(), narrow.end()};
  }

  HostArray<GlobalIndex> take_integers(Size count, const RowRange& wanted, const char* what) {
    const Size end = file_.end_of(place_, count, width_, what);
    HostArray<GlobalIndex> taken = integers(wanted, what);
    place_ = end;
    return taken;
  }

  /// They end an object, so the next must start after them.
  HostArray<double> take_reals(Size count, const RowRange& wanted, const char* what) {
    const Size start = std::exchange(place_, file_.end_of(place_, count, 8, what));
    next_class();
    return file_.read<double>(start, wanted, what);
  }

  BinaryFile file_;
  Size width_;
  Size place_ = 0;
};

}  // namespace

bool is_petsc_binary(const std::string& path) {
  return integer_bytes(path) != 0;
}

StoredSystem read_petsc_system(const std::string& path, const Reading& reading) {
  PetscFile file(path);
  if (file.next_class() != matrix_id) file.file().refuse("it starts with a vector, not a matrix");
  const int block_size = block_size_in_info(path);
  StoredSystem system;
  system.matrix = file.take_matrix(reading, block_size);
  const GlobalIndex rows = system.matrix.global_rows;
  const RowRange own = reading.share(rows, block_size);
  system.has_rhs = file.next_class() == vector_id;
  if (system.has_rhs) system.rhs = file.take_vector(rows, own);
  if (file.next_class() == vector_id) system.guess = file.take_vector(rows, own);
  if (block_size > 1) system.matrix = in_blocks(system.matrix, block_size);
  return system;
}

HostArray<double> read_petsc_vector(const std::string& path, GlobalIndex length,
                                    const RowRange& wanted) {
  PetscFile file(path);
  if (file.next_class() != vector_id) file.file().refuse("it starts with a matrix, not a vector");
  return file.take_vector(length, wanted);
}

}  // namespace plinthos::io
