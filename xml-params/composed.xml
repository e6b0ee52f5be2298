<!-- A method of one's own: Gauss-Seidel, a correction from plain aggregates, and Gauss-Seidel again.
     The correction is a W-cycle with Chebyshev smoothing. -->
<ParameterList name="Plinthos">
  <ParameterList name="Preconditioner">
    <ParameterList name="method">
      <Parameter name="type" type="string" value="composite"/>
      <Parameter name="combination" type="string" value="symmetric"/>
      <ParameterList name="part 0">
        <Parameter name="type" type="string" value="relaxation"/>
        <Parameter name="relaxation" type="string" value="symmetric Gauss-Seidel"/>
        <Parameter name="sweeps" type="int" value="1"/>
      </ParameterList>
      <ParameterList name="part 1">
        <Parameter name="type" type="string" value="multigrid"/>
        <ParameterList name="level 0">
          <Parameter name="cycle" type="string" value="W"/>
          <ParameterList name="smoother">
            <Parameter name="type" type="string" value="relaxation"/>
          </ParameterList>
          <ParameterList name="coarsening">
            <Parameter name="space" type="string" value="plain aggregation"/>
          </ParameterList>
        </ParameterList>
        <ParameterList name="coarsest">
          <Parameter name="type" type="string" value="dense inverse"/>
        </ParameterList>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
