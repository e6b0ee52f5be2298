// Tpetra's version of a model of edge or face elements.
#pragma once

#include "models.hpp"
#include "support/whitney.hpp"

namespace plinthos::test {

struct WhitneyObjects {
  RCP<CrsMatrix> A;
  RCP<CrsMatrix> gradient;
  RCP<CrsMatrix> curl;  ///< null for edges
  RCP<MultiVector> coordinates;

  WhitneyObjects(const WhitneyModel& model, Spread spread) {
    const auto map_of = [=](GlobalIndex size) { return node_map(static_cast<int>(size), spread); };
    const auto unknowns = map_of(model.A.size);
    const auto edges = map_of(model.gradient.rows.size);
    const auto vertices = map_of(model.gradient.columns);
    A = matrix_of(model.A, unknowns, unknowns);
    gradient = matrix_of(model.gradient.rows, edges, vertices);
    if (model.curl) curl = matrix_of(model.curl->rows, unknowns, edges);
    coordinates = rcp(new MultiVector(vertices, 3));
    for (int i = 0; i < static_cast<int>(coordinates->getLocalLength()); ++i) {
      const auto& point = model.vertices[vertices->getGlobalElement(i) - vertices->getIndexBase()];
      for (int d = 0; d < 3; ++d) coordinates->replaceLocalValue(i, d, point[d]);
    }
  }

 private:
  static RCP<CrsMatrix> matrix_of(const Model& model, const RCP<const Map>& rows,
                                  const RCP<const Map>& domain) {
    const auto matrix = rcp(new CrsMatrix(rows, 64));
    for (const Model::Entry& entry : model.entries) {
      const GO row = entry.row + rows->getIndexBase();
      const GO column = entry.column + domain->getIndexBase();
      if (rows->isNodeGlobalElement(row)) matrix->insertGlobalValues(row, 1, &entry.value, &column);
    }
    matrix->fillComplete(domain, rows);
    return matrix;
  }
};

/// The options of such a list, without its objects.
inline ParameterList refmaxwell_list() {
  ParameterList list;
  list.set("parameterlist: syntax", "muelu").set("refmaxwell: mode", "additive");
  list.set("refmaxwell: disable addon", false).set("refmaxwell: use as preconditioner", true);
  list.set("smoother: type", "CHEBYSHEV").set("multigrid algorithm", "unsmoothed");
  list.sublist("smoother: params")
      .set("chebyshev: degree", 2)
      .set("chebyshev: ratio eigenvalue", 5.4);
  list.sublist("refmaxwell: 11list").set("number of equations", 3).set("coarse: max size", 2500);
  list.sublist("refmaxwell: 22list").set("smoother: type", "CHEBYSHEV");
  return list;
}

}  // namespace plinthos::test
