<batch_system MACH="m" type="slurm">
<!-- batchcfg: variables FLAVOUR -->
<directives compiler="gnu.*" COMPSET="!.*MMF.*"><directive>--nodes={{ num_nodes }} -G $N</directive></directives>
<directives queue="a|b" FLAVOUR="TRUE"><directive default="1">-t {{ x }} {y} $SHELL{date}</directive></directives>
<queues>
<queue nodemin="1" nodemax="2" walltimemax="00:30" strict="true">a</queue>
<queue default="true" jobmin="9" walltimemin="1-0" walltimedef="12:00:00">b</queue>
</queues>
</batch_system>
