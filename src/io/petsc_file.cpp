#include "io/petsc_file.hpp"

#include <filesystem>
#include <fstream>

#include "io/number.hpp"

namespace plinthos::io {
namespace {

constexpr GlobalIndex vector_id = 1211214;
constexpr GlobalIndex matrix_id = 1211216;
constexpr GlobalIndex index_set_id = 1211218;
/// PETSc's other objects have ids in this range too.
constexpr RowRange class_ids{1211211, 1211240};

}  // namespace

std::string PetscObject::description() const {
  switch (kind) {
    case Kind::matrix:
      return text("a ", rows, " x ", columns, " Mat");
    case Kind::vector:
      return text("a Vec of ", rows, " rows");
    case Kind::index_set:
      return text("an IS of ", rows, " indices");
    default:
      return text("everything from byte ", start, " on, where an object of another class starts");
  }
}

PetscFile::PetscFile(const std::string& path)
    : path_(path), file_(path, ByteOrder::big), width_(integer_bytes(path)) {
  do {
    objects_.push_back(object_at(objects_.empty() ? 0 : objects_.back().end));
  } while (objects_.back().end < file_.bytes());
}

Size PetscFile::integer_bytes(const std::string& path) {
  const std::string start = first_bytes(path);
  std::uint64_t id = 0;
  for (std::size_t k = 0; k < std::min<std::size_t>(start.size(), 8); ++k) {
    id = id << 8U | static_cast<unsigned char>(start[k]);
    if (k % 4 == 3 && (id == vector_id || id == matrix_id || id == index_set_id))
      return static_cast<Size>(k + 1);
  }
  return 0;
}

int PetscFile::block_size(const std::string& option) const {
  std::filesystem::path name = path_;
  if (name.extension() == ".gz") name.replace_extension();
  name += ".info";
  std::ifstream info(name);
  for (std::string word; info >> word;) {
    if (word != option || !(info >> word)) continue;
    const std::int64_t size = to_integer(word).value_or(0);
    if (1 <= size && size <= largest_block_size) return static_cast<int>(size);
    throw InputError(text(name.string(), ": ", option, " must be 1 to ", largest_block_size));
  }
  return 1;
}

PetscObject PetscFile::object_at(Size start) {
  const GlobalIndex id =
      start + width_ <= file_.bytes() ? integers(start, {0, 1}, "a class id")[0] : -1;
  if (!class_ids.contains(id))
    file_.refuse("no object starts at byte ", start,
                 "; it must come from a PETSc with real doubles");
  PetscObject object;
  object.start = start;
  object.end = file_.bytes();
  if (id == vector_id || id == index_set_id) {
    object.kind = id == vector_id ? PetscObject::Kind::vector : PetscObject::Kind::index_set;
    object.rows = integers(start, {1, 2}, "a vector's header")[0];
    object.items = start + 2 * width_;
    object.end = file_.end_of(object.items, object.rows, id == vector_id ? 8 : width_, "a vector");
  } else if (id == matrix_id) {
    const HostArray<GlobalIndex> header = integers(start, {1, 4}, "the matrix's header");
    object.kind = PetscObject::Kind::matrix;
    object.rows = header[0];
    object.columns = header[1];
    object.items = start + 4 * width_;
    if (header[2] == -1) {
      const Size row_bytes = file_.end_of(0, object.columns, 8, "a row");
      object.end =
          file_.end_of(object.items, object.rows, std::max<Size>(row_bytes, 1), "the values");
    } else {
      object.entries = header[2];
      const Size lengths_end = file_.end_of(object.items, object.rows, width_, "the rows' lengths");
      object.end = file_.end_of(lengths_end, header[2], width_ + 8, "the entries");
    }
  }
  return object;
}

HostArray<double> PetscFile::values(const PetscObject& dense, const RowRange& wanted) {
  return file_.read<double>(dense.items, wanted, "the values");
}

std::vector<GlobalIndex> PetscFile::offsets(const PetscObject& sparse) {
  const GlobalIndex entries = sparse.entries.value_or(0);
  std::vector<GlobalIndex> offsets{0};
  for (const GlobalIndex length : integers(sparse.items, {0, sparse.rows}, "the rows' lengths")) {
    if (length < 0 || length > entries - offsets.back()) break;
    offsets.push_back(offsets.back() + length);
  }
  if (static_cast<GlobalIndex>(offsets.size()) <= sparse.rows || offsets.back() != entries)
    file_.refuse("the rows' lengths do not add up to the ", entries, " entries");
  return offsets;
}

HostMatrix PetscFile::rows(const PetscObject& sparse, const std::vector<GlobalIndex>& offsets,
                           const RowRange& wanted) {
  const RowRange entries{offsets[wanted.begin], offsets[wanted.end]};
  check_index_range(file_, wanted.size(), "rows");
  check_index_range(file_, entries.size(), "entries");
  HostMatrix matrix;
  matrix.first_row = wanted.begin;
  matrix.global_rows = sparse.columns;  // the bound on its columns
  for (GlobalIndex row = wanted.begin; row < wanted.end; ++row)
    matrix.offsets.push_back(static_cast<Index>(offsets[row + 1] - entries.begin));
  const Size columns_start = sparse.items + sparse.rows * width_;
  matrix.columns = integers(columns_start, entries, "the columns");
  file_.check_columns(matrix);
  matrix.values =
      file_.read<double>(columns_start + offsets.back() * width_, entries, "the values");
  return matrix;
}

HostArray<GlobalIndex> PetscFile::integers(Size start, const RowRange& wanted, const char* what) {
  if (width_ == 8) return file_.read<GlobalIndex>(start, wanted, what);
  const HostArray<Index> narrow = file_.read<Index>(start, wanted, what);
  return {narrow.begin(), narrow.end()};
}

}  // namespace plinthos::io
