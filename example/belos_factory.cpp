// Asks Belos's factory for "Plinthos", with parameters from an XML file. It includes no header of
// Plinthos: linking the library, or preloading it, is enough.
#include <Teuchos_XMLParameterListCoreHelpers.hpp>

#include "common.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const char* file = file_argument(argc, argv);
  Factory factory;
  if (!factory.isSupported("Plinthos")) {
    std::cerr << "Belos has no solver \"Plinthos\": link or preload libplinthos.so\n";
    return EXIT_FAILURE;
  }

  const auto problem = unit_load_problem(laplacian(200));
  problem->setProblem();

  const auto solver = factory.create("Plinthos", Teuchos::getParametersFromXmlFile(file));
  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
  return check_residual(*problem);
}
