<?xml version="1.0" encoding="UTF-8"?>
<!-- How tasks and GPUs pair up. By default a task has one GPU, so a node takes as many tasks as it
     has GPUs. With a packing that the user asks for, the node's GPUs are split among its tasks. -->
<rules format="1">
  <default name="USE_GPUS" compiler=".*(gpu|hipcc)">TRUE</default>

  <!-- The archive job only copies files, whatever its case runs on. -->
  <default name="JOB_LABEL">{{ job_id }}</default>
  <default name="ASKS_GPUS">FALSE</default>
  <default name="ASKS_GPUS" USE_GPUS="TRUE" JOB_LABEL="!st_archive\..*">TRUE</default>

  <default name="TASKS_PER_GPU" USE_GPUS="TRUE"
           when="$REQUESTED_TASKS_PER_NODE > $GPUS_PER_NODE > 0">
    $REQUESTED_TASKS_PER_NODE // $GPUS_PER_NODE
  </default>

  <default name="GPUS_PER_TASK">0</default>
  <default name="GPUS_PER_TASK" USE_GPUS="TRUE">1</default>
  <default name="GPUS_PER_TASK" USE_GPUS="TRUE" TASKS_PER_GPU="1" REQUESTED_TASKS_PER_NODE="!0">
    $GPUS_PER_NODE // $REQUESTED_TASKS_PER_NODE * ($GPUS_PER_NODE % $REQUESTED_TASKS_PER_NODE == 0)
  </default>

  <default name="MAX_MPITASKS_PER_NODE" USE_GPUS="TRUE">
    max(1, $GPUS_PER_NODE * $TASKS_PER_GPU // max(1, $GPUS_PER_TASK))
  </default>

  <error USE_GPUS="TRUE" when="$GPUS_PER_NODE == 0">
    USE_GPUS is on, but $MACH has no GPUs (GPUS_PER_NODE is 0)
  </error>
  <error USE_GPUS="FALSE" when="$GPUS_PER_TASK > 0 or $TASKS_PER_GPU > 1">
    GPUS_PER_TASK and TASKS_PER_GPU need USE_GPUS, which is off: set USE_GPUS=on
  </error>
  <error USE_GPUS="TRUE" TASKS_PER_GPU="!1" GPUS_PER_TASK="!1">
    GPUS_PER_TASK and TASKS_PER_GPU cannot both be above 1: set one of them, not both
  </error>
  <error USE_GPUS="TRUE" GPUS_PER_TASK="0">
    uneven split: $MAX_MPITASKS_PER_NODE tasks on a node cannot share its $GPUS_PER_NODE GPUs evenly.
    Change the tasks per node, or set GPUS_PER_TASK or TASKS_PER_GPU to leave some GPUs idle
  </error>
  <error USE_GPUS="TRUE" when="$GPUS_PER_NODE % $GPUS_PER_TASK != 0">
    uneven split: GPUS_PER_TASK=$GPUS_PER_TASK does not divide the $GPUS_PER_NODE GPUs of a node
  </error>
  <error USE_GPUS="TRUE" when="$MAX_MPITASKS_PER_NODE % $TASKS_PER_GPU != 0">
    uneven split: $MAX_MPITASKS_PER_NODE tasks on a node do not make groups of $TASKS_PER_GPU
    for its $GPUS_PER_NODE GPUs
  </error>
  <error USE_GPUS="TRUE" when="$TASKS_PER_NODE * $GPUS_PER_TASK > $GPUS_PER_NODE * $TASKS_PER_GPU">
    uneven split: with GPUS_PER_TASK=$GPUS_PER_TASK and TASKS_PER_GPU=$TASKS_PER_GPU, the tasks on a
    node ($TASKS_PER_NODE) need more than its $GPUS_PER_NODE GPUs
  </error>
  <error USE_GPUS="TRUE" when="$TOTAL_TASKS % $TASKS_PER_GPU != 0">
    uneven split: $TOTAL_TASKS tasks do not make groups of $TASKS_PER_GPU, one for each GPU
  </error>
  <error USE_GPUS="TRUE" when="$TASKS_PER_NODE % $TASKS_PER_GPU != 0">
    uneven split: a node has CPUs for $TASKS_PER_NODE tasks of $THREAD_COUNT threads, which do not
    make groups of $TASKS_PER_GPU. Change the number of threads, or the tasks per node
  </error>
</rules>
