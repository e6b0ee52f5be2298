// Matrices and their distributions.
#include "amgx/laplacian.hpp"
#include "amgx/matrix.hpp"
#include "amgx/properties.hpp"

using namespace plinthos;
using namespace plinthos::amgx;

namespace {

/// `upload` lacks the width of its columns and the layout of its coefficients.
void upload_global(Matrix& A, int global_rows, Upload upload, const Distribution& distribution) {
  upload.columns.is_wide = distribution.is_wide;
  upload.coefficients = A.coefficients(upload.coefficients.values, upload.coefficients.diagonal);
  A.upload(upload, distributed(A.resources().ranks(), upload.rows, global_rows, distribution));
}

Distribution by_owners(const int* owners, bool is_wide) {
  Distribution distribution;
  distribution.data = owners;
  distribution.is_wide = is_wide;
  return distribution;
}

IntegerArray untyped(const void* columns) {
  return static_cast<const Index*>(columns);
}

/// Adds one side of the maps.
void add_maps(HaloMaps& all, std::vector<int> HaloMap::*side, int ranks, int count,
              const int* neighbours, const int* sizes, const int** maps) {
  for (int k = 0; k < count; ++k) {
    const int rank = given(neighbours, "the array of neighbours")[k];
    const int size = given(sizes, "an array of sizes")[k];
    if (rank < 0 || rank >= ranks || size < 0)
      throw InputError(
          text("neighbour ", k, " is rank ", rank, " of ", ranks, ", with a map of size ", size));
    if (size == 0) continue;
    const int* map = given(given(maps, "an array of maps")[k], "a map");
    std::vector<int>& list = all[rank].*side;
    list.insert(list.end(), map, map + size);
  }
}

}  // namespace

AMGX_RC AMGX_matrix_create(AMGX_matrix_handle* matrix, AMGX_resources_handle resources,
                           AMGX_Mode mode) {
  return guard(__func__, [&] { create<Matrix>(matrix, find<Resources>(resources), mode); });
}

AMGX_RC AMGX_matrix_destroy(AMGX_matrix_handle matrix) {
  return destroy<Matrix>(__func__, matrix);
}

AMGX_RC AMGX_matrix_upload_all(AMGX_matrix_handle matrix, int rows, int entries, int block_height,
                               int block_width, const int* offsets, const int* columns,
                               const void* values, const void* diagonal) {
  return guard(__func__, [&] {
    const auto A = find<Matrix>(matrix);
    const Communicator& ranks = A->resources().ranks(A->maps.has_value());
    A->upload({rows, entries, block_height, block_width, offsets, columns,
               A->coefficients(values, diagonal), !A->maps},
              A->maps ? mapped(ranks, rows, *A->maps) : consecutive(ranks, rows));
  });
}

AMGX_RC AMGX_matrix_upload_all_global(AMGX_matrix_handle matrix, int global_rows, int rows,
                                      int entries, int block_height, int block_width,
                                      const int* offsets, const void* columns, const void* values,
                                      const void* diagonal, int /*halo_depth*/, int /*rings*/,
                                      const int* owners) {
  return guard(__func__, [&] {
    upload_global(
        *find<Matrix>(matrix), global_rows,
        {rows, entries, block_height, block_width, offsets, untyped(columns), {values, diagonal}},
        by_owners(owners, true));
  });
}

AMGX_RC AMGX_matrix_upload_all_global_32(AMGX_matrix_handle matrix, int global_rows, int rows,
                                         int entries, int block_height, int block_width,
                                         const int* offsets, const void* columns,
                                         const void* values, const void* diagonal,
                                         int /*halo_depth*/, int /*rings*/, const int* owners) {
  return guard(__func__, [&] {
    upload_global(
        *find<Matrix>(matrix), global_rows,
        {rows, entries, block_height, block_width, offsets, untyped(columns), {values, diagonal}},
        by_owners(owners, false));
  });
}

AMGX_RC AMGX_matrix_upload_distributed(AMGX_matrix_handle matrix, int global_rows, int rows,
                                       int entries, int block_height, int block_width,
                                       const int* offsets, const void* columns, const void* values,
                                       const void* diagonal,
                                       AMGX_distribution_handle distribution) {
  return guard(__func__, [&] {
    const auto A = find<Matrix>(matrix);
    std::shared_ptr<Distribution> found;
    A->resources().ranks().collectively([&] { found = find<Distribution>(distribution); });
    upload_global(
        *A, global_rows,
        {rows, entries, block_height, block_width, offsets, untyped(columns), {values, diagonal}},
        *found);
  });
}

AMGX_RC AMGX_matrix_comm_from_maps_one_ring(AMGX_matrix_handle matrix, int /*halo_depth*/,
                                            int neighbour_count, const int* neighbours,
                                            const int* send_sizes, const int** send_maps,
                                            const int* receive_sizes, const int** receive_maps) {
  return guard(__func__, [&] {
    const auto A = find<Matrix>(matrix);
    const Communicator& ranks = A->resources().ranks();
    HaloMaps maps;
    ranks.collectively([&] {
      add_maps(maps, &HaloMap::sends, ranks.size(), neighbour_count, neighbours, send_sizes,
               send_maps);
      add_maps(maps, &HaloMap::receives, ranks.size(), neighbour_count, neighbours, receive_sizes,
               receive_maps);
    });
    A->maps = std::move(maps);
  });
}

