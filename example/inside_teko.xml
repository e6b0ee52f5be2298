<ParameterList>
  <ParameterList name="Whole">
    <Parameter name="Linear Solver Type" type="string" value="Belos"/>
    <Parameter name="Preconditioner Type" type="string" value="None"/>
    <ParameterList name="Linear Solver Types">
      <ParameterList name="Belos">
        <ParameterList name="Solver Types">
          <ParameterList name="Pseudo Block GMRES">
            <Parameter name="Convergence Tolerance" type="double" value="1e-9"/>
            <Parameter name="Maximum Iterations" type="int" value="200"/>
          </ParameterList>
        </ParameterList>
      </ParameterList>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Blocks">
    <Parameter name="Preconditioner Type" type="string" value="Plinthos"/>
  </ParameterList>
</ParameterList>
