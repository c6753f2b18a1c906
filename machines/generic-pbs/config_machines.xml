<?xml version="1.0" encoding="UTF-8"?>
<machine MACH="generic-pbs" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Any PBS cluster: give its shape with --set CORES_PER_NODE=N and THREADS_PER_CORE=N</DESC>
  <BATCH_SYSTEM>pbs</BATCH_SYSTEM>
  <default name="LAUNCHER">mpirun</default>
  <!-- CIME's max_tasks_per_node counts what a job costs, which can be less than what it uses. -->
  <default name="CPUS_PER_CHUNK">{{ tasks_per_node }} * {{ thread_count }}</default>

  <xi:include href="../rules/generic.xml"/>
</machine>
