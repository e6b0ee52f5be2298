#include "preparation/prepared_system.hpp"

#include "coarsening/given_transfers.hpp"
#include "coarsening/reference_diagonal.hpp"
#include "exec/primitives.hpp"
#include "krylov/criterion.hpp"
#include "method/properties.hpp"
#include "preparation/block_size.hpp"
#include "preparation/clean_matrix.hpp"
#include "preparation/de_rham_import.hpp"
#include "preparation/element_search.hpp"
#include "preparation/flow_search.hpp"
#include "preparation/pressure_search.hpp"
#include "preparation/split_facts.hpp"
#include "sparse/ghosts_last.hpp"
#include "sparse/regroup.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The reciprocal of each row's ℓ1 norm, in the place of its off-diagonal sum.
Array<double> reciprocal_row_norms(const Exec& exec, Examined& examined) {
  for_each(exec, "row norms", examined.diagonal.size(),
           [d = examined.diagonal.data(), sum = examined.off_diagonal.data()] PLINTHOS_DEVICE(
               Size i) { sum[i] = ratio(1.0, d[i] + sum[i]); });
  return std::move(examined.off_diagonal);
}

/// For a matrix of scalars.
std::shared_ptr<const GivenFields> dense_rows_as_a_field(const Exec& exec, const Matrix& A) {
  GivenFields fields{Array<Index>(exec, A.rows), 2};
  for_each(exec, "dense rows", A.rows,
           [a = A.view(), dense_length = dense_row_length(A),
            field = fields.of_unknown.data()] PLINTHOS_DEVICE(Index i) {
             field[i] = a.length(i) > dense_length ? 1 : 0;
           });
  return std::make_shared<GivenFields>(std::move(fields));
}

Size first_empty_row(const Exec& exec, const Array<double>& reference, const double* b) {
  return find_first(exec, reference.size(), [=, size = reference.data()] PLINTHOS_DEVICE(Size i) {
    return size[i] == 0 && b[i] != 0;
  });
}

}  // namespace

PreparedSystem::PreparedSystem(const Exec& exec, const Matrix& A, std::optional<int> block_size,
                               const NearNullspaceInput& near_nullspace)
    : exec_(exec),
      has_modes_(A.comm().any(near_nullspace.modes.columns > 0)),
      has_coordinates_(A.comm().any(near_nullspace.coordinates.columns > 0)) {
  problem_.given_transfers = import_transfers(exec, A, near_nullspace.transfers);
  facts_.given_levels = static_cast<int>(near_nullspace.transfers.size());
  problem_.de_rham = import_de_rham(exec, A, near_nullspace);
  facts_.has_gradient = problem_.de_rham != nullptr;
  block_size = problem_.given_transfers || problem_.de_rham
                   ? 1
                   : stated_block_size(A, block_size, near_nullspace.coordinates);
  const int factor = block_size.value_or(1) / A.height;
  sorted_ = with_ghosts_last(exec, A);
  if (factor > 1) sorted_ = regroup(exec, sorted_, factor);
  prepare(near_nullspace);
  if (!block_size) find_blocks(near_nullspace);
}

// The values tell the block size only once the matrix is clean.
void PreparedSystem::find_blocks(const NearNullspaceInput& near_nullspace) {
  const BlockSizes found = find_block_sizes(exec_, problem_.A, facts_.matrix);
  const bool may_be_discontinuous = found.element > 1 && found.element != found.node && !has_modes_;
  const Matrix scalars = found.node > 1 || may_be_discontinuous ? std::move(sorted_) : Matrix();
  const auto read_in_blocks = [&](int size) {
    problem_ = {};
    sorted_ = regroup(exec_, scalars, size);
    prepare(near_nullspace);
  };
  if (may_be_discontinuous) read_in_blocks(found.element);
  if (facts_.elements == Elements::discontinuous) return;
  if (found.node > 1 || may_be_discontinuous) read_in_blocks(found.node);
  if (found.node == 1 && facts_.matrix.seems_definite()) recover_nodes();
}

