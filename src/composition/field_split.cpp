#include "composition/field_split.hpp"

#include "comm/sums.hpp"
#include "composition/convection_term.hpp"
#include "composition/multipliers.hpp"
#include "composition/schur_inverse.hpp"
#include "method/properties.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Whether it keeps a matrix Y ≈ F⁻¹·G, which also gives its Schur complement.
bool stores_gradient(const FieldSplit& method) {
  return method.factorization == Factorization::simple ||
         method.factorization == Factorization::bordered;
}

/// SIMPLE's stand-in for F: the ℓ1 sums of its rows, a little reduced, with the diagonal's signs.
Array<double> l1_diagonal(const Exec& exec, const SplitSystem& split) {
  Array<double> sums(exec, split.free.size());
  for_each(exec, "l1 diagonal", split.free.size(),
           [f = split.F.A.view(), copies = split.F.copies, d = split.diagonal.data(),
            to = sums.data()] PLINTHOS_DEVICE(Index row) {
             const Index i = row / (copies * f.height);
             double sum = 0;
             for (Index k = f.begin(i); k < f.end(i); ++k) {
               for (int c = 0; c < f.width; ++c)
                 sum += fabs(f.block(k)[row % f.height * f.width + c]);
             }
             to[row] = copysign(sum / l1_overweight, d[row]);
           });
  return sums;
}

/// The Rayleigh quotient of D⁻¹·F after one step of inverse iteration from the constant vector.
double least_eigenvalue(const Exec& exec, const SplitSystem& split, const FieldMethod& inverse) {
  const Communicator& comm = split.G.comm();
  Array<double> image(exec, split.free.size());
  comm.checkpoint();
  inverse.solve(split.diagonal.data(), image.data());
  const auto sums = reduce_over_ranks<Sum, 2>(
      exec, comm, "least eigenvalue", image.size(),
      [d = split.diagonal.data(), z = image.data()] PLINTHOS_DEVICE(Size k) {
        return Values<2>{{z[k] * d[k], z[k] * d[k] * z[k]}};
      });
  return larger(ratio(sums.at[0], sums.at[1]), 0.0);
}

/// In fp32, where the field's own method is no wider and the units allow it.
Storage coupling_storage(const Exec& exec, const Matrix& A, Storage of_field) {
  if (of_field == Storage::fp64) return of_field;
  constexpr double range = 1e18;  // leaves half of fp32's exponents to the spread of the entries
  const auto largest = reduce_over_ranks<Largest, 1>(
      exec, A.comm(), "largest entry", A.entries(),
      [value = A.values.data()] PLINTHOS_DEVICE(Size k) { return Values<1>{{fabs(value[k])}}; });
  const bool fits = largest.at[0] < range && largest.at[0] > 1 / range;
  return fits ? Storage::fp32 : Storage::fp64;
}

/// z = r / diagonal on the fixed unknowns. A null r stands for ones.
void divide_fixed(const Exec& exec, const SplitSystem& split, const double* r, double* z) {
  for_each(exec, "fixed unknowns", split.fixed.size(),
           [=, row = split.fixed.data(), d = split.fixed_diagonal.data()] PLINTHOS_DEVICE(Size k) {
             z[row[k]] = ratio(r != nullptr ? r[row[k]] : 1, d[k]);
           });
}

void multiply_fixed(const Exec& exec, const SplitSystem& split, const double* z, double* w) {
  for_each(exec, "fixed unknowns", split.fixed.size(),
           [=, row = split.fixed.data(), d = split.fixed_diagonal.data()] PLINTHOS_DEVICE(Size k) {
             w[row[k]] = d[k] * z[row[k]];
           });
}

/// The reciprocal magnitudes of the diagonals of F and of the mass-like Schur complement.
Array<double> weights_of(const Exec& exec, const SplitSystem& split, Size size, double weight) {
  Array<double> schur = diagonal_blocks(exec, split.C);
  combine(exec, schur.size(), schur.data(), 1, schur.data(), -weight,
          split.coupling_diagonal.data());
  const Array<double> of_free = diagonal_power(exec, split.diagonal, 1, -1);
  const Array<double> of_constraints = diagonal_power(exec, schur, 1, -1);
  Array<double> weights(exec, size);
  split.C.comm().checkpoint();
  split.free.scatter(exec, of_free.data(), weights.data());
  split.constraints.scatter(exec, of_constraints.data(), weights.data());
  divide_fixed(exec, split, nullptr, weights.data());
  return diagonal_power(exec, weights, 1, 1);
}

