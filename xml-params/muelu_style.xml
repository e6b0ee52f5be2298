<ParameterList name="Plinthos">
  <!-- A method fixed by hand, in MueLu's spelling. What is left out is chosen from the matrix. -->
  <Parameter name="Krylov Method" type="string" value="CG"/>
  <ParameterList name="Preconditioner">
    <!-- Not one of MueLu's: with it, the options below apply whatever the matrix. -->
    <Parameter name="type" type="string" value="AMG"/>
    <Parameter name="verbosity" type="string" value="low"/>
    <Parameter name="multigrid algorithm" type="string" value="sa"/>
    <Parameter name="max levels" type="int" value="10"/>
    <Parameter name="coarse: max size" type="int" value="500"/>
    <Parameter name="smoother: type" type="string" value="CHEBYSHEV"/>
    <ParameterList name="smoother: params">
      <Parameter name="chebyshev: degree" type="int" value="3"/>
    </ParameterList>
    <!-- Not one of MueLu's: how the cycle stores its matrices. -->
    <Parameter name="precision" type="string" value="fp32"/>
  </ParameterList>
</ParameterList>
