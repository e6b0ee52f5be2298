// A program's solver: its setup, its solves, and what it tells of the last one.
#pragma once

#include "amgx/matrix.hpp"
#include "amgx/plan.hpp"

namespace plinthos::amgx {

/// Its calls are collective if its matrix is distributed.
class ConfiguredSolver : public Resident {
 public:
  static constexpr const char* kind = "solver";

  ConfiguredSolver(std::shared_ptr<Resources> resources, AMGX_Mode mode,
                   std::shared_ptr<const Config> config);

  void setup(std::shared_ptr<Matrix> matrix);
  void resetup(std::shared_ptr<Matrix> matrix);
  /// The answer is for the matrix as it is now, even if it has changed since the setup.
  void solve(AMGX_vector_handle b_handle, AMGX_vector_handle x_handle, bool guess_is_zero);
  Norms residual_norms(Matrix& matrix, AMGX_vector_handle b_handle,
                       AMGX_vector_handle x_handle) const;

  AMGX_SOLVE_STATUS status() const { return status_; }
  int iterations() const { return report_.iterations; }
  double residual(int iteration, int component) const;

 private:
  void build(std::shared_ptr<Matrix> matrix, Reuse reuse);
  /// With what the program has changed since the setup.
  void catch_up();
  void iterate(const Vector& b, Vector& x, bool guess_is_zero);
  void count_as_amgx(const Vector& b, const Vector& x);
  void dump(const Vector& b, const Vector* guess);
  /// Prints on the matrix's first rank.
  void say(const std::string& lines) const;

  std::shared_ptr<const Config> programs_config_;  ///< which the program may still change
  Config config_;  ///< as it was when the solver was made, but for the tolerances
  Plan plan_;
  std::string dump_path_;
  std::shared_ptr<Matrix> matrix_;    ///< null until a setup is asked for
  std::unique_ptr<Session> session_;  ///< null unless the last one succeeded
  bool has_introduced_itself_ = false;
  Size solves_ = 0;
  SolveReport report_;
  AMGX_SOLVE_STATUS status_ = AMGX_SOLVE_FAILED;
};

}  // namespace plinthos::amgx
