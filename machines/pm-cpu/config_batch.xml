<?xml version="1.0" encoding="UTF-8"?>
<batch_system MACH="pm-cpu" type="nersc_slurm">
  <directives>
    <directive>--constraint=cpu</directive>
    <directive>--exclusive</directive>
    <directive>--ntasks={{ total_tasks }}</directive>
    <directive>--ntasks-per-node={{ tasks_per_node }}</directive>
    <directive>--cpus-per-task={{ thread_count }}</directive>
  </directives>
  <queues>
    <queue default="true" nodemax="3072" walltimedef="00:30:00" walltimemax="48:00:00">regular</queue>
    <queue strict="true" nodemax="8" walltimemax="00:30:00">debug</queue>
    <queue strict="true" nodemax="128" walltimedef="02:00:00" walltimemax="48:00:00">preempt</queue>
  </queues>
</batch_system>
