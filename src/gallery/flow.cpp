// Nonsymmetric problems from fluid flow.
#include <algorithm>
#include <cmath>

#include "gallery/models.hpp"

namespace plinthos::gallery {
namespace {

/// sin(phase + i·step) for i below `count`.
std::vector<double> sines(int count, double step, double phase) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = std::sin(phase + i * step);
  return values;
}

/// The derivative of Euler's flux along `axis` by density, momentum and energy, at the velocity u,
/// in air whose speed of sound is 1.
std::array<double, 25> flux_jacobian(const std::array<double, 3>& u, int axis) {
  constexpr double g = 0.4;  // γ − 1
  const double kinetic = (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) / 2;
  const double enthalpy = 1 / g + kinetic;
  const std::array<double, 5> pressure_slope{g * kinetic, -g * u[0], -g * u[1], -g * u[2], g};
  const std::array<double, 5> carried{1, u[0], u[1], u[2], enthalpy};
  // The flux is u[axis] times (ρ, ρu, E + p), plus p in the momentum along the axis.
  std::array<double, 25> jacobian{};
  for (int k = 0; k < 5; ++k) {
    jacobian[5 * k + k] += u[axis];
    jacobian[5 * k] -= carried[k] * u[axis];
    jacobian[5 * k + 1 + axis] += carried[k];
    jacobian[5 * (1 + axis) + k] += pressure_slope[k];
    jacobian[5 * 4 + k] += u[axis] * pressure_slope[k];
  }
  return jacobian;
}

}  // namespace

Model convection(int n, double diffusion) {
  const double h = pi / (n + 1);
  const std::vector<double> sine = sines(n, h, h);
  const std::vector<double> cosine = sines(n, h, h + pi / 2);
  const auto couple = [=](const Node& node, double* entries) {
    const double east = sine[node[0]] * cosine[node[1]];
    const double north = -cosine[node[0]] * sine[node[1]];
    const std::array<double, 3> wind{east, north, -2 * east * north};
    for (int axis = 0; axis < 3; ++axis) {
      const double peclet = wind[axis] / (diffusion * (n + 1));
      entries[face(axis, -1)] = -1 - std::max(peclet, 0.0);
      entries[face(axis, 1)] = -1 - std::max(-peclet, 0.0);
      entries[0] += 2 + std::abs(peclet);
    }
  };
  return {{{n, n, n}}, faces(3), 1, couple};
}

Model euler(int n, double cfl, double mach) {
  const Grid grid{{n, n, n}};
  const Stencil stencil = faces(3);
  const std::vector<double> sine = sines(n, 2 * pi / n, pi / n);
  const double fastest_wave = 1 + 1.3 * mach;
  const auto couple = [=](const Node& cell, double* blocks) {
    for (int k = 0; k < 5; ++k) blocks[6 * k] = 3 * fastest_wave * (1 + 1 / cfl);
    for (int axis = 0; axis < 3; ++axis) {
      for (const int sign : {-1, 1}) {
        const Node other = moved(cell, stencil[face(axis, sign)]);
        if (!grid.contains(other)) continue;
        const auto swirl = [&](int along) { return 0.3 * mach * sine[other[along]]; };
        const auto jacobian = flux_jacobian({mach + swirl(1), swirl(2), swirl(0)}, axis);
        double* block = blocks + 25 * face(axis, sign);
        for (int k = 0; k < 25; ++k) block[k] = 0.5 * sign * jacobian[k];
        for (int k = 0; k < 5; ++k) block[6 * k] -= 0.5 * fastest_wave;
      }
    }
  };
  return {grid, stencil, 5, couple};
}

// A cell holds its surface height and the velocities on its east and north faces.
Model shallow_water(int n, double dx, double depth, double viscosity) {
  constexpr double gravity = 9.81;
  constexpr double manning = 0.012;
  const double friction = 1e-8 * gravity * manning * manning / std::pow(depth, 4.0 / 3);
  const double k = viscosity / (dx * dx);
  const auto couple = [=](const Node& cell, double* blocks) {
    constexpr int centre = 0;
    constexpr int surface = 0;
    const auto entry = [&](int step, int row, int column) -> double& {
      return blocks[9 * step + 3 * row + column];
    };
    // At an end of a line of velocities, the missing neighbour mirrors the other one.
    const auto diffuse = [&](int velocity, int axis, int last) {
      entry(centre, velocity, velocity) += 2 * k;
      entry(face(axis, -1), velocity, velocity) = cell[axis] == last ? -2 * k : -k;
      if (cell[axis] < last)
        entry(face(axis, 1), velocity, velocity) = cell[axis] == 0 ? -2 * k : -k;
    };
    const bool is_open = cell[0] == 0;
    if (is_open) entry(centre, surface, surface) = 1;
    for (int axis = 0; axis < 2; ++axis) {
      const int velocity = 1 + axis;
      if (!is_open) entry(face(axis, -1), surface, velocity) = -depth / dx;
      if (cell[axis] == n - 1) {  // the face is a wall
        entry(centre, velocity, velocity) = 1;
        continue;
      }
      if (!is_open) entry(centre, surface, velocity) = depth / dx;
      entry(centre, velocity, surface) = -gravity / dx;
      entry(face(axis, 1), velocity, surface) = gravity / dx;
      entry(centre, velocity, velocity) = friction;
      diffuse(velocity, 1 - axis, n - 1);
      if (!is_open || axis == 1) diffuse(velocity, axis, n - 2);
    }
  };
  return {{{n, n, 1}}, faces(2), 3, couple};
}

}  // namespace plinthos::gallery
