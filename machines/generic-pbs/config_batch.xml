<?xml version="1.0" encoding="UTF-8"?>
<!-- batchcfg: variables CPUS_PER_CHUNK CHUNK_GPUS CHUNK_MEMORY WHOLE_MEMORY -->
<batch_system MACH="generic-pbs" type="pbs">
  <directives>
    <directive>-l select={{ num_nodes }}:ncpus={{ cpus_per_chunk }}:mpiprocs={{ tasks_per_node }}:ompthreads={{ thread_count }}{{ chunk_gpus }}{{ chunk_memory }}</directive>
  </directives>
  <!-- A chunk stands for a node, and without scatter PBS may put two on one host. PBS's hook for
       cgroups can give a job with exclhost all of the host's memory. -->
  <directives WHOLE_MEMORY="FALSE">
    <directive>-l place=scatter</directive>
  </directives>
  <directives WHOLE_MEMORY="TRUE">
    <directive>-l place=scatter:exclhost</directive>
  </directives>
  <!-- With no name, the cluster chooses. A queue that the user names is taken as it is. -->
  <queues>
    <queue default="true" walltimedef="01:00:00"/>
  </queues>
</batch_system>
