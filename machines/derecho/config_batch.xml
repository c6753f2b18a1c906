<?xml version="1.0" encoding="UTF-8"?>
<!-- batchcfg: variables CPUS_PER_CHUNK USE_GPUS GPUS_PER_NODE -->
<batch_system MACH="derecho" type="pbs">
  <submit_args>
    <argument>-l job_priority=$JOB_PRIORITY</argument>
  </submit_args>
  <directives USE_GPUS="FALSE">
    <directive>-l select={{ num_nodes }}:ncpus={{ cpus_per_chunk }}:mpiprocs={{ tasks_per_node }}:ompthreads={{ thread_count }}</directive>
  </directives>
  <directives USE_GPUS="TRUE">
    <directive>-l select={{ num_nodes }}:ncpus={{ cpus_per_chunk }}:mpiprocs={{ tasks_per_node }}:ompthreads={{ thread_count }}:ngpus={{ gpus_per_node }}</directive>
  </directives>
  <queues>
    <queue default="true" nodemax="2488" walltimemax="12:00:00">main</queue>
    <queue strict="true" nodemax="2" walltimemax="01:00:00">develop</queue>
  </queues>
</batch_system>
