<?xml version="1.0" encoding="UTF-8"?>
<machine MACH="generic-pbs" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Any PBS cluster: give its shape with --set CORES_PER_NODE=N and THREADS_PER_CORE=N</DESC>
  <BATCH_SYSTEM>pbs</BATCH_SYSTEM>
  <default name="LAUNCHER">mpirun</default>
  <!-- CIME's max_tasks_per_node counts what a job costs, which can be less than what it uses. -->
  <default name="CPUS_PER_CHUNK">{{ tasks_per_node }} * {{ thread_count }}</default>
  <default name="CPUS_PER_CHUNK" WHOLE_NODE="TRUE">
    {{ tasks_per_node }} * max({{ core_share }}, {{ thread_count }})
  </default>
  <default name="CHUNK_GPUS"/>
  <default name="CHUNK_GPUS" ASKS_GPUS="TRUE">:ngpus=$GPUS_PER_NODE</default>
  <!-- PBS has no word for all of a node's memory, so the user must say how much that is. -->
  <default name="MAX_MEM_PER_NODE">0</default>
  <default name="CHUNK_MEMORY"/>
  <default name="CHUNK_MEMORY" WHOLE_MEMORY="TRUE" MAX_MEM_PER_NODE="!0">:mem=${MAX_MEM_PER_NODE}gb</default>

  <xi:include href="../rules/generic.xml"/>
</machine>
