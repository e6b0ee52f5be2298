#include "multigrid/krylov_cycle.hpp"

#include "comm/sums.hpp"

namespace plinthos::PLINTHOS_BACKEND {

namespace {

/// With less of it new than this, the second correction is the first again, to within a float.
constexpr double least_new_share = 1e-6;

}  // namespace

KrylovSteps::KrylovSteps(const Exec& exec, Size size, bool has_double_vectors, bool is_definite)
    : is_definite_(is_definite),
      extra_(exec, size, has_double_vectors),
      first_image_(exec, size, has_double_vectors),
      residual_(exec, size, has_double_vectors),
      dots_(exec, 2) {}

// Each step has a correction c, its image v = A·c and a test vector t, which is c or v.
template <class V>
void KrylovSteps::solve_as(const Exec& exec, const PackedMatrix& A, const Cycle& cycle, const V* b,
                           Iterate& iterate) {
  // The ranks that have given a level's rows to one have no use for its sums.
  const Communicator alone(MPI_COMM_NULL);
  const Communicator& comm = A.halo->partition().ranks_in_use() > 1 ? A.halo->comm() : alone;
  const Size size = extra_.size();
  Values<3>* dots = dots_.data();
  V* r = residual_.view().as<V>();

  cycle(b, iterate);
  V* c1 = iterate.x.as<V>();
  V* v1 = first_image_.view().as<V>();
  apply(exec, A, c1, v1, {}, iterate.columns);
  const V* t1 = is_definite_ ? c1 : v1;
  sum_over_ranks(exec, comm, "K dots", size, dots, [=] PLINTHOS_DEVICE(Size k) {
    const double t = t1[k];
    return Values<3>{{t * b[k], t * v1[k], 0}};
  });
  for_each(exec, "K residual", size, [=] PLINTHOS_DEVICE(Size k) {
    r[k] = b[k] - static_cast<V>(ratio(dots->at[0], dots->at[1])) * v1[k];
  });

  Iterate second{extra_.view(), iterate.spare, true, iterate.columns};
  cycle(r, second);
  const V* c2 = second.x.as<V>();
  V* v2 = second.spare.as<V>();
  apply(exec, A, c2, v2, {}, iterate.columns);
  const V* t2 = is_definite_ ? c2 : v2;
  sum_over_ranks(exec, comm, "K dots", size, dots + 1, [=] PLINTHOS_DEVICE(Size k) {
    const double t = t2[k];
    return Values<3>{{t * r[k], t * v2[k], t * v1[k]}};
  });
  for_each(exec, "K combine", size, [=] PLINTHOS_DEVICE(Size k) {
    const double overlap = ratio(dots[1].at[2], dots[0].at[1]);
    const double rest = dots[1].at[1] - overlap * dots[1].at[2];
    const double second_weight = rest > least_new_share * dots[1].at[1] ? dots[1].at[0] / rest : 0;
    const double first_weight = ratio(dots[0].at[0], dots[0].at[1]) - overlap * second_weight;
    c1[k] = static_cast<V>(first_weight * c1[k] + second_weight * c2[k]);
  });
}

void KrylovSteps::solve(const Exec& exec, const PackedMatrix& A, const Cycle& cycle, ConstVector b,
                        Iterate& iterate) {
  with_entry_type(b,
                  [&](auto entry) { solve_as(exec, A, cycle, b.as<decltype(entry)>(), iterate); });
}

}  // namespace plinthos::PLINTHOS_BACKEND
