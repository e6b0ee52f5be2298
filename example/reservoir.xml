<ParameterList name="Plinthos">
  <Parameter name="Convergence Tolerance" type="double" value="1e-6"/>
  <Parameter name="Maximum Iterations" type="int" value="20"/>
  <ParameterList name="Preconditioner">
    <!-- The default finds CPR too. Naming it skips the test, and rules out the other methods. -->
    <Parameter name="type" type="string" value="CPR"/>
  </ParameterList>
</ParameterList>
