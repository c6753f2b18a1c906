<config_batch xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="builtin:machines/generic-slurm/config_batch.xml"/></config_batch>
