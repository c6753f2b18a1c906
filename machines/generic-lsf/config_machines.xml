<?xml version="1.0" encoding="UTF-8"?>
<machine MACH="generic-lsf" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Any LSF cluster: give its shape with --set CORES_PER_NODE=N and THREADS_PER_CORE=N</DESC>
  <BATCH_SYSTEM>lsf</BATCH_SYSTEM>
  <default name="LAUNCHER">mpirun</default>

  <xi:include href="../rules/generic.xml"/>
</machine>
