#include "coarsening/split_system.hpp"

#include "coarsening/embedded_space.hpp"
#include "comm/sums.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/examine.hpp"
#include "sparse/regroup.hpp"
#include "sparse/remote_rows.hpp"
#include "sparse/sum.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Moves the fixed unknowns' entries out of the whole's diagonal.
void set_fixed_apart(const Exec& exec, Array<double>& diagonal, SplitSystem& split) {
  split.fixed_diagonal = Array<double>(exec, split.fixed.size());
  for_each(exec, "fixed diagonal", split.fixed.size(),
           [row = split.fixed.data(), all = diagonal.data(),
            to = split.fixed_diagonal.data()] PLINTHOS_DEVICE(Size k) {
             to[k] = all[row[k]];
             all[row[k]] = 0;
           });
}

/// s_i = Σ_j B_ij·G_ji / D_j
Array<double> coupling_diagonal(const Exec& exec, const SplitSystem& split, bool is_symmetric) {
  const Matrix& B = split.B;
  const Matrix G = is_symmetric ? split.G.borrow() : with_ghost_rows(exec, split.G, *B.halo);
  const Array<double> diagonal = extend(exec, *B.halo, split.diagonal);
  Array<double> sums(exec, B.rows);
  for_each_lane(exec, "coupling diagonal", B.rows, B.row_lanes(),
                [=, b = B.view(), g = G.view(), d = diagonal.data(),
                 to = sums.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  double sum = 0;
                  for (Index k = b.begin(i) + group.lane; k < b.end(i); k += group.size) {
                    const Index j = b.columns[k];
                    const Index back = is_symmetric ? k : g.find(j, i);
                    if (back >= 0)
                      sum += ratio(b.values[k], d[j]) * (is_symmetric ? b : g).values[back];
                  }
                  sum = group.sum(sum);
                  if (group.lane == 0) to[i] = sum;
                });
  return sums;
}

Array<Index> zeros_of(const Exec& exec, const Array<double>& numbers) {
  return select(exec, static_cast<Index>(numbers.size()),
                [x = numbers.data()] PLINTHOS_DEVICE(Index k) { return x[k] == 0; });
}

int usual_sign(const Exec& exec, const Communicator& comm, const Array<double>& numbers) {
  const auto votes = reduce_over_ranks<Sum, 1>(exec, comm, "count signs", numbers.size(),
                                               [x = numbers.data()] PLINTHOS_DEVICE(Size k) {
                                                 return Values<1>{{ratio(x[k], fabs(x[k]))}};
                                               });
  return votes.at[0] < 0 ? -1 : 1;
}

/// The caller's matrix without the fixed unknowns of its field, and with the given sign.
Matrix given_schur(const Exec& exec, const Matrix& A, const GivenFields& given, const Kind* kind,
                   int sign) {
  const Array<Index> rows =
      select(exec, A.rows,
             [field = given.of_unknown.data(), last = given.count - 1] PLINTHOS_DEVICE(Index i) {
               return field[i] == last;
             });
  const Partition& field = given.schur->partition;
  const Subset kept(exec, field,
                    number_members(exec, field, [=, row = rows.data()] PLINTHOS_DEVICE(Index k) {
                      return kind[row[k]] == Kind::constraint;
                    }));
  Matrix S = submatrix(exec, *given.schur, kept, kept);
  sign *= usual_sign(exec, A.comm(), diagonal_blocks(exec, S));
  combine(exec, S.values.size(), S.values.data(), sign, S.values.data());
  return S;
}

std::shared_ptr<SplitLayout> find_layout(const Exec& exec, const Matrix& A,
                                         const Array<Kind>& kinds, const GivenFields* given) {
  const Kind* kind = kinds.data();
  FreeField free = find_free_field(exec, A, kinds, given);
  Subset constraints(exec, A.partition,
                     number_members(exec, A.partition, [=] PLINTHOS_DEVICE(Index i) {
                       return kind[i] == Kind::constraint;
                     }));
  Array<Index> fixed =
      select(exec, A.rows, [=] PLINTHOS_DEVICE(Index i) { return kind[i] == Kind::fixed; });
  Array<Kind> owned(exec, A.rows);
  copy_items(exec, owned.data(), kind, A.rows);
  return std::make_shared<SplitLayout>(
      SplitLayout{std::move(owned), std::move(free), std::move(constraints), std::move(fixed)});
}

