// The families of the gallery.
#pragma once

#include "gallery/assembly.hpp"

namespace plinthos::gallery {

constexpr double pi = 3.14159265358979323846;

/// The seven-point Laplacian on n³ nodes.
Model poisson7(int n);
/// HPCG's 27-point operator on n³ nodes.
Model poisson27(int n);
/// Bilinear elements on n² nodes, for diffusion that is `epsilon` times weaker across `degrees`.
Model rotated(int n, double epsilon, double degrees);
/// Two-point fluxes on n³ thin cells of patchy permeability. Only the two x faces are open.
Model reservoir(int n, double decades, int patch, double vertical);
/// Cross-diffusion of `species` unknowns on n³ cells, each with a patchy diffusivity of its own.
/// Species i and j drive each other's flux with the weight coupling^|i − j|, and neighbouring ones
/// turn into each other at the rate `exchange`.
Model coupled(int n, int species, double decades, double coupling, double exchange);

/// Linear elements for the Laplacian on a jittered mesh of n³ inner nodes.
Model tetrahedra(int n, double jitter, GlobalIndex window);
/// Trilinear elements for linear elasticity on unit cubes of patchy stiffness, clamped at x = 0.
Model elasticity(int n, double poisson, double decades, int length);

/// Upwind convection and diffusion in a recirculating flow, on n³ nodes of the unit cube.
Model convection(int n, double diffusion);
/// One implicit step of the Euler equations with Rusanov's fluxes, on n³ cells.
Model euler(int n, double cfl, double mach);
/// Shallow water at rest on n² staggered cells, open at x = 0 and walled elsewhere.
Model shallow_water(int n, double dx, double depth, double viscosity);

}  // namespace plinthos::gallery
