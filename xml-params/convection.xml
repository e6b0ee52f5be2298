<ParameterList name="Plinthos">
  <!-- Nonsymmetric: convection with diffusion, or implicit flow. -->
  <Parameter name="Krylov Method" type="string" value="GMRES"/>
  <!-- The restart length. A longer one is sturdier, and takes more memory. -->
  <Parameter name="Num Blocks" type="int" value="50"/>
  <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
  <Parameter name="Verbosity" type="int" value="9"/>
</ParameterList>
