// A stored matrix, and the engines that work on it.
#include "amgx/matrix.hpp"

#include "session/row_names.hpp"

namespace plinthos::amgx {

MatrixInput StoredMatrix::input() const {
  MatrixInput input{rows, block_size, offsets.data(), narrow_columns.data(), values.data()};
  if (wide_columns.size() > 0) input.columns = wide_columns.data();
  if (!numbering.ids.empty()) input.column_ids = numbering.ids.data();
  input.column_id_count = static_cast<Size>(numbering.ids.size());
  return input;
}

void StoredMatrix::check_fits(const Vector& vector, const char* name) const {
  if (vector.size() == unknowns()) return;
  throw InputError(text(name, " has ", vector.rows(), " blocks of ", vector.block_size(),
                        ", but the matrix has ", rows, " block rows of ", block_size));
}

bool Binding::catch_up() {
  if (revision == stored->revision) return false;
  engine->set_values(stored->values.data());
  revision = stored->revision;
  return true;
}

void Binding::run(const std::function<void()>& call) const {
  const auto names_of = [&](ErrorObject object) {
    const int per_block = object == ErrorObject::matrix_graph ? 1 : stored->block_size;
    const auto name = [this, per_block](Size i) {
      const bool is_local = stored->numbering.has_local_columns;
      const Size row = i / per_block;
      const GlobalIndex id = is_local ? row : stored->numbering.own_columns(stored->rows)[row];
      return text(is_local ? "local row " : "global row ", id * per_block + i % per_block,
                  place_in_block(i, per_block, id));
    };
    return RowNames{Size{stored->rows} * per_block, name};
  };
  naming_rows(engine->communicator(), names_of, call);
}

const std::shared_ptr<StoredMatrix>& Matrix::stored() const {
  if (!stored_) throw Refusal(AMGX_RC_BAD_PARAMETERS, "the matrix has not been uploaded");
  return stored_;
}

const StoredMatrix& Matrix::stored_or_empty() const {
  static const StoredMatrix empty;
  return stored_ ? *stored_ : empty;
}

std::unique_ptr<Binding> Matrix::take_binding() {
  if (binding_) return std::move(binding_);
  auto binding = std::make_unique<Binding>();
  binding->stored = stored();
  binding->revision = stored_->revision;
  binding->engine = resources_->new_engine(mode_, stored_->numbering.is_distributed);
  binding->run([&] { binding->engine->set_matrix(stored_->input(), {}); });
  return binding;
}

Engine& Matrix::engine() {
  std::unique_ptr<Binding> binding = take_binding();
  binding->catch_up();  // an engine that fails here has lost its matrix, and must go
  binding_ = std::move(binding);
  return *binding_->engine;
}

void Matrix::multiply(double alpha, const Vector& x, double beta, Vector& y) {
  ranks().collectively([&] {
    stored_->check_fits(x, "x");
    y.resize(stored_->rows, stored_->block_size);
  });
  engine().multiply(alpha, x.data(), beta, y.data(), false);
}

HostMatrix Matrix::on_host() const {
  const MatrixInput input = stored()->input();
  const Numbering& numbering = stored_->numbering;
  HostMatrix matrix;
  matrix.first_row = numbering.first_row;
  matrix.global_rows = numbering.global_rows;
  matrix.block_size = input.block_size;
  matrix.offsets = to_host(stored_->offsets.data(), stored_->offsets.size());
  matrix.columns = columns_to_host(input.columns, matrix.offsets.back());
  if (!numbering.ids.empty()) {
    for (GlobalIndex& column : matrix.columns) column = numbering.ids[column];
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
