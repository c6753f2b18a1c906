<?xml version="1.0"?>
<config_batch version="2.1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <batch_system type="slurm">
    <batch_submit>sbatch</batch_submit>
    <batch_directive>#SBATCH</batch_directive>
    <jobid_pattern>(\d+)$</jobid_pattern>
    <depend_string>--dependency=afterok:jobid</depend_string>
    <walltime_format>%H:%M:%S</walltime_format>
    <submit_args>
      <arg flag="--time" name="$JOB_WALLCLOCK_TIME"/>
      <arg flag="-p" name="$JOB_QUEUE"/>
      <arg flag="-A" name="$PROJECT"/>
    </submit_args>
    <directives>
      <directive>--job-name={{ job_id }}</directive>
      <directive>--nodes={{ num_nodes }}</directive>
    </directives>
  </batch_system>
  <xi:include href="tiny.xml"/>
</config_batch>
