// One solve of a Belos::LinearProblem on the engine.
#pragma once

#include <BelosLinearProblem.hpp>
#include <BelosTpetraAdapter.hpp>

#include <algorithm>
#include <vector>

#include "trilinos/binding.hpp"
#include "trilinos/solve_record.hpp"

namespace plinthos {

template <class Map>
using LinearProblem = Belos::LinearProblem<double, MultiVector<Map>, Operator<Map>>;

/// The operators, applied in turn, as the engine calls them. The routes must outlive the result.
template <class Map>
HostOperator host_operator(const std::vector<RCP<const Operator<Map>>>& operators,
                           const Route<Map>& from, const Route<Map>& to) {
  std::vector<MultiVector<Map>> stages{MultiVector<Map>(from.callers(), 1)};
  for (const auto& next : operators) {
    stages.emplace_back(&next == &operators.back() ? to.callers() : next->getRangeMap(), 1);
  }
  MultiVector<Map> input = from.inward(stages.front());
  const Index size = local_size(*from.engines());
  return [=, &from, &to](const double* x, double* y) mutable {
    std::copy_n(x, size, input.getDataNonConst(0).get());
    from.outward(input, stages.front());
    for (std::size_t k = 0; k < operators.size(); ++k)
      operators[k]->apply(stages[k], stages[k + 1]);
    std::copy_n(to.inward(stages.back()).getData(0).get(), size, y);
  };
}

/// Left and right preconditioning with L and R searches the same space as M = R·L on the right.
template <class Map>
std::vector<RCP<const Operator<Map>>> own_preconditioners(const LinearProblem<Map>& problem) {
  std::vector<RCP<const Operator<Map>>> operators;
  if (problem.isLeftPrec()) operators.push_back(problem.getLeftPrec());
  if (problem.isRightPrec()) operators.push_back(problem.getRightPrec());
  return operators;
}

/// Solves for each right-hand side in turn. X is as it was if any of them throws.
template <class Map>
std::vector<SolveReport> solve_columns(Binding<Map>& binding, const LinearProblem<Map>& problem,
                                       const KrylovOptions& options, const SolveLog& log) {
  const VectorLayout<Map>& layout = binding.layout();
  SolveRequest request;
  request.size = local_size(*layout.rows());
  request.progress = log.progress();
  if (dynamic_cast<const RowMatrix<Map>*>(problem.getOperator().get()) == nullptr) {
    request.matrix = host_operator<Map>({problem.getOperator()}, layout.domain, layout.range);
  }
  if (const auto operators = own_preconditioners<Map>(problem); !operators.empty()) {
    request.preconditioner = host_operator<Map>(operators, layout.range, layout.domain);
  }

  std::vector<SolveReport> reports;
  const auto solve_column = [&](const double* b, double* x) {
    // Knowing of a zero guess saves its transfer, so on the GPU it is not worth finding out.
    const bool has_guess = binding.side() == Side::device || !is_all_zero(x, request.size);
    request.b = b;
    request.x = x;
    request.guess_is_zero = !binding.comm().any(has_guess);
    reports.push_back(binding.solve(request, options));
    log.outcome(reports.back());
  };
  MultiVector<Map>& X = *problem.getLHS();
  const bool is_wide = X.getNumVectors() > 1;
  MultiVector<Map> solutions(X, is_wide ? Teuchos::Copy : Teuchos::View);
  for_each_column(binding.engine(), *problem.getRHS(), layout.range, solutions, layout.domain,
                  solve_column);
  if (is_wide) X.assign(solutions);
  return reports;
}

}  // namespace plinthos
