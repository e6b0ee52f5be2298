/* AMGX's C API, as libplinthos_amgx.so provides it. docs/migrating.md lists the differences.
 *
 * Sizes count blocks. The arrays of a matrix or a vector may be in host or device memory, and are
 * copied before the call returns. A call on a distributed matrix, or on its solver, is collective.
 * A failure prints its cause and returns a code; a solve that does not converge is no failure. */
#ifndef PLINTHOS_AMGX_C_H
#define PLINTHOS_AMGX_C_H
/* NOLINTBEGIN(modernize-use-using): this is C. */

#include <stdio.h>
#include <stdlib.h>

#include "amgx_config.h"

#define AMGX_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles. One that was destroyed, or outlived AMGX_finalize, is AMGX_RC_BAD_PARAMETERS. */

#define PLINTHOS_AMGX_HANDLE(name) \
  typedef struct {                 \
    char opaque;                   \
  } name##_struct;                 \
  typedef name##_struct* name

PLINTHOS_AMGX_HANDLE(AMGX_config_handle);
PLINTHOS_AMGX_HANDLE(AMGX_resources_handle);
PLINTHOS_AMGX_HANDLE(AMGX_distribution_handle);
PLINTHOS_AMGX_HANDLE(AMGX_matrix_handle);
PLINTHOS_AMGX_HANDLE(AMGX_vector_handle);
PLINTHOS_AMGX_HANDLE(AMGX_solver_handle);

/* ---- Errors */

typedef enum {
  AMGX_RC_OK = 0,
  AMGX_RC_BAD_PARAMETERS = 1,
  AMGX_RC_CUDA_FAILURE = 5,
  AMGX_RC_NO_MEMORY = 7,
  AMGX_RC_IO_ERROR = 8,
  AMGX_RC_BAD_MODE = 9,
  AMGX_RC_BAD_CONFIGURATION = 12,
  AMGX_RC_NOT_IMPLEMENTED = 13,
  AMGX_RC_NOT_SUPPORTED_BLOCKSIZE = 4,
  AMGX_RC_UNKNOWN = 2,
  /* Plinthos never returns these. */
  AMGX_RC_NOT_SUPPORTED_TARGET = 3,
  AMGX_RC_THRUST_FAILURE = 6,
  AMGX_RC_CORE = 10,
  AMGX_RC_PLUGIN = 11,
  AMGX_RC_LICENSE_NOT_FOUND = 14,
  AMGX_RC_INTERNAL = 15
} AMGX_RC;

AMGX_API AMGX_RC AMGX_get_error_string(AMGX_RC code, char* text, int capacity);
/* Ends the program, and the other ranks of the resources, which may be null. */
AMGX_API void AMGX_abort(AMGX_resources_handle resources, int exit_code);

/* Ends the program if the call fails. It is a block: programs use it without a semicolon too. */
#define AMGX_SAFE_CALL(call)                                                          \
  {                                                                                   \
    const AMGX_RC plinthos_code = (call);                                             \
    if (plinthos_code != AMGX_RC_OK) {                                                \
      char plinthos_text[256];                                                        \
      AMGX_get_error_string(plinthos_code, plinthos_text, (int)sizeof plinthos_text); \
      fprintf(stderr, "%s:%d: AMGX ERROR: %s\n", __FILE__, __LINE__, plinthos_text);  \
      AMGX_abort(NULL, 1);                                                            \
    }                                                                                 \
  }

/* ---- The library. The finalize that matches the first initialize destroys every object. */

AMGX_API AMGX_RC AMGX_initialize(void);
AMGX_API AMGX_RC AMGX_finalize(void);
/* There are no plug-ins; these succeed. */
AMGX_API AMGX_RC AMGX_initialize_plugins(void);
AMGX_API AMGX_RC AMGX_finalize_plugins(void);

AMGX_API AMGX_RC AMGX_get_api_version(int* major, int* minor);
AMGX_API AMGX_RC AMGX_get_build_info_strings(char** version, char** date, char** time);

/* Receives all that the library prints. Null restores the standard streams. */
typedef void (*AMGX_print_callback)(const char* text, int length);
AMGX_API AMGX_RC AMGX_register_print_callback(AMGX_print_callback callback);
AMGX_API AMGX_RC AMGX_solver_register_print_callback(AMGX_print_callback callback);

/* While installed, a crash prints the stack before it takes its usual course. */
AMGX_API AMGX_RC AMGX_install_signal_handler(void);
AMGX_API AMGX_RC AMGX_reset_signal_handler(void);

