// The members of Plinthos::AmgPreconditioner.
#pragma once

#include "Plinthos_AmgPreconditioner.hpp"
#include "trilinos/configuration.hpp"
#include "trilinos/kokkos_lifetime.hpp"
#include "trilinos/timer.hpp"
#include "trilinos/tpetra_session.hpp"
#include "trilinos/valid_list.hpp"

namespace Plinthos {

template <class S, class L, class G, class N>
struct AmgPreconditioner<S, L, G, N>::State {
  Teuchos::RCP<const row_matrix_type> matrix;
  plinthos::Configuration configuration;
  plinthos::Configuration as_computed;  ///< for the transposed hierarchy, which is built on demand
  bool has_transposed = false;
  plinthos::TpetraSession<map_type> tpetra;

  const row_matrix_type& required_matrix() const {
    if (matrix.is_null()) throw plinthos::InputError("there is no matrix: call setMatrix");
    return *matrix;
  }
};

template <class S, class L, class G, class N>
AmgPreconditioner<S, L, G, N>::AmgPreconditioner(const Teuchos::RCP<const row_matrix_type>& A,
                                                 const Teuchos::ParameterList& params)
    : state_(plinthos::make_state<State>()) {
  state_->matrix = A;
  AmgPreconditioner::setParameters(params);
}

template <class S, class L, class G, class N>
AmgPreconditioner<S, L, G, N>::~AmgPreconditioner() {
  plinthos::destroy_state(std::move(state_));
}

template <class S, class L, class G, class N>
void AmgPreconditioner<S, L, G, N>::setParameters(const Teuchos::ParameterList& params) {
  plinthos::Configuration& current = state_->configuration;
  state_->tpetra.configure(current, current.with(params));
}

template <class S, class L, class G, class N>
auto AmgPreconditioner<S, L, G, N>::getValidParameters() const
    -> Teuchos::RCP<const Teuchos::ParameterList> {
  return Teuchos::parameterList(plinthos::valid_flat_parameters());
}

template <class S, class L, class G, class N>
void AmgPreconditioner<S, L, G, N>::setMatrix(const Teuchos::RCP<const row_matrix_type>& A) {
  state_->matrix = A;
  is_initialized_ = is_computed_ = false;
}

template <class S, class L, class G, class N>
auto AmgPreconditioner<S, L, G, N>::getMatrix() const -> Teuchos::RCP<const row_matrix_type> {
  return state_->matrix;
}

template <class S, class L, class G, class N>
void AmgPreconditioner<S, L, G, N>::initialize() {
  const plinthos::Stopwatch watch;
  is_initialized_ = is_computed_ = false;
  state_->tpetra.start(state_->required_matrix(), state_->configuration.settings.backend);
  is_initialized_ = true;
  initializations_.add(watch.seconds());
}

template <class S, class L, class G, class N>
void AmgPreconditioner<S, L, G, N>::compute() {
  plinthos::Configuration& configuration = state_->configuration;
  const plinthos::Timer timer(configuration.timer_label, "setup");
  if (!is_initialized_) initialize();
  const plinthos::Stopwatch watch;
  const plinthos::Settings& settings = configuration.settings;
  plinthos::TpetraSession<map_type>& tpetra = state_->tpetra;
  is_computed_ = false;
  tpetra.start(*state_->matrix, settings.backend);  // it may have been changed since initialize()
  configuration.warn(tpetra.is_root());
  tpetra.follow(state_->matrix, settings.storage, false, [&] {
    tpetra.build_preconditioner(configuration, plinthos::Role::fixed_operator, false);
  });
  state_->as_computed = configuration;
  state_->has_transposed = false;
  is_computed_ = true;
  computations_.add(watch.seconds());
  if (settings.prints_hierarchy && tpetra.is_root() && !configuration.output.is_null()) {
    *configuration.output << tpetra.session().setup_report();
  }
}

template <class S, class L, class G, class N>
void AmgPreconditioner<S, L, G, N>::apply(const multivector_type& X, multivector_type& Y,
                                          Teuchos::ETransp mode, S alpha, S beta) const {
  if (!is_computed_) throw plinthos::InputError("AmgPreconditioner: call compute before apply");
  const bool transposed = mode != Teuchos::NO_TRANS;
  plinthos::TpetraSession<map_type>& tpetra = state_->tpetra;
  if (transposed && !state_->has_transposed) {
    const plinthos::Timer timer(state_->configuration.timer_label, "setup");
    tpetra.build_preconditioner(state_->as_computed, plinthos::Role::fixed_operator, true);
    state_->has_transposed = true;
  }
  const plinthos::Timer timer(state_->configuration.timer_label, "apply");
  if (alpha == 1 && beta == 0) {
    tpetra.precondition(X, Y, transposed);
  } else {
    multivector_type Z(Y.getMap(), Y.getNumVectors(), false);
    tpetra.precondition(X, Z, transposed);
    Y.update(alpha, Z, beta);
  }
  applications_.add(timer.seconds());
}

template <class S, class L, class G, class N>
auto AmgPreconditioner<S, L, G, N>::getDomainMap() const -> Teuchos::RCP<const map_type> {
  return state_->required_matrix().getRangeMap();
}

template <class S, class L, class G, class N>
auto AmgPreconditioner<S, L, G, N>::getRangeMap() const -> Teuchos::RCP<const map_type> {
  return state_->required_matrix().getDomainMap();
}

template <class S, class L, class G, class N>
std::string AmgPreconditioner<S, L, G, N>::getLastReuse() const {
  return is_computed_ ? state_->tpetra.session().setup_report().reuse : "none";
}

template <class S, class L, class G, class N>
std::string AmgPreconditioner<S, L, G, N>::description() const {
  if (!is_computed_) return "\"Plinthos::AmgPreconditioner\": {Computed: false}";
  const plinthos::SetupReport& report = state_->tpetra.session().setup_report();
  return plinthos::text("\"Plinthos::AmgPreconditioner\": {Backend: ", report.backend,
                        ", Method: ", report.method, ", Levels: ", report.levels.size(), '}');
}

template <class S, class L, class G, class N>
void AmgPreconditioner<S, L, G, N>::describe(Teuchos::FancyOStream& out,
                                             Teuchos::EVerbosityLevel level) const {
  if (level == Teuchos::VERB_NONE || !state_->tpetra.is_root()) return;
  out << description() << '\n';
  if (level >= Teuchos::VERB_MEDIUM && is_computed_) out << state_->tpetra.session().setup_report();
}

}  // namespace Plinthos
