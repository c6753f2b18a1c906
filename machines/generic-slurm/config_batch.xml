<?xml version="1.0" encoding="UTF-8"?>
<!-- batchcfg: variables CPU_SHARE ASKS_GPUS TASKS_PER_GPU GPUS_PER_TASK GPUS_PER_NODE WHOLE_MEMORY -->
<batch_system MACH="generic-slurm" type="slurm">
  <directives>
    <directive>--ntasks={{ total_tasks }}</directive>
    <directive>--cpus-per-task={{ cpu_share }}</directive>
  </directives>
  <!-- sbatch reads GPUs per task against the task count, and refuses more tasks than GPUs. -->
  <directives ASKS_GPUS="TRUE" TASKS_PER_GPU="1">
    <directive>--gpus-per-task={{ gpus_per_task }}</directive>
  </directives>
  <directives ASKS_GPUS="TRUE" TASKS_PER_GPU="!1$">
    <directive>--gpus-per-node={{ gpus_per_node }}</directive>
  </directives>
  <!-- srun inherits this one, and refuses it beside tasks per GPU. -->
  <directives TASKS_PER_GPU="1">
    <directive>--ntasks-per-node={{ tasks_per_node }}</directive>
  </directives>
  <!-- Where memory is a consumable resource, neither all CPUs nor an exclusive node bring it along. -->
  <directives WHOLE_MEMORY="TRUE">
    <directive>--mem=0</directive>
  </directives>
  <!-- With no name, the cluster chooses. A queue that the user names is taken as it is. -->
  <queues>
    <queue default="true" walltimedef="01:00:00"/>
  </queues>
</batch_system>