AMGX_API AMGX_RC AMGX_pin_memory(void* memory, unsigned int bytes);
AMGX_API AMGX_RC AMGX_unpin_memory(void* memory);

/* ---- Configurations, in JSON or key=value form. A later text overrides an earlier one. */

AMGX_API AMGX_RC AMGX_config_create(AMGX_config_handle* config, const char* text);
AMGX_API AMGX_RC AMGX_config_create_from_file(AMGX_config_handle* config, const char* path);
AMGX_API AMGX_RC AMGX_config_create_from_file_and_string(AMGX_config_handle* config,
                                                         const char* path, const char* text);
AMGX_API AMGX_RC AMGX_config_add_parameters(AMGX_config_handle* config, const char* text);
/* The halo depth that AMGX would want. Plinthos takes any `halo_depth` and `rings`. */
AMGX_API AMGX_RC AMGX_config_get_default_number_of_rings(AMGX_config_handle config, int* rings);
AMGX_API AMGX_RC AMGX_config_destroy(AMGX_config_handle config);

/* ---- Resources: ranks, a GPU, and a memory pool that stays warm while they live. */

/* `comm` points to an MPI_Comm, which is duplicated, or is null. The first device is used. */
AMGX_API AMGX_RC AMGX_resources_create(AMGX_resources_handle* resources, AMGX_config_handle config,
                                       void* comm, int device_count, const int* devices);
AMGX_API AMGX_RC AMGX_resources_create_simple(AMGX_resources_handle* resources,
                                              AMGX_config_handle config);
AMGX_API AMGX_RC AMGX_resources_destroy(AMGX_resources_handle resources);

/* ---- Matrices, in block CSR form counted from 0. `diagonal` is null, or holds the diagonal blocks
 * apart from the others. */

AMGX_API AMGX_RC AMGX_matrix_create(AMGX_matrix_handle* matrix, AMGX_resources_handle resources,
                                    AMGX_Mode mode);
/* A matrix of this rank alone, unless it was given maps. */
AMGX_API AMGX_RC AMGX_matrix_upload_all(AMGX_matrix_handle matrix, int rows, int entries,
                                        int block_height, int block_width, const int* offsets,
                                        const int* columns, const void* values,
                                        const void* diagonal);
/* An array that is null keeps its old values. */
AMGX_API AMGX_RC AMGX_matrix_replace_coefficients(AMGX_matrix_handle matrix, int rows, int entries,
                                                  const void* values, const void* diagonal);
AMGX_API AMGX_RC AMGX_matrix_get_size(AMGX_matrix_handle matrix, int* rows, int* block_height,
                                      int* block_width);
AMGX_API AMGX_RC AMGX_matrix_get_nnz(AMGX_matrix_handle matrix, int* entries);
/* This rank's rows as they were uploaded, with 32-bit columns. A separate diagonal comes in host
 * memory that the matrix keeps until its next download; without one, *diagonal is NULL. */
AMGX_API AMGX_RC AMGX_matrix_download_all(AMGX_matrix_handle matrix, int* offsets, int* columns,
                                          void* values, void** diagonal);
AMGX_API AMGX_RC AMGX_matrix_vector_multiply(AMGX_matrix_handle matrix, AMGX_vector_handle x,
                                             AMGX_vector_handle product);
AMGX_API AMGX_RC AMGX_matrix_check_symmetry(AMGX_matrix_handle matrix, int* has_symmetric_pattern,
                                            int* is_symmetric);
AMGX_API AMGX_RC AMGX_matrix_check_diag_dominant(AMGX_matrix_handle matrix, int* is_dominant);
AMGX_API AMGX_RC AMGX_matrix_destroy(AMGX_matrix_handle matrix);

/* ---- Matrices on many ranks. `owners` holds the rank of every global row; where it is null, the
 * ranks own consecutive rows in rank order. */

/* With 64-bit global columns. */
AMGX_API AMGX_RC AMGX_matrix_upload_all_global(AMGX_matrix_handle matrix, int global_rows, int rows,
                                               int entries, int block_height, int block_width,
                                               const int* offsets, const void* columns,
                                               const void* values, const void* diagonal,
                                               int halo_depth, int rings, const int* owners);
/* With 32-bit global columns. */
AMGX_API AMGX_RC AMGX_matrix_upload_all_global_32(AMGX_matrix_handle matrix, int global_rows,
                                                  int rows, int entries, int block_height,
                                                  int block_width, const int* offsets,
                                                  const void* columns, const void* values,
                                                  const void* diagonal, int halo_depth, int rings,
                                                  const int* owners);
