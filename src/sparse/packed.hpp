// A matrix laid out, scaled and narrowed for products with vectors.
#pragma once

#include <vector>

#include "sparse/input.hpp"
#include "sparse/matrix.hpp"
#include "sparse/vector_view.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The type of the stored values, in ascending width.
enum class Storage { fp16, fp32, fp64 };

inline const char* to_string(Storage storage) {
  if (storage == Storage::fp16) return "fp16";
  return storage == Storage::fp32 ? "fp32" : "fp64";
}

/// Where one lane finds its entries of a row: at begin, begin + step, … before end.
struct LaneEntries {
  Index begin;
  Index end;
  Index step;
  Index skew;     ///< its place in a slice
  Index spacing;  ///< the lanes whose values interleave; see block_chunks.hpp
};

/// In sliced ELL, 32 consecutive lanes share a slice, and their entries and values interleave so
/// that a warp reads whole lines. Short rows are padded with column −1. In CSR nothing interleaves.
struct Layout {
  static constexpr int slice_lanes = 32;
  const Index* offsets;
  const Index* rows;  ///< the matrix row of each of the part's, or null if it has them all
  bool is_sliced;

  constexpr Index matrix_row(Index row) const { return rows != nullptr ? rows[row] : row; }

  constexpr LaneEntries entries(Index row, int lane, int lanes) const {
    if (!is_sliced) return {offsets[row] + lane, offsets[row + 1], lanes, 0, 1};
    const auto thread = static_cast<std::uint64_t>(row) * lanes + lane;
    const auto skew = static_cast<Index>(thread % slice_lanes);
    const Index* slice = offsets + thread / slice_lanes;
    return {slice[0] + skew, slice[1], slice_lanes, skew, slice_lanes};
  }
};

/// A value, and how far its column lies beyond that of the lane's last entry. Padding is all zero.
/// The steps of a banded matrix are either short or about its bandwidth, so the upper half of the
/// codes stands for a range further out, by a `leap` that the part chooses.
struct alignas(4) SteppedEntry {
  static constexpr Index half_range = 1 << 15;
  std::uint16_t code;
  Half value;

  constexpr Index step(Index leap) const { return code + code / half_range * leap; }
};

/// For a lane whose columns lie in a few distant clusters, as where the nodes on edges are numbered
/// after the vertices. The highest codes then stand for its own jumps, and no code for a leap.
struct alignas(16) Anchors {
  static constexpr int most_jumps = 3;
  static constexpr Index first_code = UINT16_MAX + 1 - most_jumps;
  Index first_column;
  Index jumps[most_jumps];

  PLINTHOS_INLINE Index step(SteppedEntry entry) const {
    Index length = entry.code;
    PLINTHOS_UNROLL
    for (int j = 0; j < most_jumps; ++j) length = entry.code == first_code + j ? jumps[j] : length;
    return length;
  }
};

/// fp16's precision. In this unit a remainder is as large as its value, and as far from underflow.
constexpr float remainder_unit = 0x1p-11F;

/// Some of a matrix's entries, in one layout.
struct PackedPart {
  Index row_count = 0;
  int lanes = 1;
  bool is_sliced = false;
  bool reads_ghosts = false;  ///< its columns count the ghosts from 0
  Array<Index> rows;
  Array<Index> offsets;
  Array<Index> columns;
  Array<char> values;
  /// Only for fp16 scalars in slices, where it saves a third of the bytes: each lane's first
  /// column, or else its anchors. Then there are no `columns`, and `values` holds SteppedEntries.
  Array<Index> first_columns{};
  Array<Anchors> anchors{};
  /// Or else, unless this is negative, a row's steps start this far before the row, or at 0.
  Index reach = -1;
  Index leap = 0;
  /// Only from pack_accurately in fp16: for each value what rounding left, over remainder_unit.
  Array<Half> remainders{};

  Layout layout() const { return {offsets.data(), rows.data(), is_sliced}; }
};

/// Block-diagonal factors: a square block for each row, and for each owned column.
struct Factors {
  const Array<double>* left = nullptr;
  const Array<double>* right = nullptr;
};

/// The sum of its parts. The first has every row and reads owned columns only.
struct PackedMatrix {
  Storage storage = Storage::fp64;
  int height = 1;
  int width = 1;
  SharedHalo halo;
  std::vector<PackedPart> parts;
};

/// Collective: left·A·right, or A if there are no factors. It may borrow A's arrays. A's rows must
/// be sorted and merged, unless the storage is fp64 and there are no ghosts.
PackedMatrix pack(const Exec& exec, const Matrix& A, Storage storage, Factors factors = {},
                  StorageOptions formats = {});

/// Collective: the same in fp16 or fp32, for `apply_accurately` too. Its last bits are rounded at
/// random: errors that repeat in each row, as on a regular grid, would add up in the smooth modes.
PackedMatrix pack_accurately(const Exec& exec, const Matrix& A, Storage storage, Factors factors);

/// Collective: A in fp64 and CSR, which needs no copy on one rank.
inline PackedMatrix pack_plainly(const Exec& exec, const Matrix& A) {
  return pack(exec, A, Storage::fp64, {}, {StorageFormat::csr, StorageFormat::csr});
}

/// Collective: left·A·right for each group of rows alone. It borrows the groups. No entry of A may
/// be in a ghost column.
std::vector<PackedMatrix> pack_row_groups(const Exec& exec, const Matrix& A, Storage storage,
                                          Factors factors, const std::vector<Array<Index>>& groups);

/// What a product adds to, and how much: y = gain·A·x + u_weight·u + v_weight·v.
struct Update {
  double gain = 1;
  double u_weight = 0;
  ConstVector u = nullptr;  ///< null to leave it out. It may be x or y.
  double v_weight = 0;
  ConstVector v = nullptr;
};

/// Collective, for the solve phase. y may be x only if no row reads another that it writes. All
/// vectors have entries of one type, at least as wide as the storage. They have one column, or else
/// a multiple of batch_columns or, for scalars, copy_columns (or fewer, in fp64), for which the
/// halo must have room.
void apply(const Exec& exec, const PackedMatrix& A, ConstVector x, Vector y, Update update = {},
           int columns = 1);

/// Collective, for the solve phase: y = A·x to the precision of a float.
void apply_accurately(const Exec& exec, const PackedMatrix& A, const float* x, float* y);

/// Calls work(S{}) with the storage's type.
template <class Work>
void with_storage_type(Storage storage, const Work& work) {
  if (storage == Storage::fp16) return work(Half{});
  if (storage == Storage::fp32) return work(float{});
  work(double{});
}

}  // namespace plinthos::PLINTHOS_BACKEND
