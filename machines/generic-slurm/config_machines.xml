<?xml version="1.0" encoding="UTF-8"?>
<machine MACH="generic-slurm" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Any Slurm cluster: give its shape with --set CORES_PER_NODE=N and THREADS_PER_CORE=N</DESC>
  <BATCH_SYSTEM>slurm</BATCH_SYSTEM>
  <default name="LAUNCHER">srun</default>

  <xi:include href="../rules/generic.xml"/>
</machine>
