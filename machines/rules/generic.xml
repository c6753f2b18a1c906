<?xml version="1.0" encoding="UTF-8"?>
<!-- What the generic machines share: any compiler, queue and launcher. -->
<rules format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <default name="COMPILER">gnu</default>
  <default name="MPILIB">openmpi</default>
  <default name="FORCE_QUEUE">TRUE</default>

  <warning RUNTIME=".+">$MACH has no rule for RUNTIME=$RUNTIME</warning>

  <error MPI_RUN_COMMAND="UNSET"
         when="{{ tasks_per_node }} > {{ usable_cores }} > 0 and $LAUNCHER == 'mpirun'">
    mpirun gives each task a whole core, and {{ tasks_per_node }} tasks are more than a node's
    {{ usable_cores }} cores
  </error>

  <!-- A job that leaves no room on a node for another of its tasks should get the node's memory too,
       and not the cluster's default for a part of a node. -->
  <default name="TASK_CORES">({{ thread_count }} + {{ cpus_per_core }} - 1) // {{ cpus_per_core }}</default>
  <default name="WHOLE_MEMORY">FALSE</default>
  <default name="WHOLE_MEMORY" WHOLE_NODE="TRUE">TRUE</default>
  <default name="WHOLE_MEMORY" when="({{ tasks_per_node }} + 1) * $TASK_CORES > {{ usable_cores }} > 0">TRUE</default>
  <default name="WHOLE_MEMORY" when="({{ tasks_per_node }} + 1) * {{ thread_count }} > $MAX_TASKS_PER_NODE">TRUE</default>

  <!-- mpirun binds no GPUs. -->
  <default name="MPIRUN_BINDING"/>
  <default name="MPIRUN_BINDING" USE_GPUS="TRUE">none</default>

  <!-- Open MPI 5 no longer reads the variable for this, so it is a flag. -->
  <mpirun LAUNCHER="mpirun" mpilib="openmpi">
    <executable>mpirun</executable>
    <arguments>
      <arg>-np {{ total_tasks }} --map-by slot:PE={{ core_share }} --bind-to core</arg>
    </arguments>
    <placement cpus="{{ core_share }} * {{ cpus_per_core }}" gpus="$MPIRUN_BINDING"/>
  </mpirun>

  <mpirun LAUNCHER="mpirun" mpilib="mpich">
    <executable>mpirun</executable>
    <arguments>
      <arg>-np {{ total_tasks }} -ppn {{ tasks_per_node }} -bind-to core:{{ core_share }}</arg>
    </arguments>
    <placement cpus="{{ core_share }} * {{ cpus_per_core }}" gpus="$MPIRUN_BINDING"/>
  </mpirun>

  <mpirun LAUNCHER="mpirun" mpilib="impi">
    <executable>mpirun</executable>
    <arguments>
      <arg>-np {{ total_tasks }} -ppn {{ tasks_per_node }}</arg>
    </arguments>
    <placement cpus="{{ core_share }} * {{ cpus_per_core }}" gpus="$MPIRUN_BINDING"/>
  </mpirun>
  <environment_variables LAUNCHER="mpirun" mpilib="impi">
    <env name="I_MPI_PIN_CELL">core</env>
    <env name="I_MPI_PIN_DOMAIN">{{ core_share }}:compact</env>
  </environment_variables>

  <mpirun>
    <executable>$LAUNCHER</executable>
    <arguments>
      <arg>-n {{ total_tasks }}</arg>
    </arguments>
    <warning>
      there is no binding rule for the launcher $LAUNCHER with $MPILIB, so binding is left to its defaults
    </warning>
  </mpirun>

  <xi:include href="gpus.xml"/>
  <xi:include href="srun.xml"/>
  <xi:include href="jsrun.xml"/>
</rules>
