#include "coarsening/free_field.hpp"

#include "comm/sums.hpp"
#include "sparse/regroup.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Blocks that straddle the true nodes of a finite-element matrix fill up to about 0.85.
constexpr double least_fill = 0.9;
/// Copies may differ by the rounding of their assembly.
constexpr double copy_tolerance = 1e-13;

/// What a sample of the rows shows, if runs of `size` numbers are taken as nodes.
struct NodeFit {
  bool fills_blocks = false;
  bool separates_components = false;
};

NodeFit sample_fit(const Exec& exec, const Matrix& A, const Kind* kind, const GlobalIndex* number,
                   int size) {
  constexpr int samples = 512;
  constexpr int lanes = 32;
  enum Count { entries, blocks, crossings, counts };
  const auto sums = reduce_over_ranks<Sum, counts>(
      exec, A.comm(), "sample nodes", A.rows > 0 ? samples * lanes : 0,
      [=, a = A.view(), rows = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t / lanes) % rows);
        const Index end = kind[i] == Kind::free ? a.end(i) : 0;
        Values<counts> mine{};
        for (Index k = a.begin(i) + static_cast<int>(t % lanes); k < end; k += lanes) {
          const GlobalIndex j = number[a.columns[k]];
          const GlobalIndex before = k > a.begin(i) ? number[a.columns[k - 1]] : -1;
          if (j < 0) continue;
          mine.at[entries] += 1;
          mine.at[blocks] += before < 0 || before / size != j / size ? 1 : 0;
          mine.at[crossings] += a.values[k] != 0 && j % size != number[i] % size ? 1 : 0;
        }
        return mine;
      });
  return {sums.at[entries] > least_fill * size * sums.at[blocks], sums.at[crossings] == 0};
}

struct alignas(8) Column {
  float weight;
  int component;  ///< or −1 outside the field
};

/// Whether the rows of each node repeat one another, each in its own component. They are compared
/// by their products with a pseudo-random vector.
bool has_copies(const Exec& exec, const Matrix& A, const Subset& unknowns, int size) {
  Array<Column> columns(exec, A.halo->extended());
  for_each(exec, "weigh columns", A.rows,
           [=, number = unknowns.renumbering().numbers.data(),
            to = columns.data()] PLINTHOS_DEVICE(Index j) {
             to[j] = {static_cast<float>(noise(number[j] / size + 1)),
                      number[j] < 0 ? -1 : static_cast<int>(number[j] % size)};
           });
  A.halo->update(exec, columns.data());
  Array<double> sums(exec, Size{A.rows} * 2);  // the product, and the scale of its rounding
  for_each_lane(exec, "sign rows", A.rows, A.row_lanes(),
                [a = A.view(), column = columns.data(), to = sums.data()] PLINTHOS_DEVICE(
                    Index i, Group group) {
                  const int own = column[i].component;
                  double product = 0;
                  double scale = 0;
                  walk(
                      group, a.begin(i), own < 0 ? 0 : a.end(i),
                      [=](Index k) { return pair_of(column[a.columns[k]], a.values[k]); },
                      [&](Index /*k*/, Pair<Column, double> entry) {
                        if (entry.first.component < 0) return;
                        const bool crosses = entry.first.component != own;
                        product += entry.second * (crosses ? 2 + own : entry.first.weight);
                        scale += fabs(entry.second);
                      });
                  product = group.sum(product);
                  scale = group.sum(scale);
                  if (group.lane > 0) return;
                  to[Size{i} * 2] = product;
                  to[Size{i} * 2 + 1] = scale;
                });
  const Array<double> by_node = unknowns.part_of(exec, sums, 2);
  return !A.comm().any(
      find_first(exec, unknowns.size(), [=, sum = by_node.data()] PLINTHOS_DEVICE(Size k) {
        return fabs(sum[2 * k] - sum[2 * (k - k % size)]) > copy_tolerance * sum[2 * k + 1];
      }) >= 0);
}

/// Each node's unknown of the first component.
Subset first_components(const Exec& exec, const Partition& whole, const Subset& unknowns,
                        int size) {
  const Renumbering& all = unknowns.renumbering();
  Renumbering first{Array<GlobalIndex>(exec, whole.owned()), all.partition.rescaled(1, size),
                    all.keeps_places};
  for_each(exec, "first components", whole.owned(),
           [=, from = all.numbers.data(), to = first.numbers.data()] PLINTHOS_DEVICE(Index i) {
             to[i] = from[i] % size == 0 ? from[i] / size : -1;
           });
  return {exec, whole, std::move(first)};
}

