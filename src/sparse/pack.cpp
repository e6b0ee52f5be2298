// The parts of a packed matrix: their formats, layouts and blocks.
#include "exec/primitives.hpp"
#include "sparse/block_chunks.hpp"
#include "sparse/pack_steps.hpp"
#include "sparse/packed.hpp"
#include "sparse/rounding.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Array<Index> selected_rows(const Exec& exec, Index rows, Selection selection) {
  return select(exec, rows, [=] PLINTHOS_DEVICE(Index i) { return selection.length(i) > 0; });
}

/// Returns the number of entries, with the padding.
Index lay_out(const Exec& exec, const Csr& A, Selection selection, PackedPart& part) {
  const Index rows = part.row_count;
  const bool is_all_of_a = part.rows.empty() && selection.begins == A.offsets.data() &&
                           selection.ends == selection.begins + 1 &&
                           selection.most == largest_index;
  if (is_all_of_a && !part.is_sliced) {
    part.offsets = Array<Index>(exec, A.offsets.size());
    copy_items(exec, part.offsets.data(), A.offsets.data(), A.offsets.size());
    return A.entries();
  }
  const int lanes = part.lanes;
  const Index unit_rows = part.is_sliced ? Layout::slice_lanes / lanes : 1;
  const Index units = divide_up(rows, unit_rows);
  part.offsets = Array<Index>(exec, Size{units} + 1);
  for_each_lane(exec, "lay out", units, lanes_for(unit_rows, 4),
                [=, layout = part.layout(), offset = part.offsets.data()] PLINTHOS_DEVICE(
                    Index unit, Group group) {
                  Index longest = 0;
                  const Index end = smaller(rows, (unit + 1) * unit_rows);
                  for (Index row = unit * unit_rows + group.lane; row < end; row += group.size) {
                    longest = larger(longest, selection.length(layout.matrix_row(row)));
                  }
                  longest = group.max(longest);
                  const Size padded = Size{divide_up(longest, lanes)} * Layout::slice_lanes;
                  if (group.lane > 0) return;
                  offset[unit] = layout.is_sliced
                                     ? static_cast<Index>(smaller<Size>(padded, largest_index))
                                     : longest;
                });
  return counts_to_offsets(exec, part.offsets);
}

template <class S, int H, int W>
void fill(const Exec& exec, const Source& source, Selection selection, Extent<H> height,
          Extent<W> width, PackedPart& part) {
  part.values = Array<char>(exec, part.columns.size() * source.A.area() * Size{sizeof(S)});
  Half* remainders = make_remainders(exec, source, part.columns.size() * source.A.area(), part);
  for_each_place(
      exec, source.A, selection, part,
      [=, a = source.A.view(), left = source.left, right = source.right,
       is_accurate = source.is_accurate,
       first_column = part.reads_ghosts ? source.A.halo->owned() : 0, columns = part.columns.data(),
       values = reinterpret_cast<S*>(
           part.values.data())] PLINTHOS_DEVICE(Index k, const LaneEntries& mine, Origin from) {
        const int area = height * width;
        const Index j = from.entry < 0 ? first_column - 1 : a.columns[from.entry];
        HeldBlock<S, larger(H * W, 1)> block;
        HeldBlock<Half, larger(H * W, 1)> rest;
        const auto store = [&](int e, double value) {
          const Rounded<S> rounded = round_to<S>(value, is_accurate, Size{k} * area + e);
          // A block whose size is not compiled in goes to memory at once.
          (H > 0 ? block.at[e] : values[place_of<S>(mine, k, e, area)]) = rounded.value;
          if (H > 0) rest.at[e] = rounded.remainder;
          if (H == 0 && remainders != nullptr)
            remainders[place_of<S>(mine, k, e, area)] = rounded.remainder;
        };
        if (from.entry < 0) {
          PLINTHOS_UNROLL
          for (int e = 0; e < area; ++e) store(e, 0);
        } else if (left == nullptr) {
          const Block<H, W> given(a.values + Size{from.entry} * area);
          PLINTHOS_UNROLL
          for (int e = 0; e < area; ++e) store(e, given[e]);
        } else {
          for_each_scaled(height, width, left + Size{from.row} * (height * height),
                          a.values + Size{from.entry} * area, right + Size{j} * (width * width),
                          [&](int r, int c, double value) { store(r * width + c, value); });
        }
        if (H > 0) block.store(values, mine, k);
        if (H > 0 && std::is_same_v<S, Half> && remainders != nullptr)
          rest.store(remainders, mine, k);
        columns[k] = j - first_column;
      });
}

