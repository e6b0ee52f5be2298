#include "solver/techniques.hpp"

#include "multigrid/simple.hpp"
#include "smoothers/sandwich.hpp"
#include "smoothers/schwarz.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class Identity : public Preconditioner {
 public:
  Identity(const Exec& exec, const Matrix& A) : exec_(exec), size_(A.scalar_rows()) {
    description_ = {"no preconditioner", Storage::fp64, {summarize(A)}};
  }
  void apply(const double* r, double* z) override { copy_items(exec_, z, r, size_); }

 private:
  const Exec& exec_;
  Size size_;
};

std::unique_ptr<Preconditioner> make_multigrid(const Exec& exec, Problem& problem,
                                               const Recipe& recipe) {
  const SaddlePoint* saddle =
      recipe.family == Family::saddle_point ? problem.saddle_point() : nullptr;
  Level finest = saddle != nullptr ? finest_level(exec, saddle->A, {}, saddle->fields)
                                   : finest_level(exec, problem.matrix(), problem.modes());
  Hierarchy hierarchy =
      saddle != nullptr || problem.transfers().empty()
          ? build_hierarchy(exec, std::move(finest), recipe)
          : build_on_transfers(exec, std::move(finest), problem.transfers(), recipe);
  return std::make_unique<Multigrid>(exec, std::move(hierarchy), recipe);
}

}  // namespace

std::unique_ptr<Preconditioner> build_preconditioner(const Exec& exec, Problem& problem,
                                                     const Rung& rung) {
  const Matrix& A = problem.matrix();
  switch (rung.technique) {
    case Technique::multigrid:
      return make_multigrid(exec, problem, rung.recipe);
    case Technique::simple:
      return std::make_unique<Simple>(exec, *problem.saddle_point(), rung.recipe);
    case Technique::schwarz:
      return std::make_unique<Schwarz>(exec, A);
    case Technique::multigrid_with_schwarz: {
      auto schwarz = std::make_unique<Schwarz>(exec, A);
      return std::make_unique<Sandwich>(exec, A, std::move(schwarz),
                                        make_multigrid(exec, problem, rung.recipe));
    }
    case Technique::none:
      break;
  }
  return std::make_unique<Identity>(exec, A);
}

}  // namespace plinthos::PLINTHOS_BACKEND
