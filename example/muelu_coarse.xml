<ParameterList name="MueLu">
  <Parameter name="max levels" type="int" value="2"/>
  <Parameter name="coarse: type" type="string" value="Plinthos"/>
  <ParameterList name="coarse: params">
    <Parameter name="Convergence Tolerance" type="double" value="1e-2"/>
    <Parameter name="Assume Unchanged Matrix" type="bool" value="true"/>
  </ParameterList>
</ParameterList>
