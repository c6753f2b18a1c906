<?xml version="1.0" encoding="UTF-8"?>
<!-- batchcfg: variables USE_GPUS TASKS_PER_GPU GPUS_PER_TASK GPUS_PER_NODE -->
<batch_system MACH="pm-gpu" type="nersc_slurm">
  <directives>
    <directive>--constraint=gpu</directive>
    <directive>--exclusive</directive>
    <directive>--ntasks={{ total_tasks }}</directive>
    <directive>--cpus-per-task={{ thread_count }}</directive>
  </directives>
  <!-- sbatch reads GPUs per task against the task count, and refuses more tasks than GPUs. -->
  <directives USE_GPUS="TRUE" TASKS_PER_GPU="1">
    <directive>--gpus-per-task={{ gpus_per_task }}</directive>
  </directives>
  <directives USE_GPUS="TRUE" TASKS_PER_GPU="!1$">
    <directive>--gpus-per-node={{ gpus_per_node }}</directive>
  </directives>
  <!-- srun inherits this one, and refuses it beside tasks per GPU. -->
  <directives TASKS_PER_GPU="1">
    <directive>--ntasks-per-node={{ tasks_per_node }}</directive>
  </directives>
  <!-- SCREAM crashes with its GPUs bound, and MMF runs 2.5 times slower without. -->
  <directives USE_GPUS="TRUE" COMPSET=".*MMF.*">
    <directive>--gpu-bind=map_gpu:0,1,2,3</directive>
  </directives>
  <directives USE_GPUS="TRUE" COMPSET="!.*MMF.*">
    <directive>--gpu-bind=none</directive>
  </directives>
  <directives USE_GPUS="FALSE">
    <directive>--gpus=0</directive>
  </directives>
  <queues>
    <queue default="true" nodemax="1792" walltimedef="00:30:00" walltimemax="48:00:00">regular</queue>
    <queue strict="true" nodemax="8" walltimemax="00:30:00">debug</queue>
    <queue strict="true" nodemax="128" walltimedef="02:00:00" walltimemax="48:00:00">preempt</queue>
  </queues>
</batch_system>
