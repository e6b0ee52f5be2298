#include "tpetra_system.hpp"

#include <BelosSolverFactory_Tpetra.hpp>

#include "trilinos/array_input.hpp"

namespace plinthos::benchmark {

TpetraSystem::TpetraSystem(const Trial& trial) {
  const HostMatrix& A = trial.system.matrix;
  Teuchos::ParameterList list;
  list.set("Backend", "host");
  list.set("number of equations", trial.options.preconditioner.block_size.value_or(A.block_size));
  blocks = Teuchos::rcp(new Plinthos::BlockCrsOperator<>(as_arrays(A, MPI_COMM_WORLD), list));

  x = blocks->createDomainVector();
  b = blocks->createRangeVector();
  blocks->copyToVector(trial.system.rhs.data(), *b);
  const auto copy_of = [&](const HostColumns& given, const RCP<const Tpetra::Map<>>& map) {
    RCP<Vectors> vectors;
    if (given.columns == 0) return vectors;
    vectors = Teuchos::rcp(new Vectors(map, given.columns));
    blocks->copyToVector(given.values.data(), *vectors);
    return vectors;
  };
  coordinates = copy_of(trial.system.coordinates, blocks->getBlockRowMap());
  nullspace = copy_of(trial.system.nullspace, blocks->getDomainMap());
}

RCP<BelosSolver> TpetraSystem::solver(const std::string& name, const Teuchos::ParameterList& list,
                                      const RCP<const Operator>& A,
                                      const RCP<const Operator>& preconditioner) const {
  const auto problem = Teuchos::rcp(new Belos::LinearProblem<double, Vectors, Operator>(A, x, b));
  if (!preconditioner.is_null()) problem->setLeftPrec(preconditioner);
  RCP<BelosSolver> made =
      Belos::SolverFactory<double, Vectors, Operator>().create(name, Teuchos::parameterList(list));
  made->setProblem(problem);
  return made;
}

double TpetraSystem::residual(const Operator& A) const {
  Vectors r(*b, Teuchos::Copy);
  A.apply(*x, r, Teuchos::NO_TRANS, -1, 1);
  return r.getVector(0)->norm2() / b->getVector(0)->norm2();
}

}  // namespace plinthos::benchmark
