<ParameterList name="Plinthos">
  <!-- Solid mechanics in three dimensions. For the rigid-body modes, also give the nodes'
       coordinates: "user data" / "Coordinates" from C++, or the driver's option. -->
  <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
  <Parameter name="Verbosity" type="int" value="9"/>
  <ParameterList name="Preconditioner">
    <!-- Displacements for each node. A block matrix tells this itself. -->
    <Parameter name="number of equations" type="int" value="3"/>
  </ParameterList>
</ParameterList>
