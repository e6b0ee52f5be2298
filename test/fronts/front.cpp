#include "fronts/front.hpp"

#include <algorithm>
#include <cmath>

namespace plinthos::test {

void Application::set_matrix(const Model& model, MPI_Comm comm, std::vector<int> owners) {
  int me = 0;
  if (comm != MPI_COMM_NULL) MPI_Comm_rank(comm, &me);
  owners.resize(model.size / model.node_size);
  share_ = {comm, std::move(owners), {}, {}};
  for (std::size_t node = 0; node < share_.owners.size(); ++node) {
    if (share_.owners[node] == me) share_.nodes.push_back(static_cast<GlobalIndex>(node));
  }
  take_rows(model);
  front_->set_matrix(share_);
}

void Application::set_values(const Model& model) {
  take_rows(model);
  front_->set_values(share_);
}

// Scalars keep the model's order and its repeats.
void Application::take_rows(const Model& model) {
  model_ = model;
  const Size size = model.node_size;
  std::vector<std::vector<Model::Entry>> by_node(share_.owners.size());
  for (const Model::Entry& entry : model.entries) by_node[entry.row / size].push_back(entry);
  HostMatrix& A = share_.rows = {};
  A.block_size = model.node_size;
  for (const GlobalIndex node : share_.nodes) {
    for (const auto& [row, column, value] : by_node[node]) {
      const auto begin = size == 1 ? A.columns.end() : A.columns.begin() + A.offsets.back();
      const Size block = std::find(begin, A.columns.end(), column / size) - A.columns.begin();
      if (block == static_cast<Size>(A.columns.size())) A.columns.push_back(column / size);
      A.values.resize(A.columns.size() * size * size, 0.0);
      A.values[(block * size + row % size) * size + column % size] += value;
    }
    A.offsets.push_back(static_cast<Index>(A.columns.size()));
  }
}

Numbers Application::own_part(const Numbers& all) const {
  Numbers part;
  for (const GlobalIndex node : share_.nodes) {
    const auto first = all.begin() + node * model_.node_size;
    part.insert(part.end(), first, first + model_.node_size);
  }
  return part;
}

Numbers Application::gathered(const Numbers& part) const {
  const std::size_t size = model_.node_size;
  Numbers all(model_.size);
  for (std::size_t k = 0; k < part.size(); ++k)
    all[share_.nodes[k / size] * size + k % size] = part[k];
  if (share_.comm != MPI_COMM_NULL) {
    MPI_Allreduce(MPI_IN_PLACE, all.data(), static_cast<int>(all.size()), MPI_DOUBLE, MPI_SUM,
                  share_.comm);
  }
  return all;
}

bool Application::solve(const Numbers& b, Numbers& x) {
  Numbers part = own_part(x);
  try {
    const bool converged = front_->solve(own_part(b), part);
    x = gathered(part);
    return converged;
  } catch (const InputError&) {
    x = gathered(part);
    throw;
  }
}

double Application::residual(const Numbers& b, const Numbers& x) const {
  const Numbers product = model_.times(x);
  double norm = 0;
  for (std::size_t i = 0; i < b.size(); ++i) norm = std::hypot(norm, b[i] - product[i]);
  return norm;
}

testing::AssertionResult Application::solves(const Numbers& b) {
  Numbers x(b.size());
  const double first = residual(b, x);
  const bool converged = solve(b, x);
  const double last = residual(b, x);
  // The engine and this check round b − Ax differently.
  return testing::AssertionResult(converged && last <= 1.01e-8 * first)
         << "converged " << converged << ", from " << first << " to " << last;
}

testing::AssertionResult Application::solves() {
  Numbers x(model_.size);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::sin(i + 1);
  return solves(model_.times(x));
}

Model with_empty_row(int size, GlobalIndex row) {
  Model model{size, {}};
  for (const Model::Entry& entry : laplacian(std::vector{size}).entries) {
    if (entry.row != row) model.entries.push_back(entry);
  }
  return model;
}

}  // namespace plinthos::test
