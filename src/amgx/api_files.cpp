// Reading and writing systems.
#include <algorithm>
#include <new>

#include "amgx/files.hpp"

using namespace plinthos;
using namespace plinthos::amgx;

namespace {

void read_into(AMGX_matrix_handle matrix, AMGX_vector_handle b, AMGX_vector_handle x,
               const char* path, bool is_distributed, const Parts& parts) {
  const auto A = find_optional<Matrix>(matrix);
  const auto rhs = find_optional<Vector>(b);
  const auto guess = find_optional<Vector>(x);
  const Resident* any = A ? static_cast<Resident*>(A.get()) : rhs ? rhs.get() : guess.get();
  const Resources& resources = given(any, "every handle")->resources();
  Share share = read_share(resources, resources.ranks(is_distributed), path, parts);
  if (A) A->upload(share.matrix, std::move(share.layout));
  if (rhs) rhs->assign(share.matrix.rows(), share.matrix.block_size, share.rhs.data());
  if (guess) guess->assign(share.matrix.rows(), share.matrix.block_size, share.guess.data());
}

/// A copy that the caller frees.
template <class T, class Items>
T* hand_over(const Items& items) {
  auto* copy = static_cast<T*>(std::malloc(std::max<std::size_t>(items.size(), 1) * sizeof(T)));
  if (copy == nullptr) throw std::bad_alloc();
  std::copy(items.begin(), items.end(), copy);
  return copy;
}

/// Comes before the first array is handed over, which an error would leak.
void check_places(std::initializer_list<std::pair<const void*, const char*>> places) {
  for (const auto& [place, name] : places) given(static_cast<const char*>(place), name);
}

/// Where the readers that return arrays put what both return.
struct Outputs {
  int* rows;
  int* entries;
  int* block_height;
  int* block_width;
  int** offsets;
  void** values;
  void** diagonal;
  void** b;
  void** x;

  void fill(Share& share, const Resources& resources, const Mode& mode) const {
    const auto reals = [](void** place, const HostArray<double>& doubles, bool as_floats) {
      if (place == nullptr) return;
      *place =
          as_floats ? static_cast<void*>(hand_over<float>(doubles)) : hand_over<double>(doubles);
    };
    check_places({{rows, "rows"},
                  {entries, "entries"},
                  {block_height, "block_height"},
                  {block_width, "block_width"},
                  {offsets, "offsets"}});
    HostMatrix& A = share.matrix;
    if (resources.has_column_major_blocks()) transpose_blocks(A.values, A.block_size);
    *rows = A.rows();
    *entries = A.offsets.back();
    *block_height = *block_width = A.block_size;
    *offsets = hand_over<int>(A.offsets);
    reals(values, A.values, mode.has_float_matrix);
    reals(b, share.rhs, mode.has_float_vectors);
    reals(x, share.guess, mode.has_float_vectors);
    if (diagonal != nullptr) *diagonal = nullptr;
  }
};

void hand_over_maps(const HaloMaps& all, std::vector<int> HaloMap::*side, int** sizes,
                    int*** maps) {
  std::vector<int> lengths;
  std::vector<int*> lists;
  for (const auto& [rank, map] : all) {
    lengths.push_back(static_cast<int>((map.*side).size()));
    lists.push_back(hand_over<int>(map.*side));
  }
  *sizes = hand_over<int>(lengths);
  *maps = hand_over<int*>(lists);
}

}  // namespace

AMGX_RC AMGX_write_system(AMGX_matrix_handle matrix, AMGX_vector_handle b, AMGX_vector_handle x,
                          const char* path) {
  const auto body = [&] {
    write_system(*find<Matrix>(matrix), find_optional<Vector>(b).get(),
                 find_optional<Vector>(x).get(), given(path, "the path"));
  };
  return guard(__func__, body, AMGX_RC_IO_ERROR);
}

AMGX_RC AMGX_read_system(AMGX_matrix_handle matrix, AMGX_vector_handle b, AMGX_vector_handle x,
                         const char* path) {
  return guard(
      __func__, [&] { read_into(matrix, b, x, path, false, {}); }, AMGX_RC_IO_ERROR);
}

