#include "policy/plan.hpp"

#include <algorithm>
#include <tuple>

#include "exec/error.hpp"
#include "method/properties.hpp"
#include "policy/auxiliary_method.hpp"
#include "policy/coupled.hpp"
#include "policy/customise.hpp"
#include "policy/presets.hpp"
#include "policy/tuning.hpp"

namespace plinthos {
namespace {

/// A restart length of GMRES, and the progress that is expected under it.
struct Pace {
  int restart;
  StagnationTest stagnation;
};

/// A method that suits its matrix gains a digit within this many iterations.
constexpr StagnationTest digit_within(int iterations) {
  return {iterations, /*least_gain=*/10};
}

/// CG can stand still for long before it finds a few small eigenvalues.
constexpr Pace definite_pace{/*restart=*/30, digit_within(80)};
/// A few negative eigenvalues, as at a low frequency, cost GMRES an iteration or two each, which it
/// must not forget.
constexpr Pace indefinite_pace{/*restart=*/100, digit_within(30)};
/// A K-cycle leaves so little to GMRES that a longer basis would only cost memory traffic.
constexpr Pace nonsymmetric_pace{/*restart=*/8, digit_within(16)};
constexpr Pace patient_pace{/*restart=*/30, {/*window=*/30, /*least_gain=*/5}};
constexpr Pace saddle_point_pace{/*restart=*/50, digit_within(50)};
/// Factors leave to GMRES only their rounding errors, and the pivots that were raised.
constexpr Pace direct_pace{/*restart=*/10, digit_within(10)};
constexpr StagnationTest simple_stagnation = digit_within(80);
constexpr StagnationTest schwarz_stagnation = digit_within(60);
/// A relaxation is only worth it while it gains as fast as multigrid would.
constexpr Pace dominant_pace{/*restart=*/8, digit_within(8)};

/// Up to this mean dominance, a relaxation beats the upwind method even on a mesh. A graph without
/// geometry, such as PageRank's, has few slow modes, and no coarse space that would be sparse.
constexpr double strong_dominance = 0.92;
/// Up to this one it is still worth a try, once multigrid has failed.
constexpr double weak_dominance = 1.001;

/// Where nothing better follows, any gain that is more than rounding is a reason to go on.
constexpr double any_gain = 1.05;
constexpr int last_gmres_window = 60;
constexpr int last_cg_window = 250;

/// How long a method that the user set may stand still, with and without others to fall back on.
constexpr int chosen_window_before_fallback = 30;
constexpr int chosen_window = 100;

/// Hard problems lose much at each restart, so their cycles are long: 4 GB of vectors, within these
/// two lengths, unless less memory is free.
constexpr GlobalIndex affordable_basis_entries = 250'000'000;
constexpr GlobalIndex shortest_long_restart = 50;
constexpr GlobalIndex longest_restart = 400;
/// A step keeps two vectors, and the basis may take two thirds of the free memory.
constexpr GlobalIndex free_vectors_per_step = 3;
constexpr GlobalIndex shortest_restart = 2;

/// Enough digits and iterations to tell a method that works from one that stalls.
constexpr double trial_tolerance = 1e-6;
constexpr int trial_iterations = 400;

bool seems_definite(const SystemFacts& facts) {
  return facts.matrix.seems_definite();
}

bool may_have_constraints(const SystemFacts& facts) {
  return facts.matrix.zero_diagonals > 0 || facts.matrix.has_skew_couplings ||
         (facts.matrix.has_mixed_signs() && facts.block_size == 1);
}

/// Whether one level is likely to be faster than any hierarchy.
bool is_dominant(const SystemFacts& facts) {
  if (facts.block_size > 1 || facts.given_levels > 0 || may_have_constraints(facts)) return false;
  // Multigrid is so good for a definite matrix that only a bound on every row can beat it.
  return seems_definite(facts) ? facts.matrix.undominated_rows == 0
                               : facts.matrix.mean_dominance <= strong_dominance;
}

Attempt under_gmres(Method method, Pace pace) {
  return {std::move(method), KrylovMethod::gmres, pace.restart, pace.stagnation};
}

/// With CG where both the matrix and the method allow it.
Attempt under_best_krylov(const SystemFacts& facts, Method method) {
  Attempt attempt = under_gmres(std::move(method), definite_pace);
  if (seems_definite(facts) && facts.matrix.suits_cg() && is_symmetric(attempt.method))
    attempt.krylov = KrylovMethod::cg;
  return attempt;
}

Attempt only_if(Condition when, Attempt attempt) {
  attempt.when = when;
  return attempt;
}

Attempt widened(Attempt attempt) {
  attempt.method = in_double_precision(std::move(attempt.method));
  return attempt;
}

/// What the attempts of one plan are made from.
struct Request {
  const SystemFacts& facts;
  const MultigridOptions& options;
  Role role;