class FieldSplitPreconditioner : public Preconditioner {
 public:
  FieldSplitPreconditioner(const Builder& build, FieldSplit method, const Problem& problem)
      : build_(build), exec_(build.exec), method_(std::move(method)) {
    set_up(problem, Reuse::none);
  }

  void improve(ConstVector b, Iterate& iterate) override {
    const auto* r = b.as<double>();
    auto* z = iterate.x.as<double>();
    split_->free.gather(exec_, r, r_u_.data());
    split_->constraints.gather(exec_, r, r_p_.data());
    solve_fields();
    split_->free.scatter(exec_, u_.data(), z);
    split_->constraints.scatter(exec_, p_.data(), z);
    divide_fixed(exec_, *split_, r, z);
  }

  void multiply_solution(const double* z, double* w) override {
    const double share = 1 / gradient_gain();  // G·p is this times r_u − reduced
    double* w_u = r_u_.data();
    double* w_p = r_p_.data();
    apply(exec_, F_, u_.data(), w_u, {1, share, r_u_.data(), -share, reduced_.data()}, copies_);
    apply(exec_, lower_, u_.data(), w_p);
    if (corner_) apply(exec_, *corner_, p_.data(), w_p, {1, 1, w_p});
    split_->free.scatter(exec_, w_u, w);
    split_->constraints.scatter(exec_, w_p, w);
    multiply_fixed(exec_, *split_, z, w);
  }

  bool update(const Problem& problem, Reuse reuse) override {
    set_up(problem, reuse);
    return true;
  }

  std::optional<const double*> residual_weights() const override {
    return method_.weighs_residual ? std::optional(weights_.data()) : std::nullopt;
  }

 private:
  void solve_fields() {
    double* u = u_.data();
    double* p = p_.data();
    double* r_u = r_u_.data();
    double* r_p = r_p_.data();
    const Factorization form = method_.factorization;
    if (form != Factorization::diagonal && form != Factorization::upper_triangular) {
      free_field_.solve(r_u, u);
      apply(exec_, lower_, u, r_p, {-1, 1, r_p});
    }
    schur_.solve(exec_, r_p, p);
    if (stores_gradient(method_)) return apply(exec_, upper_, p, u, {-1, 1, u});
    if (form == Factorization::diagonal) {
      combine(exec_, p_.size(), p, relative_sign_, p);
      return free_field_.solve(r_u, u);
    }
    apply(exec_, upper_, p, reduced_.data(), {-gradient_gain(), 1, r_u});
    free_field_.solve(reduced_.data(), u);
  }

  /// Augmenting the first block row adds G·W·r_p = −G·p to r_u.
  double gradient_gain() const {
    return method_.schur == SchurForm::augmented && method_.factorization != Factorization::full
               ? 2
               : 1;
  }

  void set_up(const Problem& problem, Reuse reuse) {
    split_.reset();
    upper_ = {};
    lower_ = {};
    F_ = {};
    corner_.reset();
    traits_.multiplies =
        method_.multiplies && method_.factorization == Factorization::upper_triangular;
    split_ = take_split(exec_, problem);
    SplitSystem& split = *split_;
    relative_sign_ = split.F.sign * split.schur_sign;
    if (method_.weighs_residual)
      weights_ = weights_of(exec_, split, problem.A.scalar_rows(), method_.weight);

    // These read F, which its method then takes.
    SchurInverse::Flow flow;
    if (method_.laplacian && method_.has_convection)
      flow.convection = convection_term(exec_, split);
    if (traits_.multiplies) pack_free_field();
    Matrix Y;
    if (method_.factorization == Factorization::simple)
      Y = divided_gradient(exec_, split, l1_diagonal(exec_, split));
    set_up_free_field(reuse);
    if (method_.laplacian && method_.has_time_step)
      flow.least_eigenvalue = least_eigenvalue(exec_, split, free_field_);
    if (method_.factorization == Factorization::bordered)
      Y = solve_for_border(exec_, split, free_field_);
    schur_.set_up(build_, method_, split, schur_matrix(Y), std::move(flow), reuse);
    pack_couplings(std::move(Y));

    for (Array<double>* vector : {&r_u_, &reduced_, &u_})
      *vector = Array<double>(exec_, split.free.size());
    for (Array<double>* vector : {&r_p_, &p_}) *vector = {exec_, split.constraints.size()};
    traits_.name = name_of(method_);
    traits_.storage = free_field_.traits().storage;
    traits_.levels = free_field_.traits().levels;
    traits_.levels.front() = summarize(problem.A);
  }