AMGX_RC AMGX_read_system_distributed(AMGX_matrix_handle matrix, AMGX_vector_handle b,
                                     AMGX_vector_handle x, const char* path, int /*halo_depth*/,
                                     int part_count, const int* /*part_sizes*/, int parts_length,
                                     const int* parts) {
  const auto body = [&] { read_into(matrix, b, x, path, true, {part_count, parts_length, parts}); };
  return guard(__func__, body, AMGX_RC_IO_ERROR);
}

AMGX_RC AMGX_read_system_global(int* rows, int* entries, int* block_height, int* block_width,
                                int** offsets, void** columns, void** values, void** diagonal,
                                void** b, void** x, AMGX_resources_handle resources, AMGX_Mode mode,
                                const char* path, int /*halo_depth*/, int part_count,
                                const int* /*part_sizes*/, int parts_length, const int* parts) {
  const auto body = [&] {
    const auto found = find<Resources>(resources);
    Share share = read_share(*found, found->ranks(), path, {part_count, parts_length, parts});
    check_places({{columns, "columns"}});
    Outputs{rows, entries, block_height, block_width, offsets, values, diagonal, b, x}.fill(
        share, *found, Mode(mode));
    *columns = hand_over<GlobalIndex>(share.matrix.columns);
  };
  return guard(__func__, body, AMGX_RC_IO_ERROR);
}

AMGX_RC AMGX_read_system_maps_one_ring(int* rows, int* entries, int* block_height, int* block_width,
                                       int** offsets, int** columns, void** values, void** diagonal,
                                       void** b, void** x, int* neighbour_count, int** neighbours,
                                       int** send_sizes, int*** send_maps, int** receive_sizes,
                                       int*** receive_maps, AMGX_resources_handle resources,
                                       AMGX_Mode mode, const char* path, int /*halo_depth*/,
                                       int part_count, const int* /*part_sizes*/, int parts_length,
                                       const int* parts) {
  const auto body = [&] {
    const auto found = find<Resources>(resources);
    const Communicator& ranks = found->ranks();
    Share share = read_share(*found, ranks, path, {part_count, parts_length, parts});
    const HaloMaps maps = localize_columns(ranks, share.layout, share.matrix);
    check_places({{columns, "columns"},
                  {neighbour_count, "neighbour_count"},
                  {neighbours, "neighbours"},
                  {send_sizes, "send_sizes"},
                  {send_maps, "send_maps"},
                  {receive_sizes, "receive_sizes"},
                  {receive_maps, "receive_maps"}});
    Outputs{rows, entries, block_height, block_width, offsets, values, diagonal, b, x}.fill(
        share, *found, Mode(mode));
    *columns = hand_over<int>(share.matrix.columns);
    std::vector<int> partners;
    for (const auto& [rank, map] : maps) partners.push_back(rank);
    *neighbour_count = static_cast<int>(partners.size());
    *neighbours = hand_over<int>(partners);
    hand_over_maps(maps, &HaloMap::sends, send_sizes, send_maps);
    hand_over_maps(maps, &HaloMap::receives, receive_sizes, receive_maps);
  };
  return guard(__func__, body, AMGX_RC_IO_ERROR);
}

AMGX_RC AMGX_free_system_maps_one_ring(int* offsets, int* columns, void* values, void* diagonal,
                                       void* b, void* x, int neighbour_count, int* neighbours,
                                       int* send_sizes, int** send_maps, int* receive_sizes,
                                       int** receive_maps) {
  for (int** maps : {send_maps, receive_maps}) {
    for (int k = 0; maps != nullptr && k < neighbour_count; ++k) std::free(maps[k]);
    std::free(maps);
  }
  for (int* integers : {offsets, columns, neighbours, send_sizes, receive_sizes})
    std::free(integers);
  for (void* reals : {values, diagonal, b, x}) std::free(reals);
  return AMGX_RC_OK;
}