  Method customised(Multigrid preset, bool takes_given_levels) const {
    return {
        customise(std::move(preset), options, takes_given_levels ? facts.given_levels : 0, role)};
  }

  int long_restart() const {
    return static_cast<int>(std::clamp(affordable_basis_entries / (facts.matrix.unknowns + 1),
                                       shortest_long_restart, longest_restart));
  }
};

Attempt definite(const Request& request) {
  Method method = request.customised(definite_multigrid(request.facts), true);
  if (request.facts.elements == Elements::tied) method = in_tied_basis(std::move(method));
  return under_best_krylov(request.facts, std::move(method));
}

Attempt nonsymmetric(const Request& request, Pace pace) {
  return under_gmres(request.customised(nonsymmetric_multigrid(), true), pace);
}

Attempt monolithic(const Request& request) {
  return only_if(
      Condition::constraints,
      under_gmres(request.customised(saddle_point_multigrid(), false), saddle_point_pace));
}

Attempt simple(const Request& request) {
  const Method inner = in_double_precision(request.customised(nonsymmetric_multigrid(), false));
  FieldSplit method;
  method.factorization = Factorization::simple;
  method.free_field = inner;
  method.constraints = inner;
  method.weighs_residual = false;
  return only_if(Condition::constraints,
                 under_gmres({method}, {request.long_restart(), simple_stagnation}));
}

Attempt schwarz(const Request& request) {
  return under_gmres({Patches{}}, {request.long_restart(), schwarz_stagnation});
}

Attempt direct() {
  return under_gmres({SparseDirect{}}, direct_pace);
}

Attempt one_level(const Request& request) {
  Attempt attempt = under_best_krylov(request.facts, {dominant_relaxation(request.facts)});
  attempt.restart = dominant_pace.restart;
  attempt.stagnation = dominant_pace.stagnation;
  return attempt;
}

Attempt auxiliary_space(const Request& request) {
  return under_best_krylov(request.facts, {auxiliary_space_method(request.options, request.role)});
}

/// Those that need nothing but the matrix.
std::vector<Attempt> algebraic_attempts(const Request& request) {
  const Attempt patient = widened(nonsymmetric(request, patient_pace));
  if (seems_definite(request.facts)) {
    const Attempt first = definite(request);
    Attempt indefinite = only_if(Condition::breakdown, under_gmres(first.method, indefinite_pace));
    indefinite.keeps_preconditioner = true;
    const bool is_symmetric = request.facts.matrix.is_symmetric;
    return {first, indefinite, only_if(Condition::narrow_failure, widened(first)),
            only_if(is_symmetric ? Condition::breakdown : Condition::always, patient),
            schwarz(request)};
  }
  const Attempt quick = nonsymmetric(request, nonsymmetric_pace);
  if (may_have_constraints(request.facts)) {
    return {monolithic(request), simple(request), only_if(Condition::no_constraints, quick),
            patient, schwarz(request)};
  }
  std::vector<Attempt> attempts{quick, patient, monolithic(request), simple(request),
                                schwarz(request)};
  if (request.facts.matrix.mean_dominance <= weak_dominance && !is_dominant(request.facts))
    attempts.insert(attempts.begin() + 1, one_level(request));
  return attempts;
}

/// One for the kind of system that the facts show, if there is such.
std::optional<Attempt> specialised_attempt(const Request& request) {
  const auto& [facts, options, role] = request;
  if (facts.has_gradient) return auxiliary_space(request);
  if (facts.pressure) return cpr_attempt(facts, options, role);
  if (facts.is_stabilised_flow) return stabilised_flow_attempt(options, role);
  if (split_kind(facts, false) != SplitKind::none) return field_split_attempt(facts, options, role);
  return {};
}

std::vector<Attempt> automatic_attempts(const Request& request) {
  std::vector<Attempt> attempts = algebraic_attempts(request);
  if (const std::optional<Attempt> first = specialised_attempt(request))
    attempts.insert(attempts.begin(),
                    {*first, only_if(Condition::narrow_failure, widened(*first))});
  else if (is_dominant(request.facts) &&
           request.facts.matrix.unknowns > request.options.coarse_size)
    attempts.insert(attempts.begin(), one_level(request));
  attempts.push_back(only_if(Condition::affordable, direct()));
  return attempts;
}

/// The user's method, in each form that the matrix may call for.
std::vector<Attempt> chosen_attempts(const Request& request, const PreconditionerOptions& options) {
  const SystemFacts& facts = request.facts;
  if (options.method) {
    const bool is_fixed = request.role == Role::fixed_operator;
    return {under_best_krylov(
        facts, is_fixed ? as_fixed_operator(*options.method, true) : *options.method)};
  }
  switch (options.type) {
    case PreconditionerType::none:
      return {under_best_krylov(facts, {Identity{}})};
    case PreconditionerType::simple:
      return {simple(request)};
    case PreconditionerType::field_split:
      if (facts.split) return {field_split_attempt(facts, request.options, request.role)};
      throw InputError(
          "a field split needs a saddle point, but the matrix shows no constraints: give the "
          "fields, or leave the Preconditioner's type at auto");
    case PreconditionerType::cpr:
      if (facts.pressure) return {cpr_attempt(facts, request.options, request.role)};
      throw InputError(
          "CPR needs several unknowns in each cell: give the block size (number of equations)");
    case PreconditionerType::schwarz:
      return {schwarz(request)};
    case PreconditionerType::direct:
      return {direct()};
    case PreconditionerType::auxiliary_space:
      return {auxiliary_space(request)};
    case PreconditionerType::automatic:
      if (facts.has_gradient) return {auxiliary_space(request)};
      break;
    default:
      break;
  }
  if (seems_definite(facts)) return {definite(request)};
  const Attempt ordinary = nonsymmetric(request, patient_pace);
  if (!may_have_constraints(facts)) return {ordinary};
  if (sets_smoother_or_transfers(options.multigrid)) {
    // A smoother that divides by the diagonal cannot work where constraints leave it singular.
    const bool may_skip = options.falls_back && facts.matrix.zero_diagonals > 0;
    return {may_skip ? only_if(Condition::no_constraints, ordinary) : ordinary};
  }
  return {monolithic(request), only_if(Condition::no_constraints, ordinary)};
}

}  // namespace

Enquiry enquiry_for(const SystemFacts& facts, const PreconditionerOptions& options) {
  const bool is_free = !sets_method(options) || options.falls_back;
  const bool has_nodes = facts.block_size > 1;
  const bool is_symmetric = facts.matrix.is_symmetric;
  Enquiry enquiry;
  if (!options.method && options.type == PreconditionerType::field_split) {
    enquiry.seeks_split = true;
  } else if (!options.method && options.type == PreconditionerType::cpr) {
    enquiry.seeks_pressure = has_nodes;
    enquiry.insists = true;
  } else if (is_free && !seems_definite(facts) && facts.given_levels == 0 && !facts.has_gradient) {
    enquiry.seeks_pressure = has_nodes && !is_symmetric;
    enquiry.seeks_flow = enquiry.seeks_pressure && !may_have_constraints(facts);
    // Flow with a pressure in every node is served better by monolithic aggregation.
    enquiry.seeks_split =
        (may_have_constraints(facts) || facts.has_fields) && (!has_nodes || is_symmetric);
    enquiry.seeks_border = !has_nodes && !facts.has_fields && facts.matrix.zero_diagonals == 0 &&
                           facts.matrix.dense_rows > 0 &&
                           facts.matrix.dense_rows <= most_bordered && !is_dominant(facts);
  }
  return enquiry;
}

std::vector<Attempt> plan_attempts(const SystemFacts& facts, const PreconditionerOptions& options,
                                   Role role) {
  const Request request{facts, options.multigrid, role};
  if (!sets_method(options)) return automatic_attempts(request);
  std::vector<Attempt> attempts = chosen_attempts(request, options);
  for (Attempt& attempt : attempts) {
    attempt.stagnation = {options.falls_back ? chosen_window_before_fallback : chosen_window,
                          any_gain};
  }
  if (options.falls_back) {
    for (Attempt& attempt : automatic_attempts({facts, {}, role}))
      attempts.push_back(std::move(attempt));
  } else if (attempts.size() == 1) {
    attempts.push_back(only_if(Condition::narrow_failure, widened(attempts.front())));
  }
  return attempts;
}

bool needs_trial(const SystemFacts& facts, const PreconditionerOptions& options, Role role) {
  return role == Role::fixed_operator && (!sets_method(options) || !insists(options)) &&
         !(seems_definite(facts) && facts.matrix.suits_cg());
}

KrylovOptions trial_options() {
  KrylovOptions options;
  options.tolerance = trial_tolerance;
  options.max_iterations = trial_iterations;
  return options;
}

bool get_same_plan(const SystemFacts& a, const SystemFacts& b) {
  // A reservoir's zeros and signs change whenever a phase comes or goes.
  if (a.pressure || b.pressure) return a.pressure == b.pressure && a.block_size == b.block_size;
  const auto grounds = [](const SystemFacts& facts) {
    const MatrixFacts& matrix = facts.matrix;
    return std::tuple(matrix.is_symmetric, matrix.suits_cg(), seems_definite(facts),
                      matrix.has_skew_couplings, matrix.zero_diagonals, matrix.lone_diagonals,
                      matrix.positive_diagonals > 0, matrix.negative_diagonals > 0,
                      facts.block_size, facts.modes, facts.given_levels, facts.has_gradient,
                      facts.is_stabilised_flow, facts.elements, is_dominant(facts));
  };
  return grounds(a) == grounds(b) && get_same_split(a, b);
}

int restart_within(GlobalIndex free_vectors) {
  return static_cast<int>(
      std::clamp(free_vectors / free_vectors_per_step, shortest_restart, longest_restart));
}

Attempt with_krylov_options(Attempt attempt, const KrylovOptions& options, bool is_last) {
  if (options.method != KrylovMethod::automatic && options.method != attempt.krylov) {
    attempt.krylov = options.method;
    attempt.stagnation.window = std::max(attempt.stagnation.window, chosen_window_before_fallback);
  }
  attempt.restart =
      std::min(options.restart.value_or(attempt.restart), std::max(options.max_iterations, 1));
  if (is_last) {
    const bool is_gmres = attempt.krylov == KrylovMethod::gmres;
    attempt.stagnation = {is_gmres ? std::max(last_gmres_window, attempt.restart) : last_cg_window,
                          any_gain};
  }
  return attempt;
}

}  // namespace plinthos
