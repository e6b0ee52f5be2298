#include "sparse/components.hpp"

#include "exec/primitives.hpp"
#include "sparse/input_checks.hpp"
#include "sparse/pattern.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A lane takes an entry of C, and looks for its column in each row of B that A's row names. The
/// rows are short, and the lanes of a group read the same ones.
void component_values(const Exec& exec, const Csr& A, const Csr& B, Csr& C) {
  for_each_lane(
      exec, "component values", C.rows, lanes_for(C.mean_length(), 1),
      [a = A.view(), b = B.view(), c = C.view(), count = C.area(), step = A.area() > 1 ? 1 : 0,
       values = C.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
        for (Index entry = c.begin(i) + group.lane; entry < c.end(i); entry += group.size) {
          const Index column = c.columns[entry];
          double sums[most_components] = {};
          walk(
              Alone{}, a.begin(i), a.end(i), [&](Index k) { return b.span(a.columns[k]); },
              [&](Index k, Pair<Index, Index> span) {
                const Index found = lower_bound(b.columns, span.first, span.second, column);
                if (found == span.second || b.columns[found] != column) return;
                PLINTHOS_UNROLL
                for (int d = 0; d < most_components; ++d) {
                  if (d < count) sums[d] += a.block(k)[d * step] * b.block(found)[d];
                }
              });
          PLINTHOS_UNROLL
          for (int d = 0; d < most_components; ++d) {
            if (d < count) values[Size{entry} * count + d] = sums[d];
          }
        }
      });
}

/// A part's components are those from `first` on, of `total`.
struct Place {
  int first;
  int total;
};

SharedHalo stacked_halo(const Exec& exec, const std::vector<const Matrix*>& parts, int total) {
  Size count = 0;
  for (const Matrix* part : parts) count += Size{part->halo->ghost_count()} * part->area();
  Array<GlobalIndex> ghosts(exec, count);
  GlobalIndex* next = ghosts.data();
  int first = 0;
  for (const Matrix* part : parts) {
    list_unknowns(exec, part->halo->ghosts(), total, first, part->area(), next);
    next += Size{part->halo->ghost_count()} * part->area();
    first += part->area();
  }
  return std::make_shared<Halo>(exec, parts.front()->partition.rescaled(total, 1), ghosts);
}

void count_entries(const Exec& exec, const Matrix& part, Place place, Matrix& stack) {
  for_each(exec, "count", part.rows,
           [=, p = part.view(), count = part.area(),
            lengths = stack.offsets.data()] PLINTHOS_DEVICE(Index i) {
             for (int d = 0; d < count; ++d)
               lengths[i * place.total + place.first + d] = p.length(i);
           });
}

void place_entries(const Exec& exec, const Matrix& part, Place place, Matrix& stack) {
  for_each_lane(
      exec, "stack", part.rows, lanes_for(part.mean_length(), 1),
      [=, p = part.view(), count = part.area(), global = part.halo->numbering(),
       to = stack.halo->numbering(), ghosts = stack.halo->ghost_count(),
       offsets = stack.offsets.data(), columns = stack.columns.data(),
       values = stack.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
        for (Index k = p.begin(i) + group.lane; k < p.end(i); k += group.size) {
          const Index j = p.columns[k];
          const Index first_column =
              j < global.owned ? j * place.total + place.first
                               : to.owned + lower_bound(to.ghosts, 0, ghosts,
                                                        global(j) * place.total + place.first);
          for (int d = 0; d < count; ++d) {
            const Index entry = offsets[i * place.total + place.first + d] + (k - p.begin(i));
            columns[entry] = first_column + d;
            values[entry] = p.block(k)[d];
          }
        }
      });
}

}  // namespace

void multiply_components(const Exec& exec, const Matrix& A, const Matrix& B,
                         std::optional<Matrix>& C) {
  const Matrix extended = right_factor(exec, A, B);
  if (!C) C = Matrix{product_pattern(exec, A, extended), A.partition, extended.halo};
  C->height = 1;
  C->width = B.area();
  C->values = {};
  C->values = Array<double>(exec, Size{C->entries()} * C->area());
  component_values(exec, A, extended, *C);
}

Matrix stack_components(const Exec& exec, const std::vector<const Matrix*>& parts) {
  int total = 0;
  for (const Matrix* part : parts) total += part->area();
  require_countable(Size{parts.front()->rows} * total, "auxiliary unknowns");
  const Index rows = parts.front()->rows * total;
  const SharedHalo halo = stacked_halo(exec, parts, total);
  Matrix stack{{rows, halo->extended(), 1, 1, Array<Index>(exec, Size{rows} + 1), {}, {}},
               halo->partition(),
               halo};
  const auto for_each_part = [&](const auto& work) {
    Place place{0, total};
    for (const Matrix* part : parts) {
      work(exec, *part, place, stack);
      place.first += part->area();
    }
  };
  for_each_part(count_entries);
  stack.columns = Array<Index>(exec, counts_to_offsets(exec, stack.offsets));
  stack.values = Array<double>(exec, stack.entries());
  for_each_part(place_entries);
  return stack;
}

}  // namespace plinthos::PLINTHOS_BACKEND
