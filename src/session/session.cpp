#include "session/session.hpp"

#include <utility>

#include "exec/stopwatch.hpp"

namespace plinthos {

void Session::set_matrix(CallerMatrix matrix, const StorageOptions& storage) {
  forget();
  ids_ = std::move(matrix.ids);
  counts_ = {Size{matrix.arrays.rows} * matrix.arrays.block_size, matrix.arrays.block_size};
  // The engine borrows the old arrays until it has taken the new ones.
  const ArrayOwner old_pattern = std::exchange(pattern_owner_, std::move(matrix.pattern_owner));
  const ArrayOwner old_values = std::exchange(values_owner_, std::move(matrix.values_owner));
  naming_rows([&] { engine_->set_matrix(matrix.arrays, storage); });
}

void Session::set_values(const double* values, ArrayOwner owner) {
  forget();
  const ArrayOwner old_values = std::exchange(values_owner_, std::move(owner));
  naming_rows([&] { engine_->set_values(values); });
}

double Session::follow(const MatrixSource& source, const StorageOptions& storage,
                       bool trusts_entries, const std::function<void()>& set_up) {
  const Stopwatch watch;
  const std::optional<Fingerprints> now = fingerprints_on_same_graph(source, trusts_entries);
  const Change change = change_in(source, now);
  const double seconds = watch.seconds();
  // The owners keep alive only an object that was loaded, and so only its address may be kept.
  const void* object = change == Change::none && seen_ ? seen_->object : source.object;
  if (change != Change::none) {
    forget();  // in case loading throws
    CallerMatrix matrix = source.load(change);
    if (change == Change::pattern) {
      set_matrix(std::move(matrix), storage);
    } else {
      set_values(matrix.arrays.values, std::move(matrix.values_owner));
    }
  }
  // A new graph is loaded whatever it holds. Hashing would slow its transfer, but not the setup.
  const auto hashing = now ? known(*now) : source.fingerprints(true);
  if (set_up) set_up();
  seen_ = Seen{object, source.graph, source.values, hashing.get()};
  return seconds;
}

std::optional<Fingerprints> Session::fingerprints_on_same_graph(const MatrixSource& source,
                                                                bool trusts_entries) const {
  if (!seen_ || source.graph != seen_->graph) return {};
  const bool is_same = source.object == seen_->object && source.values == seen_->values;
  return trusts_entries && is_same ? seen_->fingerprints : source.fingerprints(false).get();
}

/// The largest change on any rank.
Change Session::change_in(const MatrixSource& source,
                          const std::optional<Fingerprints>& now) const {
  Change mine = Change::pattern;
  if (seen_ && now && now->pattern == seen_->fingerprints.pattern) {
    const bool is_same =
        source.values == seen_->values && now->values == seen_->fingerprints.values;
    mine = is_same ? Change::none : Change::values;
  }
  return static_cast<Change>(
      communicator().reduce(static_cast<std::int64_t>(mine), Reduction::max));
}

void Session::forget() {
  seen_.reset();
  has_preconditioner_ = false;
  if (transposed_) transposed_->forget();
}

Session& Session::transposed() {
  Engine& engine = engine_->transposed();
  if (!transposed_) transposed_.reset(new Session(engine));
  transposed_->ids_ = ids_;
  transposed_->counts_ = counts_;
  return *transposed_;
}

void Session::setup(const PreconditionerOptions& options, const NearNullspaceInput& near_nullspace,
                    Role role, RowIds coordinate_ids) {
  if (std::exchange(has_preconditioner_, false) && transposed_) transposed_->forget();
  ids_.coordinates = std::move(coordinate_ids);
  counts_.coordinates = near_nullspace.coordinates.rows;
  naming_rows([&] { engine_->setup(options, near_nullspace, role); });
  has_preconditioner_ = true;
}

std::vector<SolveReport> Session::solve_columns(const SolveRequest& request, int columns,
                                                Size b_stride, Size x_stride,
                                                const KrylovOptions& options) {
  if (request.matrix) counts_.unknowns = request.size;
  std::vector<SolveReport> reports;
  naming_rows(
      [&] { reports = engine_->solve_columns(request, columns, b_stride, x_stride, options); });
  return reports;
}

void Session::naming_rows(const std::function<void()>& call) const {
  try {
    call();
  } catch (const InputError& error) {
    if (!error.data().place) throw;
    throw InputError(with_row_named(error.data(), communicator(), ids_, counts_));
  }
}

}  // namespace plinthos
