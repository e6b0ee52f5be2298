<ParameterList name="Plinthos">
  <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
  <Parameter name="Maximum Iterations" type="int" value="40"/>
  <ParameterList name="Preconditioner">
    <Parameter name="type" type="string" value="auxiliary space"/>
    <Parameter name="reuse: type" type="string" value="RP"/>
  </ParameterList>
</ParameterList>
