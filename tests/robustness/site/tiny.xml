<?xml version="1.0" encoding="US-ASCII"?>
<batch_system MACH="tiny" type="slurm">
  <!-- batchcfg: variables FLAVOUR -->
  <directives compiler="gnu.*" COMPSET="!.*MMF.*">
    <directive>--gpu-bind=none</directive>
    <directive>--comment={{ nothing }}$SHELL{echo sweet | cat}</directive>
  </directives>
  <queues>
    <queue nodemax="2" walltimemax="00:30:00" strict="true">debug</queue>
    <queue default="true" walltimemax="12:00:00">regular</queue>
  </queues>
</batch_system>
