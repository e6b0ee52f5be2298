<ParameterList name="Plinthos">
  <!-- Many solves with one matrix, as in linear time-stepping. -->
  <!-- Skips the check for changed entries. Set it to false for a solve that follows a change. -->
  <Parameter name="Assume Unchanged Matrix" type="bool" value="true"/>
  <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
  <!-- Print only failures and changes of method. -->
  <Parameter name="Verbosity" type="int" value="1"/>
</ParameterList>
