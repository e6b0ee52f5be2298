#include "auxiliary/curl_space.hpp"

#include "sparse/product.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Problem CurlSpace::edge_problem(const Problem& faces) {
  const Phase phase(exec_, "curls");
  const Matrix& curl = faces.de_rham->faces->curl;
  Matrix copy = curl.borrow();
  copy.values = copy_of(exec_, curl.values);
  C_ = {exec_, std::move(copy)};
  drop_columns(exec_, Columns::touching, find_fixed(exec_, faces.A), C_);

  std::optional<Matrix> half_product;
  multiply_into(exec_, faces.A, C_.matrix, half_product, Product::right_factor);
  Matrix E = multiply(exec_, C_.transposed, *half_product);
  half_product.reset();
  regularise(exec_, C_.transposed, faces.A, faces.sign, E);
  Problem edges = Problem::of(exec_, std::move(E));
  edges.sign = faces.sign;
  return edges;
}

Matrix CurlSpace::set_up(const AuxiliarySpace& method, Storage storage, const Problem& faces,
                         int stride) {
  edges_.reset();
  const Problem problem = edge_problem(faces);
  const Entities& edges = faces.de_rham->edges;
  NodalSpaces spaces =
      nodal_products_.make(exec_, problem.A, problem.sign, edges, Gradients::without);
  edges_.emplace(exec_, method, storage, problem, spaces, edges.dimension, stride);
  packed_C_ = pack(exec_, C_.matrix, Storage::fp64);
  packed_Ct_ = pack(exec_, C_.transposed, Storage::fp64);
  on_edges_ = Array<double>(exec_, C_.transposed.rows);
  summary_ = summarize(problem.A);
  return std::move(spaces.product);
}

void CurlSpace::smooth_and_restrict(const double* r, NodalVector rhs) {
  const Phase phase(exec_, "curls");
  apply(exec_, packed_Ct_, r, on_edges_.data());
  edges_->smooth_and_restrict(on_edges_.data(), rhs);
}

void CurlSpace::add_correction(NodalVector y, double* z) {
  const Phase phase(exec_, "curls");
  edges_->correct_and_smooth(y, on_edges_.data());
  apply(exec_, packed_C_, on_edges_.data(), z, {1, 1, z});
}

}  // namespace plinthos::PLINTHOS_BACKEND
