#include "petsc/matrix.hpp"

#include <petsc/private/petscimpl.h>

#include <algorithm>
#include <utility>

#include "petsc/arrays.hpp"
#include "sparse/input_checks.hpp"

namespace plinthos::petsc {
namespace {

/// None, unless the matrix is nested.
std::vector<Mat> blocks_of(Mat matrix) {
  std::vector<Mat> all;
  if (!is_a(matrix, MATNEST)) return all;
  PetscInt rows = 0;
  PetscInt columns = 0;
  Mat** const blocks = get<Mat**>(MatNestGetSubMats, matrix, &rows, &columns);
  for (PetscInt i = 0; i < rows; ++i) {
    std::copy_if(blocks[i], blocks[i] + columns, std::back_inserter(all),
                 [](Mat block) { return block != nullptr; });
  }
  return all;
}

bool has_rows(Mat matrix) {
  return get<PetscBool>(MatHasOperation, matrix, MATOP_GET_ROW) == PETSC_TRUE;
}

void check_matrix(Mat matrix) {
  PetscInt rows = 0;
  const auto columns = get<PetscInt>(MatGetLocalSize, matrix, &rows);
  if (rows != columns) {
    throw InputError(
        text("this rank has ", rows, " rows of the matrix and ", columns, " of its columns"));
  }
  require_countable(rows, "rows");
  if (has_rows(matrix) || is_a(matrix, MATNEST) || is_a(matrix, MATIS)) return;
  throw InputError(text("a matrix of type ", get<MatType>(MatGetType, matrix),
                        " has no entries to build on; give KSPSetOperators an assembled matrix as "
                        "its last argument"));
}

}  // namespace

std::vector<PetscInt64> revision_of(Mat matrix) {
  std::vector<PetscInt64> revision{get<PetscObjectId>(PetscObjectGetId, object(matrix)),
                                   get<PetscObjectState>(PetscObjectStateGet, object(matrix))};
  for (Mat block : blocks_of(matrix)) {
    for (const PetscInt64 number : revision_of(block)) revision.push_back(number);
  }
  return revision;
}

bool holds_its_entries(Mat matrix) {
  if (!is_a(matrix, MATNEST)) return has_rows(matrix);
  const std::vector<Mat> blocks = blocks_of(matrix);
  return std::all_of(blocks.begin(), blocks.end(), holds_its_entries);
}

void MatrixLoader::load(Session& session, Mat matrix, const StorageOptions& storage) {
  const std::vector<PetscInt64> old_pattern = std::exchange(pattern_, {});  // in case this throws
  session.communicator().collectively([&] { check_matrix(matrix); });
  const bool is_aij = is_a(matrix, MATSEQAIJ) || is_a(matrix, MATMPIAIJ);
  const Owned<Mat> aij =
      is_aij ? share(matrix) : own(get<Mat>(MatConvert, matrix, MATAIJ, MAT_INITIAL_MATRIX));
  std::vector<PetscInt64> pattern{get<PetscObjectId>(PetscObjectGetId, object(aij.get())),
                                  get<PetscObjectState>(MatGetNonzeroState, aij.get())};

  Owned<Mat> local = aij;
  std::vector<GlobalIndex> column_ids;
  if (is_a(aij.get(), MATMPIAIJ)) {
    IS columns = nullptr;
    Mat merged = session.communicator().any(pattern != old_pattern) ? nullptr : merged_.get();
    const MatReuse reuse = merged == nullptr ? MAT_INITIAL_MATRIX : MAT_REUSE_MATRIX;
    check(MatMPIAIJGetLocalMatMerge(aij.get(), reuse, &columns, &merged));
    if (reuse == MAT_INITIAL_MATRIX) merged_ = own(merged);
    column_ids = indices_of(own(columns).get());
    local = merged_;
  }
  if (!is_aij) {  // each conversion is a new object
    const auto id_bytes = static_cast<Size>(column_ids.size() * sizeof(GlobalIndex));
    pattern = {static_cast<PetscInt64>(pattern_fingerprint(arrays_of(local.get(), Backend::host))),
               static_cast<PetscInt64>(fingerprint(column_ids.data(), id_bytes))};
  }

  MatrixInput arrays = arrays_of(local.get(), session.backend());
  if (!session.communicator().any(pattern != old_pattern)) {
    session.set_values(arrays.values, local);
  } else {
    const auto owner = std::make_shared<std::pair<Owned<Mat>, std::vector<GlobalIndex>>>(
        local, std::move(column_ids));
    if (!owner->second.empty()) arrays.column_ids = owner->second.data();
    arrays.column_id_count = static_cast<Size>(owner->second.size());
    session.set_matrix({arrays, {}, owner, local}, storage);
  }
  pattern_ = pattern;
}

}  // namespace plinthos::petsc
