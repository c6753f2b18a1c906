<?xml version="1.0" encoding="UTF-8"?>
<!-- batchcfg: variables SHORT_LAST_NODE FULL_NODES CPUS_PER_CHUNK TASKS_PER_CHUNK CHUNK_GPUS -->
<!-- batchcfg: variables LAST_CPUS LAST_TASKS LAST_GPUS -->
<!-- "NCAR" is NCAR/HPC-Docs at b4f71ff, and its page docs/pbs/charging.md. -->
<batch_system MACH="derecho" type="pbs">
  <submit_args>
    <argument>-l job_priority=$JOB_PRIORITY</argument>
  </submit_args>
  <!-- mpibind starts every rank that this line holds, so a last node with fewer tasks than the
       others is a chunk of its own. config_machines.xml works out the parts. -->
  <directives SHORT_LAST_NODE="FALSE">
    <directive>-l select={{ num_nodes }}:ncpus={{ cpus_per_chunk }}:mpiprocs={{ tasks_per_chunk }}:ompthreads={{ thread_count }}{{ chunk_gpus }}</directive>
  </directives>
  <directives SHORT_LAST_NODE="TRUE">
    <directive>-l select={{ full_nodes }}:ncpus={{ cpus_per_chunk }}:mpiprocs={{ tasks_per_chunk }}:ompthreads={{ thread_count }}{{ chunk_gpus }}+1:ncpus={{ last_cpus }}:mpiprocs={{ last_tasks }}:ompthreads={{ thread_count }}{{ last_gpus }}</directive>
  </directives>
  <queues>
    <!-- NCAR: 2488 CPU nodes, and 12 hours. config_machines.xml holds a GPU job to 82 nodes. -->
    <!-- batchcfg: disable queue-not-strict (only a job that asks for preempt should risk it) -->
    <queue default="true" nodemin="2" nodemax="2488" walltimemax="12:00:00">main</queue>
    <!-- A default queue is tried first, so main takes jobs of one node only after this entry. As in
         CESM, the archive job then pays for one CPU, and not for a node. -->
    <queue jobname="case.st_archive" walltimemax="06:00:00">develop</queue>
    <!-- batchcfg: disable queue-not-strict (as above) -->
    <queue nodemax="1" walltimemax="12:00:00">main</queue>
    <!-- NCAR: 6 hours, and 256 cores or 8 GPUs, which is what two nodes have. -->
    <queue strict="true" nodemax="2" walltimedef="01:00:00" walltimemax="06:00:00">develop</queue>
    <!-- NCAR: the nodes of main, and 100 hours. Each walltimedef is our own choice. -->
    <queue strict="true" nodemax="2488" walltimedef="12:00:00" walltimemax="100:00:00">preempt</queue>
  </queues>
</batch_system>