AMGX_RC AMGX_generate_distributed_poisson_7pt(AMGX_matrix_handle matrix, AMGX_vector_handle b,
                                              AMGX_vector_handle x, int /*halo_depth*/,
                                              int /*rings*/, int nx, int ny, int nz, int px, int py,
                                              int pz) {
  return guard(__func__, [&] {
    const auto A = find<Matrix>(matrix);
    const Communicator& ranks = A->resources().ranks();
    HostMatrix box;
    ranks.collectively([&] {
      box = laplacian_box({nx, ny, nz}, {px, py, pz}, ranks.rank(), ranks.size());
      const HostArray<double> ones(box.rows(), 1.0);
      for (AMGX_vector_handle handle : {b, x}) {
        if (handle != nullptr) find<Vector>(handle)->assign(box.rows(), 1, ones.data());
      }
    });
    A->upload(box, consecutive(ranks, box.rows()));
  });
}

AMGX_RC AMGX_matrix_replace_coefficients(AMGX_matrix_handle matrix, int rows, int entries,
                                         const void* values, const void* diagonal) {
  return guard(__func__, [&] {
    const auto A = find<Matrix>(matrix);
    A->replace(rows, entries, A->coefficients(values, diagonal));
  });
}

AMGX_RC AMGX_matrix_get_size(AMGX_matrix_handle matrix, int* rows, int* block_height,
                             int* block_width) {
  return guard(__func__, [&] {
    const StoredMatrix& stored = find<Matrix>(matrix)->stored_or_empty();
    *given(rows, "rows") = stored.rows;
    *given(block_height, "block_height") = stored.block_size;
    *given(block_width, "block_width") = stored.block_size;
  });
}

AMGX_RC AMGX_matrix_get_nnz(AMGX_matrix_handle matrix, int* entries) {
  return guard(__func__, [&] {
    *given(entries, "entries") = find<Matrix>(matrix)->stored_or_empty().given_entries;
  });
}

AMGX_RC AMGX_matrix_download_all(AMGX_matrix_handle matrix, int* offsets, int* columns,
                                 void* values, void** diagonal) {
  return guard(__func__, [&] {
    void* const apart = find<Matrix>(matrix)->download(offsets, columns, values);
    if (apart != nullptr || diagonal != nullptr) *given(diagonal, "the diagonal's pointer") = apart;
  });
}

AMGX_RC AMGX_matrix_vector_multiply(AMGX_matrix_handle matrix, AMGX_vector_handle x,
                                    AMGX_vector_handle product) {
  return guard(__func__, [&] {
    const auto A = find<Matrix>(matrix);
    std::shared_ptr<Vector> from;
    std::shared_ptr<Vector> to;
    A->ranks().collectively([&] {
      from = find<Vector>(x);
      to = find<Vector>(product);
    });
    A->multiply(1, *from, 0, *to);
  });
}

AMGX_RC AMGX_matrix_check_symmetry(AMGX_matrix_handle matrix, int* has_symmetric_pattern,
                                   int* is_symmetric) {
  return guard(__func__, [&] {
    const Symmetry symmetry = symmetry_of(*find<Matrix>(matrix));
    *given(has_symmetric_pattern, "the pattern's flag") = symmetry.of_pattern ? 1 : 0;
    *given(is_symmetric, "the values' flag") = symmetry.of_values ? 1 : 0;
  });
}

AMGX_RC AMGX_matrix_check_diag_dominant(AMGX_matrix_handle matrix, int* is_dominant) {
  return guard(__func__, [&] {
    const bool answer = is_diagonally_dominant(*find<Matrix>(matrix));
    *given(is_dominant, "the flag") = answer ? 1 : 0;
  });
}

AMGX_RC AMGX_distribution_create(AMGX_distribution_handle* distribution,
                                 AMGX_config_handle config) {
  return guard(__func__, [&] {
    find_optional<Configuration>(config);
    create<Distribution>(distribution);
  });
}

AMGX_RC AMGX_distribution_set_partition_data(AMGX_distribution_handle distribution,
                                             AMGX_DIST_PARTITION_INFO kind, const void* data) {
  return guard(__func__, [&] {
    const auto found = find<Distribution>(distribution);
    const int form = kind;
    if (form != AMGX_DIST_PARTITION_VECTOR && form != AMGX_DIST_PARTITION_OFFSETS)
      throw InputError(text("the kind of partition is ", form, ", neither a vector nor offsets"));
    found->data = form == AMGX_DIST_PARTITION_OFFSETS ? given(data, "the array of offsets") : data;
    found->form = kind;
  });
}

AMGX_RC AMGX_distribution_set_32bit_colindices(AMGX_distribution_handle distribution,
                                               int is_32_bit) {
  return guard(__func__, [&] { find<Distribution>(distribution)->is_wide = is_32_bit == 0; });
}

AMGX_RC AMGX_distribution_destroy(AMGX_distribution_handle distribution) {
  return destroy<Distribution>(__func__, distribution);
}
