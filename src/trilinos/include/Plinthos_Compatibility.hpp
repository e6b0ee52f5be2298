// What differs between versions and configurations of Trilinos.
#pragma once

#include <TpetraCore_config.h>
#include <Trilinos_version.h>

#include "Plinthos_Config.hpp"

#ifdef PLINTHOS_HAS_IFPACK2
/// Marks a method of Ifpack2's interfaces, which a class has with or without them.
#define PLINTHOS_IFPACK2_OVERRIDE override
#else
#define PLINTHOS_IFPACK2_OVERRIDE
#endif

#if TRILINOS_MAJOR_MINOR_VERSION < 130400
/// The name of a method that tells of this rank's part: getNodeNumRows became getLocalNumRows.
#define PLINTHOS_GET_LOCAL(What) getNode##What
#else
#define PLINTHOS_GET_LOCAL(What) getLocal##What
#endif

#if TRILINOS_MAJOR_VERSION < 14 && defined(TPETRA_ENABLE_DEPRECATED_CODE)
/// Tpetra::RowMatrix also asks for its rows as Teuchos::ArrayView.
#define PLINTHOS_HAS_ARRAY_VIEW_ROWS
#endif

#if TRILINOS_MAJOR_VERSION >= 14
/// Tpetra::RowMatrix tells how many unknowns each of its rows stands for.
#define PLINTHOS_ROW_MATRIX_HAS_BLOCK_SIZE
#endif