bool still_holds(const Exec& exec, const Matrix& A, const Kind* kind, const SplitLayout& layout) {
  const Size changed = find_first(
      exec, A.rows,
      [=, old = layout.kinds.data()] PLINTHOS_DEVICE(Size i) { return kind[i] != old[i]; });
  return !A.comm().any(changed >= 0) && still_fits(exec, A, layout.free);
}

/// The rigid-body modes serve as its coordinates, so it is sought again when they change.
std::shared_ptr<const EmbeddedSpace> vertex_space(const Exec& exec, const Problem& F,
                                                  SplitLayout& layout) {
  if (!F.is_symmetric || F.modes.count <= F.A.height) return nullptr;
  const auto hash =
      reduce_over_ranks<Sum, 1>(exec, F.A.comm(), "hash modes", F.modes.values.size(),
                                [mode = F.modes.values.data()] PLINTHOS_DEVICE(Size k) {
                                  return Values<1>{{noise(k + 1) * mode[k]}};
                                });
  if (layout.hash_of_modes != hash.at[0]) {
    std::optional<EmbeddedSpace> found = find_vertex_space(exec, F);
    layout.vertex_space = found ? std::make_shared<EmbeddedSpace>(std::move(*found)) : nullptr;
    layout.hash_of_modes = hash.at[0];
  }
  return layout.vertex_space;
}

}  // namespace

std::unique_ptr<SplitSystem> split_into_fields(const Exec& exec, const Problem& problem,
                                               const MatrixFacts& facts,
                                               std::shared_ptr<SplitLayout> last) {
  const Phase phase(exec, "split");
  const Matrix A = problem.A.height > 1 ? ungroup(exec, problem.A) : problem.A.borrow();
  const GivenFields* given = problem.given_fields.get();
  const std::optional<Fields> fields = problem.fields
                                           ? problem.fields->borrow()
                                           : find_fields(exec, A, problem.A.height, facts, given);
  if (!fields) return nullptr;
  const Kind* kind = fields->kinds.data();
  if (last && !still_holds(exec, A, kind, *last)) last.reset();
  auto split = std::make_unique<SplitSystem>(
      SplitSystem{last ? std::move(last) : find_layout(exec, A, fields->kinds, given)});
  const FreeField& free = split->layout->free;
  split->has_hubs = facts.has_hubs;
  split->G = submatrix(exec, A, split->free, split->constraints);
  split->B = submatrix(exec, A, split->constraints, split->free);
  split->C = submatrix(exec, A, split->constraints, split->constraints);

  Array<double> diagonal = diagonal_blocks(exec, A);
  set_fixed_apart(exec, diagonal, *split);
  split->diagonal = split->free.part_of(exec, diagonal);
  split->coupling_diagonal = coupling_diagonal(exec, *split, facts.is_symmetric);
  split->schur_sign = -usual_sign(exec, A.comm(), split->coupling_diagonal);
  if (given != nullptr && given->schur)
    split->given_schur = given_schur(exec, A, *given, kind, split->schur_sign);

  Problem& F = split->F = Problem::of(exec, free_matrix(exec, A, free));
  F.sign = usual_sign(exec, A.comm(), split->diagonal);
  F.is_symmetric = facts.is_symmetric;
  F.copies = free.copies();
  if (F.A.height > 1) F.fixed_rows = zeros_of(exec, split->diagonal);
  // Components that are not coupled have only the constants in their near-nullspace.
  if (const Modes& modes = problem.modes; modes.are_given() && F.copies == 1)
    F.modes = {modes.count, split->free.part_of(exec, modes.values, modes.count)};
  F.embedded_space = vertex_space(exec, F, *split->layout);
  return split;
}

std::shared_ptr<SplitSystem> take_split(const Exec& exec, const Problem& problem) {
  // A failure may have left it on some ranks only.
  std::shared_ptr<SplitSystem> split = std::exchange(problem.split, nullptr);
  if (problem.A.comm().any(!split))
    split = split_into_fields(exec, problem, examine(exec, problem.A).facts);
  if (!split)
    throw InputError("the matrix shows no constraints, which the chosen preconditioner needs");
  return split;
}

Matrix mass_like_schur(const Exec& exec, const SplitSystem& split, double weight) {
  return add(exec, 1, split.C, -weight,
             diagonal_matrix(exec, split.C.partition, split.coupling_diagonal.borrow()));
}

}  // namespace plinthos::PLINTHOS_BACKEND
