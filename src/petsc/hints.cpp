#include "petsc/hints.hpp"

#include <algorithm>
#include <numeric>

#include "petsc/arrays.hpp"

namespace plinthos::petsc {
namespace {

std::vector<Owned<IS>> block_rows_of(Mat nested) {
  PetscInt count = 0;
  check(MatNestGetSize(nested, &count, nullptr));
  std::vector<IS> sets(count);
  check(MatNestGetISs(nested, sets.data(), nullptr));
  std::vector<Owned<IS>> owned(count);
  std::transform(sets.begin(), sets.end(), owned.begin(), share<IS>);
  return owned;
}

/// Counted from this rank's first.
std::vector<GlobalIndex> local_rows(IS set, const RowRange& own) {
  std::vector<GlobalIndex> rows = indices_of(set);
  for (GlobalIndex& row : rows) {
    if (!own.contains(row))
      throw InputError(text("a field lists row ", row, " on a rank that does not own it"));
    row -= own.begin;
  }
  return rows;
}

/// As in PCFIELDSPLIT, rows that no set lists are one more field.
HostColumns fields_of(const std::vector<Owned<IS>>& sets, const RowRange& own) {
  HostColumns fields{own.size(), 1,
                     HostArray<double>(own.size(), static_cast<double>(sets.size()))};
  for (std::size_t field = 0; field < sets.size(); ++field) {
    for (const GlobalIndex row : local_rows(sets[field].get(), own))
      fields.values[row] = static_cast<double>(field);
  }
  return fields;
}

/// The space's vectors, which have these of the rank's `count` rows, and are zero in the others.
HostColumns modes_of(MatNullSpace space, const std::vector<GlobalIndex>& rows, Size count) {
  PetscBool has_constant = PETSC_FALSE;
  PetscInt given = 0;
  const Vec* vectors = get<const Vec*>(MatNullSpaceGetVecs, space, &has_constant, &given);
  const int columns = static_cast<int>(given) + (has_constant == PETSC_TRUE ? 1 : 0);
  HostColumns modes{count, columns, HostArray<double>(count * columns, 0.0)};
  for (PetscInt c = 0; c < given; ++c) {
    const auto size = static_cast<std::size_t>(get<PetscInt>(VecGetLocalSize, vectors[c]));
    if (size != rows.size()) {
      throw InputError(text("a near-nullspace vector has ", size,
                            " rows on this rank, but its matrix has ", rows.size()));
    }
    const VecArray<const double> values(vectors[c], Backend::host);
    for (std::size_t k = 0; k < size; ++k) modes.values[c * count + rows[k]] = values.data()[k];
  }
  if (has_constant == PETSC_TRUE) {
    for (const GlobalIndex row : rows) modes.values[given * count + row] = 1;
  }
  return modes;
}

HostColumns near_nullspace_of(Mat Amat, Mat Pmat, const RowRange& own) {
  for (Mat matrix : {Pmat, Amat}) {
    auto* const space = get<MatNullSpace>(MatGetNearNullSpace, matrix);
    if (space == nullptr) continue;
    std::vector<GlobalIndex> rows(own.size());
    std::iota(rows.begin(), rows.end(), 0);
    return modes_of(space, rows, own.size());
  }
  Mat first = is_a(Pmat, MATNEST) ? get<Mat>(MatNestGetSubMat, Pmat, 0, 0) : nullptr;
  auto* const space = first != nullptr ? get<MatNullSpace>(MatGetNearNullSpace, first) : nullptr;
  if (space == nullptr) return {};
  return modes_of(space, local_rows(block_rows_of(Pmat)[0].get(), own), own.size());
}

/// PETSc's programs give a point for each node, or one for each unknown.
HostColumns node_coordinates(const HostColumns& given, Size unknowns, int block_size) {
  if (given.rows != unknowns) return given;
  HostColumns nodes{unknowns / block_size, given.columns, {}};
  for (Size k = 0; k < given.rows * given.columns; k += block_size)
    nodes.values.push_back(given.values[k]);
  return nodes;
}

}  // namespace

void GivenHints::set_coordinates(PetscInt dimensions, PetscInt points, const PetscReal* values) {
  coordinates = {points, static_cast<int>(dimensions), {}};
  for (Size axis = 0; axis < dimensions; ++axis) {
    for (Size point = 0; point < points; ++point)
      coordinates.values.push_back(values[point * dimensions + axis]);
  }
}

System collect_hints(const GivenHints& given, Mat Amat, Mat Pmat, int block_size) {
  PetscInt first = 0;
  const auto end = get<PetscInt>(MatGetOwnershipRange, Pmat, &first);
  const RowRange own{first, end};
  System hints;
  hints.nullspace = near_nullspace_of(Amat, Pmat, own);
  hints.coordinates = node_coordinates(given.coordinates, own.size(), block_size);
  const std::vector<Owned<IS>> sets =
      given.fields.empty() && is_a(Pmat, MATNEST) ? block_rows_of(Pmat) : given.fields;
  if (!sets.empty()) hints.fields = fields_of(sets, own);
  return hints;
}

}  // namespace plinthos::petsc
