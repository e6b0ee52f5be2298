// Uses no symbol of Plinthos: linking to its target must be enough for Belos to know it.
#include <BelosSolverFactory.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_Core.hpp>

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  Belos::SolverFactory<double, Tpetra::MultiVector<double>, Tpetra::Operator<double>> factory;
  return factory.create("Plinthos", Teuchos::parameterList()).is_null() ? 1 : 0;
}
