#include "amgx/plan.hpp"

#include <cstdlib>
#include <map>

#include "amgx/methods.hpp"
#include "exec/error.hpp"

namespace plinthos::amgx {
namespace {

KrylovMethod krylov_method(const std::string& name) {
  static const std::map<std::string, KrylovMethod> methods = {{"CG", KrylovMethod::cg},
                                                              {"PCG", KrylovMethod::cg},
                                                              {"PCGF", KrylovMethod::cg},
                                                              {"GMRES", KrylovMethod::gmres},
                                                              {"FGMRES", KrylovMethod::gmres},
                                                              {"BICGSTAB", KrylovMethod::bicgstab},
                                                              {"PBICGSTAB", KrylovMethod::bicgstab},
                                                              {"IDR", KrylovMethod::bicgstab},
                                                              {"IDRMSYNC", KrylovMethod::bicgstab}};
  const auto found = methods.find(name);
  return found != methods.end() ? found->second : KrylovMethod::stationary;
}

bool is_stationary(const Config& config) {
  return krylov_method(Scope(config).word("solver")) == KrylovMethod::stationary;
}

std::string preconditioner_name(const Config& config) {
  std::string solver = Scope(config).word("solver");
  if (is_stationary(config)) return solver;
  if (solver == "CG" || solver == "BICGSTAB") return "NOSOLVER";
  return solver_scope(config).word("preconditioner");
}

KrylovOptions stopping(const Scope& solver, int block_size) {
  static const std::map<std::string, NormType> norms = {{"L1", NormType::l1},
                                                        {"L1_SCALED", NormType::scaled_l1},
                                                        {"L2", NormType::l2},
                                                        {"LMAX", NormType::max}};
  KrylovOptions options;
  options.max_iterations = solver.integer("max_iters");
  options.keeps_last_iterate = true;
  options.norm = {norms.at(solver.word("norm")), solver.flag("use_scalar_norm") ? 1 : block_size};
  options.scale = ResidualScale::initial_residual;
  options.detects_stalls = solver.flag("monitor_residual");
  options.tolerance = options.detects_stalls ? solver.real("tolerance") : 0;
  if (!options.detects_stalls) return options;

  const std::string& rule = solver.word("convergence");
  const bool is_combined = rule == "COMBINED_REL_INI_ABS";
  if (is_combined && solver.real("alt_rel_tolerance") > 0) {
    options.absolute_tolerance = std::exchange(options.tolerance, solver.real("alt_rel_tolerance"));
  } else if (is_combined || rule == "ABSOLUTE") {
    options.scale = ResidualScale::none;
  } else if (rule == "RELATIVE_MAX" || rule == "RELATIVE_MAX_CORE") {
    options.scale = ResidualScale::largest_residual;
  }
  return options;
}

void map_methods(const Config& config, int block_size, Plan& plan) {
  const std::string name = Scope(config).word("solver");
  const Scope solver = solver_scope(config);
  const Scope inner = preconditioner_scope(config);
  KrylovOptions& krylov = plan.options.krylov;
  krylov.method = krylov_method(name);
  if (krylov.method == KrylovMethod::gmres) krylov.restart = solver.integer("gmres_n_restart");
  if (name.rfind("IDR", 0) == 0) plan.substitutions.push_back("BiCGStab for " + name);
  // In the solver's own scope, max_iters is the solver's.
  const int repeats = inner.name() == solver.name() ? 1 : inner.integer("max_iters");
  plan.options.preconditioner = map_preconditioner({preconditioner_name(config), inner, repeats},
                                                   block_size, plan.substitutions);
}

}  // namespace

std::string Plan::notice() const {
  std::string line;
  for (const std::string& substitution : substitutions)
    line += (line.empty() ? "Plinthos runs " : ", and ") + substitution;
  return line.empty() ? line : line + ".\n";
}

Plan make_plan(const Config& config, int block_size) {
  const Scope solver = solver_scope(config);
  Plan plan;
  plan.is_monitored = solver.flag("monitor_residual");
  plan.options.krylov = stopping(solver, block_size);
  // A fixed number of cycles is somebody's preconditioner, and must stay a linear operator.
  if (is_stationary(config) && (!plan.is_monitored || solver.integer("max_iters") == 1)) {
    plan.role = Role::fixed_operator;
    plan.options.krylov.method = KrylovMethod::stationary;
  }
  if (own_setting(config, "plinthos_method", "PLINTHOS_AMGX_METHOD") != "DEFAULT")
    map_methods(config, block_size, plan);
  return plan;
}

Scope preconditioner_scope(const Config& config) {
  const Scope solver = solver_scope(config);
  return is_stationary(config) ? solver : solver.inner("preconditioner");
}

bool is_classical(const Config& config) {
  return preconditioner_name(config) == "AMG" &&
         preconditioner_scope(config).word("algorithm") == "CLASSICAL";
}

std::string own_setting(const Config& config, const std::string& key, const char* variable) {
  if (const char* word = std::getenv(variable); word != nullptr && *word != '\0') {
    try {
      return std::get<std::string>(parse_value(key, word));
    } catch (const InputError& error) {
      throw InputError(text("the environment variable ", variable, ": ", error.what()));
    }
  }
  const Scope solver = solver_scope(config);
  return (solver.has(key) ? solver : Scope(config)).word(key);
}

}  // namespace plinthos::amgx
