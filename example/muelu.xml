<ParameterList name="MueLu">
  <!-- MueLu itself takes this file as it is. -->
  <Parameter name="verbosity" type="string" value="low"/>
  <Parameter name="max levels" type="int" value="10"/>
  <Parameter name="multigrid algorithm" type="string" value="sa"/>
  <Parameter name="aggregation: type" type="string" value="uncoupled"/>
  <Parameter name="coarse: max size" type="int" value="500"/>
  <Parameter name="coarse: type" type="string" value="KLU2"/>
  <Parameter name="smoother: type" type="string" value="CHEBYSHEV"/>
  <ParameterList name="smoother: params">
    <Parameter name="chebyshev: degree" type="int" value="2"/>
    <Parameter name="chebyshev: ratio eigenvalue" type="double" value="20"/>
  </ParameterList>
</ParameterList>
