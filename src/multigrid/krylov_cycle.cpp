#include "multigrid/krylov_cycle.hpp"

#include "comm/sums.hpp"

namespace plinthos::PLINTHOS_BACKEND {

template <class V>
KrylovSteps<V>::KrylovSteps(const Exec& exec, Size size, bool is_definite)
    : is_definite_(is_definite),
      extra_(exec, size),
      first_image_(exec, size),
      residual_(exec, size),
      dots_(exec, 2) {}

// Each step has a correction c, its image v = A·c and a test vector t, which is c or v.
template <class V>
void KrylovSteps<V>::solve(const Exec& exec, const PackedMatrix& A, const Cycle& cycle, const V* b,
                           Iterate<V>& iterate) {
  const Communicator& comm = A.halo->comm();
  const Size size = extra_.size();
  Values<3>* dots = dots_.data();
  V* r = residual_.data();

  cycle(b, iterate);
  V* c1 = iterate.x;
  V* v1 = first_image_.data();
  apply(exec, A, c1, v1);
  const V* t1 = is_definite_ ? c1 : v1;
  sum_over_ranks(exec, comm, "K dots", size, dots, [=] PLINTHOS_DEVICE(Size k) {
    const double t = t1[k];
    return Values<3>{{t * b[k], t * v1[k], 0}};
  });
  for_each(exec, "K residual", size, [=] PLINTHOS_DEVICE(Size k) {
    r[k] = b[k] - static_cast<V>(ratio(dots->at[0], dots->at[1])) * v1[k];
  });

  Iterate<V> second{extra_.data(), iterate.spare};
  cycle(r, second);
  const V* c2 = second.x;
  V* v2 = second.spare;
  apply(exec, A, c2, v2);
  const V* t2 = is_definite_ ? c2 : v2;
  sum_over_ranks(exec, comm, "K dots", size, dots + 1, [=] PLINTHOS_DEVICE(Size k) {
    const double t = t2[k];
    return Values<3>{{t * r[k], t * v2[k], t * v1[k]}};
  });
  for_each(exec, "K combine", size, [=] PLINTHOS_DEVICE(Size k) {
    const double overlap = ratio(dots[1].at[2], dots[0].at[1]);
    const double rest = dots[1].at[1] - overlap * dots[1].at[2];
    const double second_weight = rest > 1e-6 * dots[1].at[1] ? dots[1].at[0] / rest : 0;
    const double first_weight = ratio(dots[0].at[0], dots[0].at[1]) - overlap * second_weight;
    c1[k] = static_cast<V>(first_weight * c1[k] + second_weight * c2[k]);
  });
}

template class KrylovSteps<float>;
template class KrylovSteps<double>;

}  // namespace plinthos::PLINTHOS_BACKEND