PackedPart make_part(const Exec& exec, const Source& source, Selection selection, PackedPart part) {
  const Index entries = lay_out(exec, source.A, selection, part);
  // Padding reads a real column, which a row of a colour must not: it may be being written.
  const bool may_step = source.storage == Storage::fp16 && source.A.area() == 1 && part.is_sliced &&
                        part.rows.empty();
  if (may_step && fill_stepped(exec, source, selection, entries, part)) return part;
  part.columns = Array<Index>(exec, entries);
  with_storage_type(source.storage, [&](auto value) {
    with_shape(
        [&](auto height, auto width) {
          fill<decltype(value)>(exec, source, selection, height, width, part);
        },
        BlockShapes{}, source.A.height, source.A.width);
  });
  return part;
}

/// Adds the selected rows alone as a part, if there are any.
void add_listed_part(const Exec& exec, const Source& source, Selection selection, PackedPart part,
                     PackedMatrix& packed) {
  part.rows = selected_rows(exec, source.A.rows, selection);
  part.row_count = static_cast<Index>(part.rows.size());
  if (part.row_count > 0)
    packed.parts.push_back(make_part(exec, source, selection, std::move(part)));
}

bool any_selected(const Exec& exec, Index rows, Selection selection) {
  return find_first(exec, rows, [=] PLINTHOS_DEVICE(Size i) {
           return selection.length(static_cast<Index>(i)) > 0;
         }) >= 0;
}

int product_lanes(const Csr& A, bool is_sliced) {
  if (is_sliced)
    return lanes_for(A.rows, A.mean_length(),
                     A.area() > 1                  ? 8
                     : A.column_count > 2 * A.rows ? 16
                                                   : 32);
  return lanes_for(A.rows, A.mean_length(), A.area() == 1 ? 8 : 1);
}

Index longest_usual_row(const Csr& A) {
  return static_cast<Index>(4 * A.mean_length()) + 32;
}

/// For short rows of scalars, a copy in slices costs as much time as it saves in a solve, and much
/// memory.
bool serves_as_it_is(const Exec& exec, const Matrix& A, StorageFormat format) {
  if (format != StorageFormat::automatic) return format == StorageFormat::csr;
  const Index* offsets = A.offsets.data();
  return !is_gpu || (A.area() == 1 && A.mean_length() < 12 &&
                     !any_selected(exec, A.rows, {offsets, offsets + 1, longest_usual_row(A) + 1}));
}

StorageFormat usual_format(const Source& source) {
  // Slicing so few values would take longer than all products with them.
  constexpr Size least_sliced_values = 1 << 20;
  const Csr& A = source.A;
  const bool slices = is_gpu ? Size{A.entries()} * A.area() >= least_sliced_values
                             : A.area() == 1 && source.storage == Storage::fp32;
  return slices ? StorageFormat::hybrid : StorageFormat::csr;
}

