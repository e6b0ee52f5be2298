#include "auxiliary/auxiliary_space.hpp"

#include "auxiliary/curl_space.hpp"
#include "exec/primitives.hpp"
#include "sparse/components.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Storage storage_for(Precision precision) {
  if (precision == Precision::automatic) return is_gpu ? Storage::fp16 : Storage::fp32;
  if (precision == Precision::fp16) return Storage::fp16;
  return precision == Precision::fp32 ? Storage::fp32 : Storage::fp64;
}

template <class T>
bool are_equal(const Exec& exec, const Array<T>& a, const Array<T>& b) {
  return a.size() == b.size() &&
         find_first(exec, a.size(), [x = a.data(), y = b.data()] PLINTHOS_DEVICE(Size k) {
           return x[k] != y[k];
         }) < 0;
}

/// Collective.
bool have_same_pattern(const Exec& exec, const Matrix& A, const Matrix& B) {
  return !A.comm().any(
      A.halo->owned() != B.halo->owned() || !are_equal(exec, A.halo->ghosts(), B.halo->ghosts()) ||
      !are_equal(exec, A.offsets, B.offsets) || !are_equal(exec, A.columns, B.columns));
}

bool have_same_mesh(const Exec& exec, const DeRham& a, const DeRham& b) {
  return a.faces.has_value() == b.faces.has_value() &&
         have_same_pattern(exec, a.edges.vertices, b.edges.vertices) &&
         (!a.faces || have_same_pattern(exec, a.faces->curl, b.faces->curl));
}

class AuxiliarySpacePreconditioner : public Preconditioner {
 public:
  AuxiliarySpacePreconditioner(const Builder& build, AuxiliarySpace method, const Problem& problem)
      : build_(build), exec_(build.exec), method_(std::move(method)) {
    set_up(problem, Reuse::none);
  }

  void improve(ConstVector b, Iterate& iterate) override {
    const auto* r = b.as<double>();
    auto* z = iterate.x.as<double>();
    // For faces, the stack has their own Π first and then that of the edges.
    const int edges_first = mesh_->edges.dimension;
    unknowns_->smooth_and_restrict(r, {rhs_.data(), stride_, 0});
    if (curls_) curls_->smooth_and_restrict(r, {rhs_.data(), stride_, edges_first});
    nodal_->solve(rhs_.data(), solution_.data());
    unknowns_->correct_and_smooth({solution_.data(), stride_, 0}, z);
    if (curls_) curls_->add_correction({solution_.data(), stride_, edges_first}, z);
  }

  bool update(const Problem& problem, Reuse reuse) override {
    if (!problem.de_rham || !have_same_mesh(exec_, *mesh_, *problem.de_rham)) return false;
    set_up(problem, reuse);
    return true;
  }

 private:
  void set_up(const Problem& problem, Reuse reuse) {
    const Phase phase(exec_, "auxiliary space");
    mesh_ = problem.de_rham;
    unknowns_.reset();
    stack_.reset();
    traits_.name = "auxiliary space";
    traits_.storage = storage_for(method_.precision);
    traits_.levels = {summarize(problem.A)};

    const int old_stride = stride_;
    stack_ = Problem::of(exec_, mesh_->faces ? set_up_faces(problem) : set_up_edges(problem));
    stack_->sign = problem.sign;
    stack_->is_symmetric = problem.is_symmetric;
    if (!nodal_ || stride_ != old_stride || !nodal_->update(*stack_, reuse)) {
      nodal_.reset();
      nodal_ = build_(*method_.nodal, *stack_);
    }
    rhs_ = Array<double>(exec_, stack_->A.rows);
    solution_ = Array<double>(exec_, stack_->A.rows);

    const Traits& inner = nodal_->traits();
    if (!inner.borrows_problem) stack_.reset();
    traits_.storage = std::min(traits_.storage, inner.storage);
    traits_.levels.insert(traits_.levels.end(), inner.levels.begin(), inner.levels.end());
  }

  /// These two return the stack.
  Matrix set_up_edges(const Problem& problem) {
    const int dimension = mesh_->edges.dimension;
    const NodalSpaces spaces =
        products_.make(exec_, problem.A, problem.sign, mesh_->edges, Gradients::with);
    stride_ = spaces.product.area();
    unknowns_.emplace(exec_, method_, traits_.storage, problem, spaces, dimension, stride_);
    return stack_components(exec_, {&spaces.product});
  }

  Matrix set_up_faces(const Problem& problem) {
    const Entities& faces = mesh_->faces->entities;
    const NodalSpaces spaces =
        products_.make(exec_, problem.A, problem.sign, faces, Gradients::without);
    stride_ = 2 * faces.dimension;
    unknowns_.emplace(exec_, method_, traits_.storage, problem, spaces, faces.dimension, stride_);
    if (!curls_) curls_.emplace(exec_);
    const Matrix edge_product = curls_->set_up(method_, traits_.storage, problem, stride_);
    traits_.levels.push_back(curls_->summary());
    return stack_components(exec_, {&spaces.product, &edge_product});
  }

  Builder build_;
  const Exec& exec_;
  AuxiliarySpace method_;
  std::shared_ptr<const DeRham> mesh_;
  NodalProducts products_;
  std::optional<SmoothedSpace> unknowns_;
  std::optional<CurlSpace> curls_;  ///< for faces
  std::optional<Problem> stack_;    ///< kept only if the nodal method borrows it
  std::unique_ptr<Preconditioner> nodal_;
  int stride_ = 0;  ///< the stack's unknowns for each vertex
  Array<double> rhs_;
  Array<double> solution_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_auxiliary_space(const Builder& build,
                                                     const AuxiliarySpace& method,
                                                     const Problem& problem) {
  if (!problem.de_rham) {
    throw InputError(
        "the method \"auxiliary space\" needs the discrete gradient and the vertices' coordinates "
        "(D0 and Coordinates in the user data, or --gradient and --coordinates), and works only on "
        "the finest level");
  }
  return std::make_unique<AuxiliarySpacePreconditioner>(build, method, problem);
}

}  // namespace plinthos::PLINTHOS_BACKEND
