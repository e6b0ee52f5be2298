#include "krylov/residual_norm.hpp"

#include "comm/sums.hpp"
#include "exec/error.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int at_once = ResidualNorm::components_at_once;

/// Reduces |x| / unit, or its square, over this rank's nodes, for the components from `first` on.
template <class Op>
void reduce_components(const Exec& exec, const double* x, Size nodes, NormOptions options,
                       int first, double unit, Values<at_once>* result) {
  reduce<Op>(exec, "component norms", nodes, result, [=] PLINTHOS_DEVICE(Size node) {
    Values<at_once> terms{};
    PLINTHOS_UNROLL
    for (int c = 0; c < at_once; ++c) {
      if (first + c >= options.components) continue;
      const double size = fabs(x[node * options.components + first + c]) / unit;
      terms.at[c] = options.type == NormType::l2 ? square(size) : size;
    }
    return terms;
  });
}

}  // namespace

ResidualNorm::ResidualNorm(const Exec& exec, const Communicator& comm, Size size,
                           const NormOptions& options)
    : exec_(exec), comm_(comm), size_(size), options_(options), euclidean_(exec, comm) {
  if (options.components < 1 || size % options.components != 0) {
    throw InputError(text("a norm for each of ", options.components, " components does not fit ",
                          size, " rows"));
  }
  units_.assign(options.components, 1);
  if (!options.is_euclidean()) parts_ = {exec, divide_up(options.components, at_once)};
}

Norms ResidualNorm::operator()(const double* x, double euclidean_norm) {
  const int components = options_.components;
  if (options_.is_euclidean() || euclidean_norm == 0 || !std::isfinite(euclidean_norm))
    return Norms(components, euclidean_norm);
  const bool is_max = options_.type == NormType::max;
  const auto reduce_some = is_max ? reduce_components<Largest> : reduce_components<Sum>;
  for (int first = 0; first < components; first += at_once) {
    reduce_some(exec_, x, size_ / components, options_, first, euclidean_norm,
                parts_.data() + first / at_once);
  }
  Norms norms =
      comm_.reduce(download(exec_, reinterpret_cast<const double*>(parts_.data()), components),
                   is_max ? Reduction::max : Reduction::sum);
  for (int c = 0; c < components; ++c) {
    const double norm = options_.type == NormType::l2 ? std::sqrt(norms[c]) : norms[c];
    norms[c] = norm * (euclidean_norm / units_[c]);
  }
  return norms;
}

void fill_with_mean(const Exec& exec, const Communicator& comm, Size size, const double* x,
                    double* y) {
  const Values<2> sums =
      reduce_over_ranks<Sum, 2>(exec, comm, "mean", size, [=] PLINTHOS_DEVICE(Size k) {
        return Values<2>{{x[k], 1}};
      });
  const double mean = ratio(sums.at[0], sums.at[1]);
  for_each(exec, "fill", size, [=] PLINTHOS_DEVICE(Size k) { y[k] = mean; });
}

}  // namespace plinthos::PLINTHOS_BACKEND
