<ParameterList name="MueLu">
  <Parameter name="smoother: type" type="string" value="Plinthos"/>
  <ParameterList name="smoother: params">
    <Parameter name="Maximum Iterations" type="int" value="1"/>
    <Parameter name="Assume Unchanged Matrix" type="bool" value="true"/>
  </ParameterList>
</ParameterList>
