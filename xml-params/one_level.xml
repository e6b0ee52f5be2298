<ParameterList name="Plinthos">
  <ParameterList name="Preconditioner">
    <Parameter name="max levels" type="int" value="1"/>
  </ParameterList>
</ParameterList>