/// The hybrid format moves rows that are far longer than the rest to a part of their own, with a
/// whole warp for each: they would otherwise pad their slices and hold up the kernel.
void add_parts(const Exec& exec, const Source& source, Selection selection, StorageFormat format,
               bool reads_ghosts, PackedMatrix& packed) {
  const Matrix& A = source.A;
  if (format == StorageFormat::automatic) format = usual_format(source);
  const bool is_sliced = format != StorageFormat::csr;
  const int lanes = reads_ghosts ? lanes_for(A.mean_length(), 8) : product_lanes(A, is_sliced);
  if (format == StorageFormat::hybrid && lanes < Layout::slice_lanes) {
    selection.most = longest_usual_row(A);
  }
  PackedPart usual{A.rows, lanes, is_sliced, reads_ghosts, {}, {}, {}, {}};
  if (reads_ghosts) {
    add_listed_part(exec, source, selection, std::move(usual), packed);
  } else {
    packed.parts.push_back(make_part(exec, source, selection, std::move(usual)));
  }
  if (selection.most == largest_index) return;
  const Selection long_rows{selection.begins, selection.ends, selection.most + 1};
  if (!any_selected(exec, A.rows, long_rows)) return;
  add_listed_part(exec, source, long_rows, {0, warp_size, false, reads_ghosts, {}, {}, {}, {}},
                  packed);
}

/// Where each row's ghost columns begin.
Array<Index> ghost_begins(const Exec& exec, const Matrix& A) {
  Array<Index> begins(exec, A.rows);
  for_each(exec, "split rows", A.rows,
           [a = A.view(), owned = A.halo->owned(), begin = begins.data()] PLINTHOS_DEVICE(Index i) {
             begin[i] = lower_bound(a.columns, a.begin(i), a.end(i), owned);
           });
  return begins;
}

PackedMatrix pack_parts(const Exec& exec, const Matrix& A, Storage storage, Factors factors,
                        StorageOptions formats, bool is_accurate) {
  PackedMatrix packed{storage, A.height, A.width, A.halo, {}};
  A.halo->reserve(exec, A.width * Size{sizeof(double)});
  const bool is_scaled = factors.left != nullptr;
  const Array<double> right =
      is_scaled ? extend(exec, *A.halo, *factors.right, A.width * A.width) : Array<double>();
  const Source source{A, storage, is_scaled ? factors.left->data() : nullptr, right.data(),
                      is_accurate};
  const Index* offsets = A.offsets.data();

  if (A.halo->ghost_count() > 0) {
    const Array<Index> splits = ghost_begins(exec, A);
    add_parts(exec, source, {offsets, splits.data()}, formats.owned, false, packed);
    add_parts(exec, source, {splits.data(), offsets + 1}, formats.ghost, true, packed);
  } else if (storage == Storage::fp64 && !is_scaled && serves_as_it_is(exec, A, formats.owned)) {
    packed.parts.push_back(
        {A.rows,
         product_lanes(A, false),
         false,
         false,
         {},
         A.offsets.borrow(),
         A.columns.borrow(),
         Array<char>::borrow(reinterpret_cast<const char*>(A.values.data()), A.values.bytes())});
  } else {
    add_parts(exec, source, {offsets, offsets + 1}, formats.owned, false, packed);
  }
  return packed;
}

}  // namespace

PackedMatrix pack(const Exec& exec, const Matrix& A, Storage storage, Factors factors,
                  StorageOptions formats) {
  return pack_parts(exec, A, storage, factors, formats, false);
}

PackedMatrix pack_accurately(const Exec& exec, const Matrix& A, Storage storage, Factors factors) {
  return pack_parts(exec, A, storage, factors, {}, true);
}

std::vector<PackedMatrix> pack_row_groups(const Exec& exec, const Matrix& A, Storage storage,
                                          Factors factors,
                                          const std::vector<Array<Index>>& groups) {
  const SharedHalo alone = no_ghosts(A.halo->partition());
  const Source source{A, storage, factors.left->data(), factors.right->data()};
  const Selection all{A.offsets.data(), A.offsets.data() + 1};
  std::vector<PackedMatrix> packed;
  for (const Array<Index>& rows : groups) {
    const auto count = static_cast<Index>(rows.size());
    PackedPart part{
        count, lanes_for(count, A.mean_length(), 8), is_gpu, false, rows.borrow(), {}, {}, {}};
    packed.push_back({storage, A.height, A.width, alone, {}});
    packed.back().parts.push_back(make_part(exec, source, all, std::move(part)));
  }
  return packed;
}

}  // namespace plinthos::PLINTHOS_BACKEND