AMGX_API AMGX_RC AMGX_matrix_upload_distributed(AMGX_matrix_handle matrix, int global_rows,
                                                int rows, int entries, int block_height,
                                                int block_width, const int* offsets,
                                                const void* columns, const void* values,
                                                const void* diagonal,
                                                AMGX_distribution_handle distribution);
/* For a later AMGX_matrix_upload_all, whose columns from `rows` on are other ranks'. Neighbour k
 * needs the rows in send_maps[k], and supplies the columns in receive_maps[k]. */
AMGX_API AMGX_RC AMGX_matrix_comm_from_maps_one_ring(AMGX_matrix_handle matrix, int halo_depth,
                                                     int neighbour_count, const int* neighbours,
                                                     const int* send_sizes, const int** send_maps,
                                                     const int* receive_sizes,
                                                     const int** receive_maps);
/* A Dirichlet Laplacian on px * py * pz ranks, each with nx * ny * nz points; b and x are ones. */
AMGX_API AMGX_RC AMGX_generate_distributed_poisson_7pt(AMGX_matrix_handle matrix,
                                                       AMGX_vector_handle b, AMGX_vector_handle x,
                                                       int halo_depth, int rings, int nx, int ny,
                                                       int nz, int px, int py, int pz);

typedef enum {
  AMGX_DIST_PARTITION_VECTOR = 0, /* `owners` */
  AMGX_DIST_PARTITION_OFFSETS =
      1 /* each rank's first row, then the total, as wide as the columns */
} AMGX_DIST_PARTITION_INFO;

/* The configuration may be null. Columns are 64-bit until told otherwise. */
AMGX_API AMGX_RC AMGX_distribution_create(AMGX_distribution_handle* distribution,
                                          AMGX_config_handle config);
/* The data, in host memory, is read at the upload. */
AMGX_API AMGX_RC AMGX_distribution_set_partition_data(AMGX_distribution_handle distribution,
                                                      AMGX_DIST_PARTITION_INFO kind,
                                                      const void* data);
AMGX_API AMGX_RC AMGX_distribution_set_32bit_colindices(AMGX_distribution_handle distribution,
                                                        int is_32_bit);
AMGX_API AMGX_RC AMGX_distribution_destroy(AMGX_distribution_handle distribution);

/* ---- Vectors, which hold this rank's rows in the order of the matrix's. */

AMGX_API AMGX_RC AMGX_vector_create(AMGX_vector_handle* vector, AMGX_resources_handle resources,
                                    AMGX_Mode mode);
AMGX_API AMGX_RC AMGX_vector_bind(AMGX_vector_handle vector, AMGX_matrix_handle matrix);
AMGX_API AMGX_RC AMGX_vector_upload(AMGX_vector_handle vector, int rows, int block_size,
                                    const void* values);
AMGX_API AMGX_RC AMGX_vector_set_zero(AMGX_vector_handle vector, int rows, int block_size);
AMGX_API AMGX_RC AMGX_vector_download(AMGX_vector_handle vector, void* values);
AMGX_API AMGX_RC AMGX_vector_get_size(AMGX_vector_handle vector, int* rows, int* block_size);
AMGX_API AMGX_RC AMGX_vector_destroy(AMGX_vector_handle vector);

/* ---- Solvers */

typedef enum {
  AMGX_SOLVE_SUCCESS = 0,
  AMGX_SOLVE_FAILED = 1,       /* the call failed, or nothing has been solved */
  AMGX_SOLVE_DIVERGED = 2,     /* the iteration broke down */
  AMGX_SOLVE_NOT_CONVERGED = 3 /* it ran out of iterations, or stagnated */
} AMGX_SOLVE_STATUS;

AMGX_API AMGX_RC AMGX_solver_create(AMGX_solver_handle* solver, AMGX_resources_handle resources,
                                    AMGX_Mode mode, AMGX_config_handle config);
AMGX_API AMGX_RC AMGX_solver_setup(AMGX_solver_handle solver, AMGX_matrix_handle matrix);
/* For new coefficients. It keeps what `structure_reuse_levels` allows. */
AMGX_API AMGX_RC AMGX_solver_resetup(AMGX_solver_handle solver, AMGX_matrix_handle matrix);
AMGX_API AMGX_RC AMGX_solver_solve(AMGX_solver_handle solver, AMGX_vector_handle b,
                                   AMGX_vector_handle x);
AMGX_API AMGX_RC AMGX_solver_solve_with_0_initial_guess(AMGX_solver_handle solver,
                                                        AMGX_vector_handle b, AMGX_vector_handle x);
