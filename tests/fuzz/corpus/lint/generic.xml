<config_batch version="2.1">
<batch_system type="pbs">
<batch_submit>qsub</batch_submit>
<batch_directive>#PBS</batch_directive>
<jobid_pattern>^(\S+)$</jobid_pattern>
<depend_string>-W depend=afterok:jobid</depend_string>
<depend_separator>:</depend_separator>
<walltime_format>%H:%M</walltime_format>
<batch_mail_type_flag>-m</batch_mail_type_flag>
<batch_mail_type>, bea, b, e, a</batch_mail_type>
<submit_args><arg flag="-q" name="$JOB_QUEUE"/><arg flag="-l walltime=" name="$JOB_WALLCLOCK_TIME"/></submit_args>
<directives><directive>-l select=1:ncpus=2</directive></directives>
</batch_system>
<batch_system MACH="m" type="pbs"><queues><queue>q</queue></queues></batch_system>
</config_batch>
