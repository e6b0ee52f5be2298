<ParameterList name="Stratimikos">
  <Parameter name="Linear Solver Type" type="string" value="Plinthos"/>
  <ParameterList name="Linear Solver Types">
    <ParameterList name="Plinthos">
      <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
      <Parameter name="Maximum Iterations" type="int" value="60"/>
      <Parameter name="Verbosity" type="int" value="9"/>
    </ParameterList>
  </ParameterList>
</ParameterList>
