// The public classes, for each type of map that Tpetra was built with. They share this one
// translation unit because Tpetra's headers cost more to compile than they do.
#include <TpetraCore_ETIHelperMacros.h>

#include "Plinthos_Registration.hpp"
#include "trilinos/amg_preconditioner_def.hpp"
#include "trilinos/belos_factory.hpp"
#include "trilinos/block_crs_operator_def.hpp"
#include "trilinos/block_crs_rows_def.hpp"
#include "trilinos/linear_solver_factory.hpp"
#include "trilinos/solver_manager_def.hpp"

namespace Plinthos {

TPETRA_ETI_MANGLING_TYPEDEFS()

#define PLINTHOS_INSTANTIATE(LO, GO, Node)                \
  template class AmgPreconditioner<double, LO, GO, Node>; \
  template class BlockCrsOperator<double, LO, GO, Node>;  \
  template class SolverManager<double, LO, GO, Node>;
TPETRA_INSTANTIATE_LGN(PLINTHOS_INSTANTIATE)

#define PLINTHOS_ENLIST(LO, GO, Node)                                    \
  plinthos::BelosFactory<SolverManager<double, LO, GO, Node>>::enlist(); \
  plinthos::LinearSolverFactory<Tpetra::Map<LO, GO, Node>>::enlist();

void registerSolvers() {
  TPETRA_INSTANTIATE_LGN(PLINTHOS_ENLIST)
}

// Runs when the library is loaded, so that an application needs no call of its own.
[[maybe_unused]] const bool is_registered_at_load = (registerSolvers(), true);

}  // namespace Plinthos
