<?xml version="1.0"?>
<config_machines version="2.0">
  <machine MACH="tiny">
    <COMPILERS>gnu,intel</COMPILERS>
    <MPILIBS>mpich</MPILIBS>
    <BATCH_SYSTEM>slurm</BATCH_SYSTEM>
    <MAX_TASKS_PER_NODE>8</MAX_TASKS_PER_NODE>
    <MAX_MPITASKS_PER_NODE>4</MAX_MPITASKS_PER_NODE>
    <mpirun mpilib="default">
      <executable>srun</executable>
      <arguments>
        <arg name="tasks">-n {{ total_tasks }}</arg>
      </arguments>
    </mpirun>
    <environment_variables compiler="gnu">
      <env name="PATH">/opt/tiny/bin:$ENV{PATH}</env>
    </environment_variables>
  </machine>
</config_machines>