void PreparedSystem::recover_nodes() {
  std::optional<RecoveredNodes> found = RecoveredNodes::find(exec_, problem_);
  if (!found) return;
  recovered_ = nodes_.emplace(std::move(*found)).regroup(problem_);
  recovered_->is_outermost = problem_.is_outermost;
  facts_.block_size = recovered_->A.height;
  examine_definite(*recovered_, {});
}

void PreparedSystem::examine_definite(Problem& problem, const Points& points) {
  const bool is_nodal = !problem.given_transfers && !problem.de_rham;
  facts_.elements = is_nodal && facts_.matrix.seems_definite()
                        ? examine_elements(exec_, problem, facts_.matrix, points)
                        : Elements::ordinary;
}

void PreparedSystem::reserve(int columns) {
  elimination_->reserve(columns);
  if (nodes_) nodes_->reserve(columns);
}

void PreparedSystem::precondition(Preconditioner& M, const double* r, double* z, int columns) {
  const auto solve = [&](const double* in, double* out) { M.solve(in, out, columns); };
  precondition(std::cref(solve), r, z, columns);
}

void PreparedSystem::precondition(const LinearMap& M, const double* r, double* z, int columns) {
  const auto of_free_rows = [&](const double* in, double* out) {
    nodes_ ? nodes_->precondition(M, in, out, columns) : M(in, out);
  };
  elimination_->precondition(std::cref(of_free_rows), r, z, columns);
}

void PreparedSystem::prepare(const NearNullspaceInput& near_nullspace) {
  Examined examined = examine(exec_, sorted_);
  if (!examined.facts.is_sorted_and_merged) {
    sorted_ = regroup(exec_, sorted_, 1);
    examined = examine(exec_, sorted_);
  }
  // Any other stored zeros cost little, show the nodes, and may have values in the next matrix.
  if (examined.facts.has_stray_zeros && !problem_.de_rham) {
    sorted_ = ungroup(exec_, sorted_, true);
    examined = examine(exec_, sorted_);
    has_dropped_zeros_ = true;
  }
  const bool takes_modes = !problem_.given_transfers && !problem_.de_rham;
  Points points;
  if (has_modes_ && takes_modes) {
    problem_.modes = import_modes(exec_, sorted_, near_nullspace.modes);
  } else if (has_coordinates_ && takes_modes) {
    points = import_points(exec_, sorted_, near_nullspace.coordinates);
    problem_.modes = rigid_body_modes(exec_, sorted_, points);
  }
  CleanMatrix matrix = clean(exec_, sorted_, std::move(examined), problem_.modes,
                             problem_.de_rham ? ScaledSide::rows : ScaledSide::either);

  const MatrixFacts& facts = facts_.matrix = matrix.examined.facts;
  facts_.block_size = sorted_.height;
  facts_.modes = problem_.modes.count;
  equilibration_.reset();
  if (facts.row_spread > least_equilibrated_spread)
    equilibration_ = reciprocal_row_norms(exec_, matrix.examined);
  problem_.A = std::move(matrix.A);
  problem_.reference = facts.zero_diagonals > 0 ? reference_diagonal(exec_, problem_.A)
                                                : std::move(matrix.examined.diagonal);
  problem_.sign = facts.negative_diagonals > 0 ? -1 : 1;
  problem_.is_symmetric = facts.is_symmetric;

  problem_.given_fields = import_fields(exec_, sorted_, near_nullspace);
  facts_.has_fields = problem_.given_fields && problem_.given_fields->count > 1;
  problem_.fixed_rows = matrix.fixed.rows.borrow();
  elimination_.emplace(exec_, std::move(matrix.fixed), std::move(matrix.couplings));
  problem_.is_outermost = elimination_->is_exact();
  scale_ = std::move(matrix.scale);
  examine_definite(problem_, points);
}

