// The discrete gradient and curl of the user data, as the engine takes them.
#pragma once

#include "trilinos/rectangle_view.hpp"
#include "trilinos/user_data.hpp"

namespace plinthos {

template <class Map>
struct DerivativeViews {
  RectangleView<Map> curl;
  RectangleView<Map> gradient;

  /// Collective. Checks that the maps fit: from the matrix's `rows` through D1 and D0 to the
  /// coordinates.
  DerivativeViews(const Communicator& comm, const Map& rows, const UserData<Map>& data,
                  Location location)
      : curl(comm, data.curl, "D1", rows, "the matrix's", location),
        gradient(comm, data.gradient, "D0", data.curl.is_null() ? rows : *data.curl->getDomainMap(),
                 data.curl.is_null() ? "the matrix's" : "D1's domain map", location) {
    if (data.gradient.is_null() || comm.any(data.coordinates.is_null())) return;
    if (!are_same(comm, *data.coordinates->getMap(), *data.gradient->getDomainMap())) {
      throw InputError(
          "\"Preconditioner/user data/Coordinates\" must have D0's domain map, since with D0 they "
          "are the vertices'");
    }
  }
};

}  // namespace plinthos
