<ParameterList name="Plinthos">
  <ParameterList name="Preconditioner">
    <Parameter name="max levels" type="int" value="1"/>
    <Parameter name="fall back" type="bool" value="false"/>
  </ParameterList>
</ParameterList>
