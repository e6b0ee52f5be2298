// A stored matrix, and the sessions that work on it.
#include "amgx/matrix.hpp"

namespace plinthos::amgx {

MatrixInput StoredMatrix::input() const {
  MatrixInput input{rows, block_size, offsets.data(), narrow_columns.data(), values.data()};
  if (wide_columns.size() > 0) input.columns = wide_columns.data();
  if (!layout.ids.empty()) input.column_ids = layout.ids.data();
  input.column_id_count = static_cast<Size>(layout.ids.size());
  return input;
}

void StoredMatrix::check_fits(const Vector& vector, const char* name) const {
  if (vector.size() == unknowns()) return;
  throw InputError(text(name, " has ", vector.rows(), " blocks of ", vector.block_size(),
                        ", but the matrix has ", rows, " block rows of ", block_size));
}

void update(Session& session, const std::shared_ptr<const StoredMatrix>& stored) {
  CallerIds ids;
  ids.are_local = stored->layout.has_local_columns;
  ids.block_rows = [stored](Size row) {
    return stored->layout.has_local_columns ? row : stored->layout.own_columns(stored->rows)[row];
  };
  // The library holds the arrays and counts their changes, so nothing needs hashing.
  const Fingerprints revisions{0, static_cast<std::uint64_t>(stored->revision)};
  const MatrixSource source{stored.get(),
                            {stored.get()},
                            stored->values.data(),
                            [&](bool /*in_background*/) { return known(revisions); },
                            [&](Change /*change*/) {
                              return CallerMatrix{stored->input(), ids, stored, stored};
                            }};
  session.follow(source, {}, false);
}

const std::shared_ptr<StoredMatrix>& Matrix::stored() const {
  if (!stored_) throw Refusal(AMGX_RC_BAD_PARAMETERS, "the matrix has not been uploaded");
  return stored_;
}

const StoredMatrix& Matrix::stored_or_empty() const {
  static const StoredMatrix empty;
  return stored_ ? *stored_ : empty;
}

std::unique_ptr<Session> Matrix::take_session() {
  if (session_) return std::move(session_);
  return resources_->new_session(mode_, stored()->layout.is_distributed);
}

Session& Matrix::session() {
  if (!session_) session_ = take_session();
  update(*session_, stored());
  return *session_;
}

void Matrix::multiply(double alpha, const Vector& x, double beta, Vector& y) {
  ranks().collectively([&] {
    stored_->check_fits(x, "x");
    y.resize(stored_->rows, stored_->block_size);
  });
  session().multiply(alpha, x.data(), beta, y.data(), false);
}

HostMatrix Matrix::on_host() const {
  const MatrixInput input = stored()->input();
  if (stored_->is_rectangular) throw InputError("the matrix has more columns than rows");
  const RowLayout& layout = stored_->layout;
  HostMatrix matrix;
  matrix.first_row = layout.first_row;
  matrix.global_rows = layout.global_rows;
  matrix.block_size = input.block_size;
  matrix.offsets = to_host(stored_->offsets.data(), stored_->offsets.size());
  matrix.columns = columns_to_host(input.columns, matrix.offsets.back());
  if (!layout.ids.empty()) {
    for (GlobalIndex& column : matrix.columns) column = layout.ids[column];
  }
  matrix.values = to_host(input.values, stored_->values.size());
  return matrix;
}

HostArray<GlobalIndex> Matrix::columns_to_host(IntegerArray columns, Size count) const {
  if (columns.is_wide) return to_host(static_cast<const GlobalIndex*>(columns.data), count);
  const HostArray<Index> narrow = to_host(static_cast<const Index*>(columns.data), count);
  return {narrow.begin(), narrow.end()};
}

}  // namespace plinthos::amgx
