// What a configuration asks of the engine.
#pragma once

#include <string>
#include <vector>

#include "amgx/config.hpp"
#include "solver/engine.hpp"

namespace plinthos::amgx {

struct Plan {
  Options options;
  Role role = Role::inside_solver;
  /// If not, the solve is a fixed number of iterations.
  bool is_monitored = false;
  /// Each method that Plinthos lacks, and what runs in its place.
  std::vector<std::string> substitutions;

  /// The line that tells of the substitutions, or "" without any.
  std::string notice() const;
};

/// The plan for a matrix with this block size.
Plan make_plan(const Config& config, int block_size);

/// The scope of the outermost solver.
inline Scope solver_scope(const Config& config) {
  return Scope(config).inner("solver");
}

/// The scope of the multigrid method, or else of whatever preconditions the solver.
Scope preconditioner_scope(const Config& config);

/// Whether the solver or its preconditioner is classical AMG.
bool is_classical(const Config& config);

/// One of Plinthos's own keys: from the environment variable, the solver's scope or the top level.
std::string own_setting(const Config& config, const std::string& key, const char* variable);

}  // namespace plinthos::amgx
