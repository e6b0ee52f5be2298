// Belos keeps its custom factories in a static member of a class template. Each object file that
// uses the member constructs it if nobody has yet, but only after running its own initialisers.
// With a static Trilinos, instantiations.cpp would thus add to the list first and then empty it.
// This file is linked before that one, and constructs the list in time.
#include <TpetraCore_ETIHelperMacros.h>

#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <BelosTpetraAdapter.hpp>

#include "Plinthos_Registration.hpp"

TPETRA_ETI_MANGLING_TYPEDEFS()

#define PLINTHOS_INSTANTIATE(LO, GO, Node)         \
  template class Belos::Impl::SolverFactoryParent< \
      double, Tpetra::MultiVector<double, LO, GO, Node>, Tpetra::Operator<double, LO, GO, Node>>;
TPETRA_INSTANTIATE_LGN(PLINTHOS_INSTANTIATE)

// A link to the static library names this symbol, which pulls in this file and then the other.
extern "C" constexpr auto* plinthos_is_enlisted = &Plinthos::registerSolvers;