  void set_up_free_field(Reuse reuse) {
    const Phase phase(exec_, "free field");
    Problem F = std::move(split_->F);
    if (method_.schur == SchurForm::augmented && !stores_gradient(method_))
      F = augmented_lagrangian(exec_, *split_, std::move(F), method_.weight);
    free_field_.set_up(build_, *method_.free_field, std::move(F), reuse);
  }

  Matrix schur_matrix(const Matrix& Y) {
    const Phase phase(exec_, "schur complement");
    SplitSystem& split = *split_;
    if (stores_gradient(method_)) return schur_through(exec_, split, Y);
    if (method_.schur == SchurForm::product)
      return schur_through(exec_, split, divided_gradient(exec_, split, split.diagonal));
    if (method_.schur != SchurForm::given) return mass_like_schur(exec_, split, method_.weight);
    if (!split.given_schur)
      throw InputError("the Schur complement \"given\" needs a Schur approximation and the fields");
    return std::move(*split.given_schur);
  }

  /// Always a copy, since F itself goes to its method.
  void pack_free_field() {
    const Phase phase(exec_, "packing");
    const Problem& F = split_->F;
    copies_ = F.copies;
    F_ = pack(exec_, F.A, Storage::fp64, {}, {StorageFormat::hybrid});
    F_.halo->reserve(exec_, copies_ * Size{sizeof(double)});
  }

  /// Frees the blocks that are no longer needed. Those in fp64 may be borrowed from.
  void pack_couplings(Matrix Y) {
    const Phase phase(exec_, "packing");
    SplitSystem& split = *split_;
    const bool is_exact = traits_.multiplies || stores_gradient(method_);
    const Storage least = is_exact ? Storage::fp64 : free_field_.traits().storage;
    const auto pack_and_free = [&](Matrix& block) {
      PackedMatrix packed = pack(exec_, block, coupling_storage(exec_, block, least));
      if (packed.storage != Storage::fp64) block = {};
      return packed;
    };
    if (stores_gradient(method_)) {
      Y_ = std::move(Y);
      upper_ = pack_and_free(Y_);
    } else {
      upper_ = pack_and_free(split.G);
    }
    if (is_exact || method_.factorization == Factorization::full) {
      lower_ = pack_plainly(exec_, split.B);
    } else {
      split.B = {};
    }
    if (traits_.multiplies && split.C.comm().any(split.C.entries() > 0))
      corner_ = pack_plainly(exec_, split.C);
  }

  Builder build_;
  const Exec& exec_;
  FieldSplit method_;
  std::shared_ptr<SplitSystem> split_;
  FieldMethod free_field_;
  SchurInverse schur_;
  int relative_sign_ = 1;  ///< makes the diagonal form definite
  Matrix Y_;
  PackedMatrix upper_;  ///< G or Y
  PackedMatrix lower_;  ///< B
  PackedMatrix F_;      ///< these three only if it multiplies
  int copies_ = 1;
  std::optional<PackedMatrix> corner_;
  Array<double> weights_;
  Array<double> r_u_;
  Array<double> r_p_;
  Array<double> reduced_;  ///< r_u − G·p
  Array<double> u_;
  Array<double> p_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_field_split(const Builder& build, const FieldSplit& method,
                                                 const Problem& problem) {
  return std::make_unique<FieldSplitPreconditioner>(build, method, problem);
}

}  // namespace plinthos::PLINTHOS_BACKEND
