// The functions that a program may link, but that Plinthos does not provide.
#include "amgx/calls.hpp"

using namespace plinthos::amgx;

#define PLINTHOS_MISSING(name, advice, ...)                                                   \
  extern "C" AMGX_API AMGX_RC name(__VA_ARGS__) {                                             \
    return guard(#name, [] {                                                                  \
      throw Refusal(AMGX_RC_NOT_IMPLEMENTED, "this is not implemented in Plinthos; " advice); \
    });                                                                                       \
  }

PLINTHOS_MISSING(AMGX_write_parameters_description, "see docs/migrating.md", char*,
                 AMGX_GET_PARAMS_DESC_FLAG)
PLINTHOS_MISSING(AMGX_write_system_distributed, "AMGX_write_system takes a distributed matrix",
                 AMGX_matrix_handle, AMGX_vector_handle, AMGX_vector_handle, const char*, int, int,
                 const int*, int, const int*)
PLINTHOS_MISSING(AMGX_matrix_attach_coloring, "its smoothers colour the matrix", AMGX_matrix_handle,
                 int*, int, int)
PLINTHOS_MISSING(AMGX_matrix_attach_geometry, "its aggregation needs none", AMGX_matrix_handle,
                 double*, double*, double*, int)
PLINTHOS_MISSING(AMGX_matrix_comm_from_maps, "use AMGX_matrix_comm_from_maps_one_ring",
                 AMGX_matrix_handle, int, int, int, const int*, const int*, const int*, const int*,
                 const int*)
PLINTHOS_MISSING(AMGX_matrix_set_boundary_separation, "it finds the boundary rows itself",
                 AMGX_matrix_handle, int)
PLINTHOS_MISSING(AMGX_vector_set_random, "use AMGX_vector_upload", AMGX_vector_handle, int)

PLINTHOS_MISSING(AMGX_eigensolver_create, "it has no eigensolvers", void*, AMGX_resources_handle,
                 AMGX_Mode, AMGX_config_handle)
PLINTHOS_MISSING(AMGX_eigensolver_setup, "it has no eigensolvers", void*, AMGX_matrix_handle)
PLINTHOS_MISSING(AMGX_eigensolver_pagerank_setup, "it has no eigensolvers", void*,
                 AMGX_vector_handle)
PLINTHOS_MISSING(AMGX_eigensolver_solve, "it has no eigensolvers", void*, AMGX_vector_handle)
PLINTHOS_MISSING(AMGX_eigensolver_destroy, "it has no eigensolvers", void*)
