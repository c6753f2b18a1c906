<?xml version="1.0" encoding="UTF-8"?>
<!-- Compact binding under srun: consecutive tasks on consecutive cores. -->
<rules format="1">
  <mpirun LAUNCHER="srun">
    <executable>srun</executable>
    <arguments>
      <arg>--ntasks={{ total_tasks }} --cpus-per-task={{ cpus_per_task }}</arg>
      <arg USE_GPUS="TRUE" TASKS_PER_GPU="1">--gpus-per-task={{ gpus_per_task }}</arg>
      <arg USE_GPUS="TRUE" TASKS_PER_GPU="!1">--ntasks-per-gpu=$TASKS_PER_GPU</arg>
      <!-- The job's own binding comes first, since its submit command may have changed it. -->
      <arg USE_GPUS="TRUE" GPU_BIND=".+">--gpu-bind=${SLURM_GPU_BIND:-$GPU_BIND}</arg>
    </arguments>
  </mpirun>

  <environment_variables LAUNCHER="srun">
    <env name="SLURM_DISTRIBUTION">block:block</env>
    <env name="SLURM_CPU_BIND">verbose,cores</env>
    <!-- From 22.05 up to 23.11, srun does not inherit the job's CPUs per task. -->
    <env name="SRUN_CPUS_PER_TASK">{{ cpus_per_task }}</env>
  </environment_variables>
</rules>
