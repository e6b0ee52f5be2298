// One solve of a Belos::LinearProblem on the engine.
#pragma once

#include <BelosLinearProblem.hpp>
#include <BelosTpetraAdapter.hpp>

#include <algorithm>
#include <vector>

#include "trilinos/solve_record.hpp"
#include "trilinos/tpetra_session.hpp"

namespace plinthos {

template <class Map>
using LinearProblem = Belos::LinearProblem<double, MultiVector<Map>, TpetraOperator<Map>>;

inline Teuchos::ETransp mode_of(bool transposed) {
  return transposed ? Teuchos::TRANS : Teuchos::NO_TRANS;
}

/// The operators or their transposes, applied in turn, as the engine calls them. The routes must
/// outlive the result.
template <class Map>
HostOperator host_operator(const std::vector<RCP<const TpetraOperator<Map>>>& operators,
                           const Route<Map>& from, const Route<Map>& to, bool transposed) {
  std::vector<MultiVector<Map>> stages{MultiVector<Map>(from.callers(), 1)};
  for (const auto& next : operators) {
    const RCP<const Map> results = transposed ? next->getDomainMap() : next->getRangeMap();
    stages.emplace_back(&next == &operators.back() ? to.callers() : results, 1);
  }
  MultiVector<Map> input = from.inward(stages.front());
  const Index size = local_size(*from.engines());
  return [=, &from, &to](const double* x, double* y) mutable {
    std::copy_n(x, size, input.getDataNonConst(0).get());
    from.outward(input, stages.front());
    for (std::size_t k = 0; k < operators.size(); ++k)
      operators[k]->apply(stages[k], stages[k + 1], mode_of(transposed));
    std::copy_n(to.inward(stages.back()).getData(0).get(), size, y);
  };
}

/// Left and right preconditioning with L and R searches the same space as M = R·L on the right.
template <class Map>
std::vector<RCP<const TpetraOperator<Map>>> own_preconditioners(const LinearProblem<Map>& problem,
                                                                bool transposed) {
  std::vector<RCP<const TpetraOperator<Map>>> operators;
  if (problem.isLeftPrec()) operators.push_back(problem.getLeftPrec());
  if (problem.isRightPrec()) operators.push_back(problem.getRightPrec());
  if (transposed) std::reverse(operators.begin(), operators.end());
  return operators;
}

/// Solves for all right-hand sides. X is as it was if any of them throws.
template <class Map>
std::vector<SolveReport> solve_columns(TpetraSession<Map>& tpetra,
                                       const LinearProblem<Map>& problem,
                                       const KrylovOptions& options, const SolveLog& log,
                                       bool transposed) {
  const Route<Map>& rhs = tpetra.layout().rhs(transposed);
  const Route<Map>& solution = tpetra.layout().solution(transposed);
  SolveRequest request;
  request.size = local_size(*rhs.engines());
  request.progress = log.progress();
  if (dynamic_cast<const RowMatrix<Map>*>(problem.getOperator().get()) == nullptr) {
    request.matrix = host_operator<Map>({problem.getOperator()}, solution, rhs, transposed);
  }
  if (const auto operators = own_preconditioners<Map>(problem, transposed); !operators.empty()) {
    request.preconditioner = host_operator<Map>(operators, rhs, solution, transposed);
  }
  Session& session = tpetra.session(transposed && !request.matrix);

  std::vector<SolveReport> reports;
  const auto solve_all = [&](MultiVector<Map> b, MultiVector<Map>& x) {
    const Location location = tpetra.location();
    const auto columns = static_cast<int>(x.getNumVectors());
    if (columns == 0) return;
    if (!b.isConstantStride()) b = MultiVector<Map>(b, Teuchos::Copy);
    // Knowing of a zero guess saves its transfer, so on the GPU it is not worth finding out.
    bool has_guess = location == Location::device;
    for (int j = 0; j < columns && !has_guess; ++j) {
      has_guess = !is_all_zero(read_column(x, j, location), request.size);
    }
    request.guess_is_zero = !tpetra.comm().any(has_guess);
    request.b = read_column(b, 0, location);
    request.x = write_column(x, 0, location);
    reports = session.solve_columns(request, columns, b.getStride(), x.getStride(), options);
    for (const SolveReport& report : reports) log.outcome(report);
  };
  MultiVector<Map>& X = *problem.getLHS();
  const bool is_wide = X.getNumVectors() > 1;  // its copy also has evenly spaced columns
  MultiVector<Map> solutions(X, is_wide ? Teuchos::Copy : Teuchos::View);
  in_engine_layout(session, *problem.getRHS(), rhs, solutions, solution, solve_all);
  if (is_wide) X.assign(solutions);
  return reports;
}

}  // namespace plinthos
