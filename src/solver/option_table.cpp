#include "solver/option_table.hpp"

#include <limits>
#include <sstream>

#include "method/method.hpp"

#define MEMBER(name)                 \
  [](Settings & settings) -> auto& { \
    return settings.name;            \
  }
#define AMG(name) MEMBER(preconditioner.multigrid.name)

namespace plinthos {
namespace {

constexpr int any_integer = std::numeric_limits<int>::max();
constexpr double any_number = std::numeric_limits<double>::max();

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

/// The names that Belos's managers take. Convergence is always judged on the true residual, so
/// the preconditioned one stands for that.
Choices<ResidualScale> belos_scales() {
  return {{"auto", ResidualScale::automatic},
          {"Norm of RHS", ResidualScale::rhs},
          {"Norm of Right-Hand Side", ResidualScale::rhs},
          {"Norm of Initial Residual", ResidualScale::initial_residual},
          {"Norm of Preconditioned Initial Residual", ResidualScale::initial_residual},
          {"None", ResidualScale::none}};
}

Choices<StorageFormat> storage_formats() {
  return {{"auto", StorageFormat::automatic},
          {"CSR", StorageFormat::csr},
          {"sliced ELL", StorageFormat::sliced_ell},
          {"hybrid", StorageFormat::hybrid}};
}

std::vector<OptionRow> solver_rows() {
  return {
      choice_row<Backend>(
          "Backend",
          {{"auto", Backend::automatic}, {"cuda", Backend::cuda}, {"host", Backend::host}},
          "Where the work runs. auto takes the GPU if one is visible.", MEMBER(backend)),
      choice_row<KrylovMethod>("Krylov Method",
                               {{"auto", KrylovMethod::automatic},
                                {"CG", KrylovMethod::cg},
                                {"GMRES", KrylovMethod::gmres},
                                {"BiCGStab", KrylovMethod::bicgstab}},
                               "The outer iteration. auto chooses from the matrix.",
                               MEMBER(krylov.method)),
      number_row<double>(
          "Convergence Tolerance", 0, any_number,
          "The solve has converged when the recomputed norm of b - Ax, over the residual scaling, "
          "is at most this.",
          MEMBER(krylov.tolerance)),
      number_row<int>("Maximum Iterations", 0, any_integer,
                      "The most iterations for each right-hand side.",
                      MEMBER(krylov.max_iterations)),
      number_row<int>("Num Blocks", 1, any_integer, "The length of a GMRES cycle.",
                      MEMBER(krylov.restart)),
      number_row<int>("Maximum Restarts", 0, any_integer,
                      "Where GMRES is asked for by name and Num Blocks is set, the most cycles "
                      "after the first.",
                      MEMBER(max_restarts)),
      choice_row<ResidualScale>(
          "Implicit Residual Scaling", belos_scales(),
          "What the tolerance is relative to. auto is both b and the initial residual, as given "
          "and "
          "as prepared. Both kinds of initial residual mean the unpreconditioned one.",
          MEMBER(krylov.scale)),
      choice_row<ResidualScale>("Residual Scaling", belos_scales(), "The same, and overrides it.",
                                MEMBER(krylov.scale)),
      choice_row<ResidualScale>("Explicit Residual Scaling", belos_scales(),
                                "The same, and overrides both.", MEMBER(krylov.scale)),
      choice_row<NormType>(
          "Residual Norm",
          {{"TwoNorm", NormType::l2}, {"OneNorm", NormType::l1}, {"InfNorm", NormType::max}},
          "The norm of the residual, and of what it is relative to.", MEMBER(krylov.norm.type)),
      flag_row(
          "Assume Unchanged Matrix",
          "A promise that a matrix which was solved before still has the same entries. It skips "
          "the check for changes.",
          MEMBER(matrix_is_unchanged)),
      number_row<int>(
          "Verbosity", 0, any_integer,
          "A sum of Belos's message types: 1 failures and changes of method, 2 or 32 residuals as "
          "they come, 8 hierarchy and outcome, 16 times.",
          MEMBER(verbosity)),
      number_row<int>("Output Frequency", -1, any_integer,
                      "Residuals are printed every this many iterations; below 1, at every one.",
                      MEMBER(output_frequency)),
      choice_row<StorageFormat>("Storage/owned format", storage_formats(),
                                "The layout of the columns that this rank owns. hybrid suits rows "
                                "of very unequal length.",
                                MEMBER(storage.owned)),
      choice_row<StorageFormat>("Storage/ghost format", storage_formats(),
                                "The layout of the other columns.", MEMBER(storage.ghost)),
  };
}

std::vector<OptionRow> hierarchy_rows() {
  return {
      number_row<int>(
          "Preconditioner/number of equations", 1, largest_block_size,
          "Unknowns for each node. A matrix of scalars is regrouped into blocks of this size.",
          MEMBER(preconditioner.block_size)),
      choice_row<PreconditionerType>("Preconditioner/type",
                                     {{"auto", PreconditionerType::automatic},
                                      {"AMG", PreconditionerType::multigrid},
                                      {"field split", PreconditionerType::field_split},
                                      {"CPR", PreconditionerType::cpr},
                                      {"SIMPLE", PreconditionerType::simple},
                                      {"Schwarz", PreconditionerType::schwarz},
                                      {"direct", PreconditionerType::direct},
                                      {"auxiliary space", PreconditionerType::auxiliary_space},
                                      {"none", PreconditionerType::none}},
                                     "auto chooses from the matrix, and leaves out the options "
                                     "below where they do not suit it. "
                                     "Any other type applies them all.",
                                     MEMBER(preconditioner.type)),
      flag_row(
          "Preconditioner/fall back",
          "Lets the automatic choice take over where a method that is set here fails. With false, "
          "that method runs as it is set, whatever the matrix.",
          MEMBER(preconditioner.falls_back)),
      number_row<double>("Preconditioner/direct: max seconds", 0, 1e9,
                         "The automatic choice takes no direct solve that is predicted to need "
                         "longer, on one core.",
                         MEMBER(preconditioner.direct_seconds)),
      choice_row<Reuse>(
          "Preconditioner/reuse: type",
          {{"auto", Reuse::automatic},
           {"none", Reuse::none},
           {"tP", Reuse::aggregates},
           {"RP", Reuse::transfers},
           {"full", Reuse::full}},
          "What is kept when only the matrix's values have changed: nothing, the aggregates (tP), "
          "the transfers and all patterns (RP), or everything. "
          "auto is RP until the iterations drift up, and none in an AmgPreconditioner.",
          MEMBER(preconditioner.reuse)),
      number_row<int>("Preconditioner/max levels", 1, 100,
                      "The most levels, the finest included. A last level that is too large to "
                      "invert is solved "
                      "by a cycle of its own. With 1, the smoother alone is the preconditioner.",
                      AMG(max_levels)),
      number_row<int>("Preconditioner/coarse: size", 1, 10'000'000,
                      "Coarsening stops at this many unknowns. Over 2000, a sparse direct solve "
                      "takes the place of the dense inverse.",
                      AMG(coarse_size)),
      number_row<int>("Preconditioner/coarse: max size", 1, any_integer,
                      "A bound on that size, as in MueLu: a larger one changes nothing. Below an "
                      "imported hierarchy it is the size itself.",
                      AMG(max_coarse_size)),
      flag_row("Preconditioner/coarse: invert",
               "Whether a level of that size is solved exactly, or only smoothed.",
               AMG(inverts_coarsest)),
      flag_row("Preconditioner/coarse: direct",
               "Whether the last level gets a sparse direct solve on the host, whatever its size.",
               AMG(factors_coarsest)),
      choice_row<Aggregation>("Preconditioner/aggregation: type",
                              {{"auto", Aggregation::automatic},
                               {"uncoupled", Aggregation::independent_set},
                               {"size 2", Aggregation::size_2},
                               {"size 4", Aggregation::size_4},
                               {"size 8", Aggregation::size_8}},
                              "uncoupled grows aggregates around a distance-2 independent set, "
                              "across ranks too. The others match pairs.",
                              AMG(coarsening.aggregation)),
      choice_row<std::optional<CycleType>>("Preconditioner/cycle type",
                                           {{"auto", std::nullopt},
                                            {"V", CycleType::v},
                                            {"W", CycleType::w},
                                            {"F", CycleType::f},
                                            {"K", CycleType::k}},
                                           "The multigrid cycle.", AMG(cycle)),
      choice_row<Precision>(
          "Preconditioner/precision",
          {{"auto", Precision::automatic},
           {"fp16", Precision::fp16},
           {"fp32", Precision::fp32},
           {"fp64", Precision::fp64}},
          "How the cycle stores its matrices. x and the residuals are always in double.",
          AMG(precision)),
      choice_row<Prolongation>(
          "Preconditioner/multigrid algorithm",
          {{"auto", Prolongation::automatic},
           {"sa", Prolongation::smoothed},
           {"unsmoothed", Prolongation::plain},
           {"upwind", Prolongation::upwind}},
          "The prolongator: smoothed aggregation, plain aggregation, or one for convection.",
          AMG(coarsening.prolongation)),
      number_row<double>(
          "Preconditioner/aggregation: strength threshold", 0, any_number,
          "A coupling is strong if it is at least this share of the largest in either of its rows.",
          AMG(coarsening.strength_threshold)),
      number_row<double>(
          "Preconditioner/sa: damping factor", 0, 2,
          "The weight of the prolongator's Jacobi step, on a scale where auto is 4/3.",
          AMG(coarsening.damping)),
      choice_row<bool>(
          "Preconditioner/verbosity",
          {{"none", false}, {"low", true}, {"medium", true}, {"high", true}, {"extreme", true}},
          "Anything but none prints the hierarchy after each setup.", MEMBER(prints_hierarchy)),
  };
}

std::vector<OptionRow> smoother_rows() {
  return {
      choice_row<SmootherType>(
          "Preconditioner/smoother: type",
          {{"auto", SmootherType::automatic},
           {"CHEBYSHEV", SmootherType::chebyshev},
           {"RELAXATION", SmootherType::jacobi},
           {"DILU", SmootherType::dilu}},
          "The smoother. RELAXATION is Jacobi unless relaxation: type says otherwise.",
          AMG(smoother.type)),
      choice_row<std::optional<SmoothingSides>>(
          "Preconditioner/smoother: pre or post",
          {{"auto", std::nullopt},
           {"pre", SmoothingSides::pre},
           {"post", SmoothingSides::post},
           {"both", SmoothingSides::both}},
          "Whether to smooth before the coarse correction, after it, or both, as CG needs.",
          AMG(smoother.sides)),
      number_row<int>("Preconditioner/smoother: params/chebyshev: degree", 1, most_sweeps,
                      "The degree of the Chebyshev polynomial.", AMG(smoother.sweeps)),
      choice_row<SmootherType>(
          "Preconditioner/smoother: params/relaxation: type",
          {{"auto", SmootherType::automatic},
           {"Jacobi", SmootherType::jacobi},
           {"Gauss-Seidel", SmootherType::gauss_seidel},
           {"Symmetric Gauss-Seidel", SmootherType::symmetric_gauss_seidel}},
          "Makes this relaxation the smoother. All work on whole blocks; Jacobi is scaled so that "
          "it converges, and Gauss-Seidel is multicolour.",
          AMG(smoother.type)),
      number_row<int>(
          "Preconditioner/smoother: params/relaxation: sweeps", 1, most_sweeps,
          "Sweeps of a relaxation. It is the same setting as the degree, and overrides it.",
          AMG(smoother.sweeps)),
      number_row<int>(
          "Preconditioner/smoother: pre sweeps", 0, most_sweeps,
          "Sweeps, or the degree, before the coarse correction. It overrides the settings above.",
          AMG(smoother.sweeps_before)),
      number_row<int>("Preconditioner/smoother: post sweeps", 0, most_sweeps, "The same, after it.",
                      AMG(smoother.sweeps_after)),
      number_row<double>("Preconditioner/smoother: params/relaxation: damping factor", 0, 2,
                         "The weight of a relaxation sweep. Jacobi takes half a row's l1 sum as "
                         "the diagonal of a definite matrix, and at most 0.95 there.",
                         AMG(smoother.damping)),
  };
}

constexpr const char* reference_head = R"(# Parameters

<!-- Written from src/solver/option_table.cpp by the build target `parameter_docs`. -->

The solver managers, `AmgPreconditioner`, `BlockCrsOperator` and `plinthos-solve --xml` read the
same list. The keys of its sublist `Preconditioner` may also stand at the top, as in a list for MueLu,
and `xml parameter file` names a file whose keys override them. `xml-params/` holds a file for each usual kind of problem.

An unknown key or a bad value is refused before any work, with its path and the nearest valid name.
Choices may be in any letter case. A number may have any numeric type, or be a string. `auto`
leaves the choice to Plinthos, and so does -1 for the numbers that say so. An option of MueLu that is
not applied is [named in a warning](muelu.md#what-is-not-applied).

The sublist `Preconditioner/method` [gives a whole preconditioner](composing.md). The sublist
`User Status Tests` and `User Status Tests Combo Type` [are Belos's](trilinos.md#status-tests).
)";

constexpr const char* reference_tail = R"(
## Objects and labels

All but the label are set from C++.

| Path | Type | Meaning |
|---|---|---|
| `Output Stream` | `RCP<std::ostream>` | Where rank 0 prints. The default is `std::cout`. |
| `Timer Label` | string | What the names of the timers start with. The default is `Plinthos`. |
| `Preconditioner/user data/Coordinates` | `RCP<Tpetra::MultiVector>` | A row for each node and 1 to 3 columns. They give elasticity its rigid-body modes. |
| `Preconditioner/user data/Nullspace` | `RCP<Tpetra::MultiVector>` or `Vector` | A row for each unknown and a column for each near-nullspace mode. It overrides the coordinates. |
| `Preconditioner/user data/D0` | `RCP<Tpetra::CrsMatrix>` | The discrete gradient, edges × vertices, of [edge or face elements](maxwell.md). The coordinates are then the vertices'. |
| `Preconditioner/user data/D1` | `RCP<Tpetra::CrsMatrix>` | The discrete curl, faces × edges, of face elements. |
| `Preconditioner/user data/Fields` | `RCP<Tpetra::MultiVector>` | One column with [the field](fields.md) of each unknown, from 0. Any constraints are the last field. |
| `Preconditioner/user data/Schur Approximation` | `RCP<Tpetra::CrsMatrix>` | About minus the Schur complement, with a row for each unknown of the last field. |
| `Preconditioner/user data/Prolongators`, `Restrictors` | `Array<RCP<const Tpetra::CrsMatrix>>` | The transfers of [an imported hierarchy](muelu.md#importing-a-hierarchy), from the finest level down. A missing restrictor is the transpose. They override both. |

## Belos keys without effect

These are accepted, so that a list written for Belos's stock CG or GMRES works unchanged. So is
the sublist `Orthogonalization Parameters`.

)";

}  // namespace

const std::vector<OptionRow>& option_table() {
  static const std::vector<OptionRow> table = [] {
    std::vector<OptionRow> rows;
    for (const auto& part : {solver_rows(), hierarchy_rows(), smoother_rows()}) {
      rows.insert(rows.end(), part.begin(), part.end());
    }
    return rows;
  }();
  return table;
}

const std::vector<std::pair<std::string, OptionValue>>& ignored_keys() {
  using namespace std::string_literals;
  static const std::vector<std::pair<std::string, OptionValue>> keys = {
      {"Adaptive Block Size", true},
      {"Assert Positive Definiteness", true},
      {"Block Size", 1},
      {"CholeskyQR2", false},
      {"Compute Ritz Values", false},
      {"Compute Ritz Values on Fly", false},
      {"Deflation Quorum", 1},
      {"Estimate Condition Number", false},
      {"Explicit Residual Test", false},
      {"Flexible Gmres", false},
      {"Fold Convergence Detection Into Allreduce", false},
      {"Implicit Tolerance Scale Factor", 10.0},
      {"Keep Hessenberg", false},
      {"Num Recycled Blocks", 5},
      {"Orthogonalization", "ICGS"s},
      {"Orthogonalization Constant", -1.0},
      {"Output Style", 0},
      {"Show Maximum Residual Norm Only", false},
      {"Solver Name", "Plinthos"s},
      {"Step Size", 1},
      {"Use Single Reduction", false},
      {"User Defined Residual Scaling", 1.0}};
  return keys;
}

std::string parameter_reference() {
  std::ostringstream page;
  page << reference_head;
  std::string current;
  for (const OptionRow& row : option_table()) {
    const std::size_t name = row.path.rfind('/') + 1;
    const std::string heading =
        name == 0 ? "Top level" : "Sublist `" + row.path.substr(0, name - 1) + '`';
    if (heading != std::exchange(current, heading)) {
      page << "\n## " << heading << "\n\n| Name | Default | Takes | Meaning |\n|---|---|---|---|\n";
    }
    page << "| `" << row.path.substr(name) << "` | " << to_string(row.default_value) << " | "
         << row.range << " | " << row.help << " |\n";
  }
  page << reference_tail;
  for (const auto& [key, value] : ignored_keys()) page << "- `" << key << "`\n";
  return page.str();
}

}  // namespace plinthos
