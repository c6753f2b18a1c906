<?xml version="1.0" encoding="UTF-8"?>
<machine MACH="frontier" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Frontier, at OLCF: one AMD EPYC 7A53 and four MI250X, which count as eight GPUs</DESC>
  <NODENAME_REGEX>.*frontier</NODENAME_REGEX>
  <BATCH_SYSTEM>slurm</BATCH_SYSTEM>
  <COMPILERS>craygnu-mphipcc,craycray-mphipcc,crayamd-mphipcc,craygnu,craycray,crayamd</COMPILERS>
  <MPILIBS>mpich</MPILIBS>
  <PROJECT_REQUIRED>TRUE</PROJECT_REQUIRED>
  <!-- The system keeps 8 of the 64 cores, and jobs get one thread of each other by default. -->
  <CORES_PER_NODE>56</CORES_PER_NODE>
  <THREADS_PER_CORE>1</THREADS_PER_CORE>
  <GPUS_PER_NODE>8</GPUS_PER_NODE>
  <NICS_PER_NODE>4</NICS_PER_NODE>
  <default name="LAUNCHER">srun</default>
  <default name="GPU_BIND">closest</default>

  <environment_variables USE_GPUS="TRUE">
    <env name="MPICH_GPU_SUPPORT_ENABLED">1</env>
  </environment_variables>

  <xi:include href="../rules/gpus.xml"/>
  <xi:include href="../rules/srun.xml"/>
</machine>