void PreparedSystem::enquire(const Enquiry& enquiry, const PreparedSystem* last) {
  if (enquiry.seeks_pressure) facts_.pressure = find_pressure(exec_, problem_.A, enquiry.insists);
  if (facts_.pressure) return;
  if (enquiry.seeks_flow) facts_.is_stabilised_flow = is_stabilised_flow(exec_, problem_.A);
  facts_.has_border = enquiry.seeks_border;
  if (facts_.has_border) problem_.given_fields = dense_rows_as_a_field(exec_, problem_.A);
  if (!enquiry.seeks_split && !facts_.has_border) return;
  problem_.split = split_into_fields(exec_, problem_, facts_.matrix,
                                     last != nullptr ? last->split_layout_ : nullptr);
  has_sought_constraints_ = !problem_.split;
  if (!problem_.split) return;
  split_layout_ = problem_.split->layout;
  facts_.split =
      examine_split(exec_, *problem_.split, last != nullptr ? last->facts_.split : std::nullopt);
}

const Problem* PreparedSystem::saddle_point() {
  if (!has_sought_constraints_) {
    saddle_point_.reset();
    problem_.split.reset();  // the policy has passed it over
    if (std::optional<SaddlePoint> found =
            find_saddle_point(exec_, problem_.A, facts_.matrix, problem_.given_fields.get())) {
      saddle_point_ = Problem::of(exec_, std::move(found->A));
      saddle_point_->fields = std::move(found->fields);
    }
    problem_.A.comm().checkpoint();
    has_sought_constraints_ = true;
  }
  return saddle_point_ ? &*saddle_point_ : nullptr;
}

Preparation PreparedSystem::preparation() const {
  Preparation preparation;
  if (elimination_->fixed_rows().exist) preparation.fixed = &elimination_->fixed_rows();
  if (scale_)
    (scale_->is_of_rows ? preparation.row_scale : preparation.column_scale) = &scale_->factors;
  if (equilibration_) preparation.equilibration = &*equilibration_;
  return preparation;
}

std::vector<std::string> PreparedSystem::unused_input(const Method& method,
                                                      const Traits& built) const {
  std::vector<std::string> notes;
  if (facts_.has_gradient && !has_coordinates_) return notes;  // the modes are the edges' tangents
  const char* reason = facts_.given_levels > 0 ? "the imported transfers take its place"
                       : facts_.has_gradient   ? "the gradient takes its place"
                       : !uses_modes(method)   ? "the method that ran cannot take one"
                                               : nullptr;
  if (has_modes_ && reason != nullptr)
    notes.push_back(text("The near-nullspace was not used: ", reason, "."));
  const int kept = built.levels.size() > 1 ? built.levels.back().block_size : facts_.modes;
  if (reason == nullptr && std::holds_alternative<Multigrid>(method.kind) && kept < facts_.modes) {
    notes.push_back(
        text("Only the first ", kept, " of the ", facts_.modes,
             " near-nullspace vectors were used: the aggregates are too small for more."));
  }
  if (!has_coordinates_ || facts_.has_gradient) return notes;
  if (has_modes_) {
    notes.emplace_back("The coordinates were not used: the near-nullspace overrides them.");
  } else if (reason != nullptr) {
    notes.push_back(text("The coordinates were not used for a near-nullspace: ", reason, "."));
  } else if (facts_.modes == 0 && facts_.elements != Elements::quadratic) {
    notes.push_back(
        text("The coordinates were not used: they give no rigid-body modes to nodes with a "
             "block size of ",
             facts_.block_size, "."));
  }
  return notes;
}

void PreparedSystem::refuse_empty_rows(const double* b) const {
  if (facts_.matrix.zero_diagonals == 0) return;
  const Matrix& A = problem_.A;
  // A row that only a fixed unknown's column fills is empty in the problem, but not for the caller.
  if (const Size row = first_empty_row(exec_, reference_diagonal(exec_, sorted_), b); row >= 0) {
    throw InputError({ErrorObject::matrix, A.partition.first() * A.height + row},
                     "the system has no solution: {row} of the matrix is empty, but the right-hand "
                     "side is not zero there");
  }
  A.comm().checkpoint();
}

}  // namespace plinthos::PLINTHOS_BACKEND
