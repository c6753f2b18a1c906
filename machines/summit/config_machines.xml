<?xml version="1.0" encoding="UTF-8"?>
<!-- OLCF decommissioned Summit on 15 November 2024. It stays as the example of LSF and jsrun. The
     figures are from the Summit User Guide, in olcf/olcf-user-docs at 2745903 ("OLCF"). -->
<machine MACH="summit" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Summit, at OLCF, retired in 2024 and kept as the LSF example: two POWER9 and six NVIDIA V100</DESC>
  <NODENAME_REGEX>.*summit</NODENAME_REGEX>
  <BATCH_SYSTEM>lsf</BATCH_SYSTEM>
  <!-- E3SM at 8058d22, its last version with this machine. -->
  <COMPILERS>gnu,gnugpu,ibm,ibmgpu,pgi,pgigpu</COMPILERS>
  <MPILIBS>spectrum-mpi</MPILIBS>
  <PROJECT_REQUIRED>TRUE</PROJECT_REQUIRED>
  <!-- OLCF: the system keeps one core of each socket. THREADS_PER_CORE is the SMT level that the
       job asks for: 1, 2 or 4. -->
  <CORES_PER_NODE>42</CORES_PER_NODE>
  <THREADS_PER_CORE>1</THREADS_PER_CORE>
  <GPUS_PER_NODE>6</GPUS_PER_NODE>
  <NICS_PER_NODE>2</NICS_PER_NODE>
  <default name="LAUNCHER">jsrun</default>

  <error when="$TASKS_PER_NODE > $CORES_PER_NODE">
    jsrun gives each task a whole core, and $TASKS_PER_NODE tasks are more than a node's $CORES_PER_NODE cores
  </error>

  <xi:include href="../rules/gpus.xml"/>
  <xi:include href="../rules/jsrun.xml"/>
</machine>
