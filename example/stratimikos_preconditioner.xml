<ParameterList name="Stratimikos">
  <Parameter name="Linear Solver Type" type="string" value="Belos"/>
  <ParameterList name="Linear Solver Types">
    <ParameterList name="Belos">
      <Parameter name="Solver Type" type="string" value="Pseudo Block CG"/>
    </ParameterList>
  </ParameterList>
  <Parameter name="Preconditioner Type" type="string" value="Plinthos"/>
  <ParameterList name="Preconditioner Types">
    <ParameterList name="Plinthos">
      <Parameter name="verbosity" type="string" value="low"/>
    </ParameterList>
  </ParameterList>
</ParameterList>
