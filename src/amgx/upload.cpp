// From the caller's arrays to a stored matrix. Row-major doubles with the diagonal among them are
// copied once, straight to the back end; anything else is rearranged on the host.
#include <algorithm>

#include "amgx/matrix.hpp"
#include "sparse/input_checks.hpp"

namespace plinthos::amgx {
namespace {

void check_arguments(const Upload& upload) {
  check_block(upload.block_height, upload.block_width);
  if (upload.entries < 0) throw InputError(text("the matrix has ", upload.entries, " entries"));
  if (upload.rows > 0) given(upload.offsets, "the array of row offsets");
  if (upload.entries == 0) return;
  given(upload.columns.data, "the array of columns");
  given(upload.coefficients.values, "the array of values");
}

}  // namespace

void transpose_blocks(HostArray<double>& values, int block_size) {
  for (auto block = values.begin(); block != values.end(); block += block_size * block_size) {
    for (int i = 0; i < block_size; ++i) {
      for (int j = 0; j < i; ++j) std::swap(block[i * block_size + j], block[j * block_size + i]);
    }
  }
}

Coefficients Matrix::coefficients(const void* values, const void* diagonal) const {
  return {values, diagonal, mode_.has_float_matrix, resources_->has_column_major_blocks()};
}

void Matrix::upload(const Upload& upload, RowLayout layout) {
  session_.reset();
  stored_.reset();
  const auto stored = std::make_shared<StoredMatrix>();
  resources_->ranks(layout.is_distributed).collectively([&] {
    check_arguments(upload);
    stored->rows = upload.rows;
    stored->given_entries = upload.entries;
    stored->block_size = upload.block_height;
    stored->has_separate_diagonal = upload.coefficients.diagonal != nullptr;
    stored->layout = std::move(layout);
    store_pattern(upload, *stored);
    const Size entries = stored->narrow_columns.size() + stored->wide_columns.size();
    stored->values = {memory_, entries * stored->block_size * stored->block_size};
    store_values(upload.coefficients, *stored);
  });
  stored_ = stored;
  try {
    session();  // checks the pattern
  } catch (...) {
    session_.reset();
    stored->is_rectangular = upload.has_any_width && has_rectangular_pattern();
    if (stored->is_rectangular) return;
    stored_.reset();
    throw;
  }
}

bool Matrix::has_rectangular_pattern() const {
  const HostArray<Index> offsets = to_host(stored_->offsets.data(), stored_->offsets.size());
  if (offsets[0] != 0 || offsets.back() == 0 || !std::is_sorted(offsets.begin(), offsets.end()))
    return false;
  const HostArray<GlobalIndex> columns = columns_to_host(stored_->input().columns, offsets.back());
  const auto [least, most] = std::minmax_element(columns.begin(), columns.end());
  return *least >= 0 && *most >= stored_->rows;
}

void Matrix::upload(const HostMatrix& matrix, RowLayout layout) {
  upload({matrix.rows(),
          matrix.offsets.back(),
          matrix.block_size,
          matrix.block_size,
          matrix.offsets.data(),
          matrix.columns.data(),
          {matrix.values.data()}},
         std::move(layout));
}

void Matrix::replace(int rows, int entries, const Coefficients& coefficients) {
  StoredMatrix& old = *stored();
  ++old.revision;
  ranks().collectively([&] {
    if (rows != old.rows || entries != old.given_entries) {
      throw InputError(text("the new coefficients are for ", rows, " rows and ", entries,
                            " entries, but the matrix has ", old.rows, " and ", old.given_entries));
    }
    if (rows > 0 && coefficients.diagonal != nullptr && !old.has_separate_diagonal)
      throw InputError("a separate diagonal is given, but the matrix was uploaded without one");
    store_values(coefficients, old);
  });
}

void Matrix::store_pattern(const Upload& upload, StoredMatrix& stored) const {
  const Index end = upload.rows > 0 ? to_host(upload.offsets + upload.rows, 1)[0] : 0;
  // pyamgx gives a matrix without entries a count of one.
  if (end != upload.entries && end != 0) {
    throw InputError(text("the row offsets end at ", end, ", but the matrix has ", upload.entries,
                          " entries; they must count blocks from 0"));
  }
  if (upload.columns.is_wide) {  // caught here, before the copy reads past the array's end
    for (const GlobalIndex column : columns_to_host(upload.columns, std::min(end / 2, 4096))) {
      const std::string hint = width_hint(column, stored.layout.global_rows);
      if (!hint.empty()) throw InputError(text("the matrix has column ", column, hint));
    }
  }
  stored.offsets = {memory_, Size{upload.rows} + 1};
  if (upload.rows == 0) return;
  if (stored.has_separate_diagonal) return store_pattern_with_diagonal(upload, stored);
  stored.offsets.read_from(upload.offsets);
  if (upload.columns.is_wide) {
    (stored.wide_columns = {memory_, end}).read_from(upload.columns.data);
  } else {
    (stored.narrow_columns = {memory_, end}).read_from(upload.columns.data);
  }
}

void Matrix::store_pattern_with_diagonal(const Upload& upload, StoredMatrix& stored) const {
  require_countable(Size{upload.entries} + upload.rows, "blocks");
  HostArray<Index> offsets = to_host(upload.offsets, Size{upload.rows} + 1);
  if (offsets[0] != 0 || !std::is_sorted(offsets.begin(), offsets.end()))
    throw InputError("the row offsets must start at 0, and never fall");
  const HostArray<GlobalIndex> off_diagonal = columns_to_host(upload.columns, upload.entries);
  const std::vector<GlobalIndex> own = stored.layout.own_columns(upload.rows);
  HostArray<GlobalIndex> columns;
  for (Index row = 0; row < upload.rows; ++row) {
    columns.insert(columns.end(), off_diagonal.begin() + offsets[row],
                   off_diagonal.begin() + offsets[row + 1]);
    columns.push_back(own[row]);
  }
  for (Index row = 0; row <= upload.rows; ++row) offsets[row] += row;
  stored.offsets.read_from(offsets.data());
  (stored.wide_columns = {memory_, offsets.back()}).read_from(columns.data());
}

void Matrix::store_values(const Coefficients& coefficients, StoredMatrix& stored) const {
  const Size area = Size{stored.block_size} * stored.block_size;
  const bool is_transposed = coefficients.are_column_major && area > 1;
  const auto blocks = [&](const void* reals, Size count) {
    HostArray<double> values =
        reals_to_host(reals, reals != nullptr ? count * area : 0, coefficients.are_floats);
    if (is_transposed) transpose_blocks(values, stored.block_size);
    return values;
  };
  if (!stored.has_separate_diagonal) {
    if (coefficients.values == nullptr) return;
    if (!coefficients.are_floats && !is_transposed)
      return stored.values.read_from(coefficients.values);
    return stored.values.read_from(blocks(coefficients.values, stored.given_entries).data());
  }
  const HostArray<double> off_diagonal = blocks(coefficients.values, stored.given_entries);
  const HostArray<double> diagonal = blocks(coefficients.diagonal, stored.rows);
  const HostArray<Index> offsets = to_host(stored.offsets.data(), stored.offsets.size());
  HostArray<double> merged = to_host(stored.values.data(), stored.values.size());
  for (Size row = 0; row < stored.rows; ++row) {
    const Size first = offsets[row] * area;
    const Size last = (offsets[row + 1] - 1) * area;
    if (!off_diagonal.empty())
      std::copy_n(off_diagonal.data() + first - row * area, last - first, &merged[first]);
    if (!diagonal.empty()) std::copy_n(&diagonal[row * area], area, &merged[last]);
  }
  stored.values.read_from(merged.data());
}

}  // namespace plinthos::amgx
