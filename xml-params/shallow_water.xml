<ParameterList name="Plinthos">
  <!-- A saddle point, such as shallow water or incompressible flow. Plinthos finds the constraints
       itself, so leave the smoother and the Krylov method to it. -->
  <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
  <Parameter name="Verbosity" type="int" value="9"/>
  <ParameterList name="Preconditioner">
    <!-- The unknowns of a cell, which are numbered together: surface, u, v. Leave this out if each
         field is numbered by itself. -->
    <Parameter name="number of equations" type="int" value="3"/>
  </ParameterList>
</ParameterList>