AMGX_API AMGX_RC AMGX_solver_get_status(AMGX_solver_handle solver, AMGX_SOLVE_STATUS* status);
AMGX_API AMGX_RC AMGX_solver_get_iterations_number(AMGX_solver_handle solver, int* iterations);
/* Needs `store_res_history`. Iteration 0 is the guess. */
AMGX_API AMGX_RC AMGX_solver_get_iteration_residual(AMGX_solver_handle solver, int iteration,
                                                    int component, double* norm);
/* The solver's norm of b - Ax for each component, in the vectors' type. */
AMGX_API AMGX_RC AMGX_solver_calculate_residual_norm(AMGX_solver_handle solver,
                                                     AMGX_matrix_handle matrix,
                                                     AMGX_vector_handle b, AMGX_vector_handle x,
                                                     void* norms);
AMGX_API AMGX_RC AMGX_solver_destroy(AMGX_solver_handle solver);

/* ---- Files. b and x may be null. Row i goes to the rank whose share of the `part_count` parts
 * holds parts[i]; where `parts` is null, the ranks get even shares. */

AMGX_API AMGX_RC AMGX_write_system(AMGX_matrix_handle matrix, AMGX_vector_handle b,
                                   AMGX_vector_handle x, const char* path);
AMGX_API AMGX_RC AMGX_read_system(AMGX_matrix_handle matrix, AMGX_vector_handle b,
                                  AMGX_vector_handle x, const char* path);
AMGX_API AMGX_RC AMGX_read_system_distributed(AMGX_matrix_handle matrix, AMGX_vector_handle b,
                                              AMGX_vector_handle x, const char* path,
                                              int halo_depth, int part_count, const int* part_sizes,
                                              int parts_length, const int* parts);
/* Gives host arrays from malloc, for AMGX_matrix_upload_all_global. */
AMGX_API AMGX_RC AMGX_read_system_global(int* rows, int* entries, int* block_height,
                                         int* block_width, int** offsets, void** columns,
                                         void** values, void** diagonal, void** b, void** x,
                                         AMGX_resources_handle resources, AMGX_Mode mode,
                                         const char* path, int halo_depth, int part_count,
                                         const int* part_sizes, int parts_length, const int* parts);
/* Gives host arrays for AMGX_matrix_comm_from_maps_one_ring and AMGX_matrix_upload_all. */
AMGX_API AMGX_RC AMGX_read_system_maps_one_ring(
    int* rows, int* entries, int* block_height, int* block_width, int** offsets, int** columns,
    void** values, void** diagonal, void** b, void** x, int* neighbour_count, int** neighbours,
    int** send_sizes, int*** send_maps, int** receive_sizes, int*** receive_maps,
    AMGX_resources_handle resources, AMGX_Mode mode, const char* path, int halo_depth,
    int part_count, const int* part_sizes, int parts_length, const int* parts);
AMGX_API AMGX_RC AMGX_free_system_maps_one_ring(int* offsets, int* columns, void* values,
                                                void* diagonal, void* b, void* x,
                                                int neighbour_count, int* neighbours,
                                                int* send_sizes, int** send_maps,
                                                int* receive_sizes, int** receive_maps);

/* ---- These return AMGX_RC_NOT_IMPLEMENTED. */

typedef enum {
  AMGX_GET_PARAMS_DESC_JSON_TO_FILE,
  AMGX_GET_PARAMS_DESC_JSON_TO_STRING,
  AMGX_GET_PARAMS_DESC_TEXT_TO_FILE,
  AMGX_GET_PARAMS_DESC_TEXT_TO_STRING
} AMGX_GET_PARAMS_DESC_FLAG;

AMGX_API AMGX_RC AMGX_write_parameters_description(char*, AMGX_GET_PARAMS_DESC_FLAG);
AMGX_API AMGX_RC AMGX_write_system_distributed(AMGX_matrix_handle, AMGX_vector_handle,
                                               AMGX_vector_handle, const char*, int, int,
                                               const int*, int, const int*);
AMGX_API AMGX_RC AMGX_matrix_attach_coloring(AMGX_matrix_handle, int*, int, int);
AMGX_API AMGX_RC AMGX_matrix_attach_geometry(AMGX_matrix_handle, double*, double*, double*, int);
AMGX_API AMGX_RC AMGX_matrix_comm_from_maps(AMGX_matrix_handle, int, int, int, const int*,
                                            const int*, const int*, const int*, const int*);
AMGX_API AMGX_RC AMGX_matrix_set_boundary_separation(AMGX_matrix_handle, int);
AMGX_API AMGX_RC AMGX_vector_set_random(AMGX_vector_handle, int);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using) */
#endif
