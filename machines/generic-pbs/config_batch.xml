<?xml version="1.0" encoding="UTF-8"?>
<!-- batchcfg: variables CPUS_PER_CHUNK USE_GPUS GPUS_PER_NODE -->
<batch_system MACH="generic-pbs" type="pbs">
  <directives USE_GPUS="FALSE">
    <directive>-l select={{ num_nodes }}:ncpus={{ cpus_per_chunk }}:mpiprocs={{ tasks_per_node }}:ompthreads={{ thread_count }}</directive>
  </directives>
  <directives USE_GPUS="TRUE">
    <directive>-l select={{ num_nodes }}:ncpus={{ cpus_per_chunk }}:mpiprocs={{ tasks_per_node }}:ompthreads={{ thread_count }}:ngpus={{ gpus_per_node }}</directive>
  </directives>
  <!-- With no name, the cluster chooses. A queue that the user names is taken as it is. -->
  <queues>
    <queue default="true" walltimedef="01:00:00"/>
  </queues>
</batch_system>