/// Without the fixed unknowns beyond the last node, and with each node on one rank. Nothing, if the
/// last node is incomplete.
std::optional<Renumbering> in_whole_nodes(const Exec& exec, const Renumbering& plain,
                                          const Kind* kind, int size) {
  const Communicator& comm = plain.partition.comm();
  const GlobalIndex* number = plain.numbers.data();
  const auto past_last_free = reduce_over_ranks<Largest, 1>(
      exec, comm, "last free unknown", plain.numbers.size(), [=] PLINTHOS_DEVICE(Size i) {
        return Values<1>{{kind[i] == Kind::free ? static_cast<double>(number[i] + 1) : 0}};
      });
  const auto whole = [=](GlobalIndex count) { return divide_up<GlobalIndex>(count, size) * size; };
  const GlobalIndex total = whole(static_cast<GlobalIndex>(past_last_free.at[0]));
  if (total > plain.partition.total()) return {};
  const auto start = [&](int rank) { return smaller(whole(plain.partition.start(rank)), total); };
  const int rank = comm.rank();
  Renumbering nodes{Array<GlobalIndex>(exec, plain.numbers.size()),
                    Partition(comm, static_cast<Index>(start(rank + 1) - start(rank))),
                    !comm.any(start(rank) > plain.partition.first())};
  for_each(exec, "trim", plain.numbers.size(),
           [=, to = nodes.numbers.data()] PLINTHOS_DEVICE(Size i) {
             to[i] = number[i] < total ? number[i] : -1;
           });
  return nodes;
}

/// Node k holds unknown k of each of the caller's fields but the last, if those are equally large.
std::optional<Renumbering> interleaved(const Exec& exec, const Partition& whole,
                                       const GivenFields& given) {
  const int size = given.count - 1;
  const Index* field = given.of_unknown.data();
  Renumbering nodes{Array<GlobalIndex>(exec, whole.owned()), {}, false};
  exec.queue_fill(nodes.numbers.data(), 0xff, nodes.numbers.bytes());
  for (int c = 0; c < size; ++c) {
    const Renumbering one =
        number_members(exec, whole, [=] PLINTHOS_DEVICE(Index i) { return field[i] == c; });
    if (c == 0) nodes.partition = one.partition.rescaled(size, 1);
    if (one.partition.total() * size != nodes.partition.total()) return {};
    for_each(exec, "interleave fields", whole.owned(),
             [=, from = one.numbers.data(), to = nodes.numbers.data()] PLINTHOS_DEVICE(Index i) {
               if (from[i] >= 0) to[i] = from[i] * size + c;
             });
  }
  return nodes;
}

/// As copies or in blocks, whichever the fit allows and the matrix bears out.
std::optional<FreeField> with_nodes(const Exec& exec, const Matrix& A,
                                    std::optional<Renumbering> nodes, int size, NodeFit fit) {
  if (!nodes) return {};
  Subset unknowns(exec, A.partition, std::move(*nodes));
  if (fit.separates_components && has_copies(exec, A, unknowns, size)) {
    Subset first = first_components(exec, A.partition, unknowns, size);
    return FreeField{std::move(unknowns), size, std::move(first)};
  }
  if (!fit.fills_blocks) return {};
  return FreeField{std::move(unknowns), size};
}

std::optional<FreeField> with_consecutive_nodes(const Exec& exec, const Matrix& A, const Kind* kind,
                                                const Renumbering& plain) {
  const Array<GlobalIndex> numbers = extend(exec, *A.halo, plain.numbers);
  for (const int size : {3, 2}) {
    const NodeFit fit = sample_fit(exec, A, kind, numbers.data(), size);
    if (!fit.fills_blocks && !fit.separates_components) continue;
    if (auto field = with_nodes(exec, A, in_whole_nodes(exec, plain, kind, size), size, fit))
      return field;
  }
  return {};
}

}  // namespace

FreeField find_free_field(const Exec& exec, const Matrix& A, const Array<Kind>& kinds,
                          const GivenFields* given) {
  const Phase phase(exec, "free field");
  const Kind* kind = kinds.data();
  Renumbering free = number_members(exec, A.partition,
                                    [=] PLINTHOS_DEVICE(Index i) { return kind[i] == Kind::free; });
  std::optional<FreeField> field = with_consecutive_nodes(exec, A, kind, free);
  if (!field) {  // as where rollers or a slip wall fix only some unknowns of a node
    const Renumbering with_fixed = number_members(
        exec, A.partition, [=] PLINTHOS_DEVICE(Index i) { return kind[i] != Kind::constraint; });
    if (with_fixed.partition.total() > free.partition.total())
      field = with_consecutive_nodes(exec, A, kind, with_fixed);
  }
  if (!field && given != nullptr && given->count > 2) {
    field = with_nodes(
        exec, A, interleaved(exec, A.partition, *given), given->count - 1,
        {/*fills_blocks=*/true, /*separates_components=*/given->count - 1 <= copy_columns});
  }
  if (field) return std::move(*field);
  return {Subset(exec, A.partition, std::move(free))};
}

bool still_fits(const Exec& exec, const Matrix& A, const FreeField& field) {
  return field.copies() == 1 || has_copies(exec, A, field.unknowns, field.node_size);
}

Matrix free_matrix(const Exec& exec, const Matrix& A, const FreeField& field) {
  if (const auto& first = field.first_components) return submatrix(exec, A, *first, *first);
  Matrix F = submatrix(exec, A, field.unknowns, field.unknowns);
  return field.node_size > 1 ? regroup(exec, F, field.node_size) : std::move(F);
}

}  // namespace plinthos::PLINTHOS_BACKEND
