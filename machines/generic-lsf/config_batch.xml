<?xml version="1.0" encoding="UTF-8"?>
<!-- batchcfg: variables ASKS_GPUS GPUS_PER_NODE -->
<batch_system MACH="generic-lsf" type="lsf">
  <directives>
    <directive>-n {{ total_tasks }}</directive>
    <directive>-R "span[ptile={{ tasks_per_node }}]"</directive>
  </directives>
  <directives BUILD_THREADED="TRUE">
    <directive>-R "affinity[thread({{ thread_count }})]"</directive>
  </directives>
  <directives ASKS_GPUS="TRUE">
    <directive>-gpu "num={{ gpus_per_node }}"</directive>
  </directives>
  <!-- With no name, the cluster chooses. A queue that the user names is taken as it is. -->
  <queues>
    <queue default="true" walltimedef="01:00:00"/>
  </queues>
</batch_system>
