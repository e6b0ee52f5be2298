<ParameterList name="Plinthos">
  <!-- Symmetric positive definite and scalar: diffusion, pressure, potential. -->
  <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
  <Parameter name="Maximum Iterations" type="int" value="200"/>
  <!-- auto takes the GPU if one is visible; cuda insists on it; host keeps off it. -->
  <Parameter name="Backend" type="string" value="auto"/>
  <!-- Belos's message types, summed: 1 warnings, 2 residuals, 8 hierarchy and outcome, 16 times. -->
  <Parameter name="Verbosity" type="int" value="9"/>
</ParameterList>
