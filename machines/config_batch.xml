<?xml version="1.0" encoding="UTF-8"?>
<!-- The generic blocks. They also serve a user's file that has only a machine block. -->
<config_batch version="2.1">
  <batch_system type="none"/>

  <!-- The queue is a partition. -->
  <batch_system type="slurm">
    <batch_query per_job_arg="-j">squeue</batch_query>
    <batch_submit>sbatch</batch_submit>
    <batch_cancel>scancel</batch_cancel>
    <batch_directive>#SBATCH</batch_directive>
    <jobid_pattern>(?m)^(?:Submitted batch job )?(\d+)(?: on cluster \S+|;\S+)?$</jobid_pattern>
    <depend_string>--dependency=afterok:jobid</depend_string>
    <depend_allow_string>--dependency=afterany:jobid</depend_allow_string>
    <depend_separator>:</depend_separator>
    <walltime_format>%H:%M:%S</walltime_format>
    <batch_mail_flag>--mail-user</batch_mail_flag>
    <batch_mail_type_flag>--mail-type</batch_mail_type_flag>
    <batch_mail_type>none, all, begin, end, fail</batch_mail_type>
    <submit_args>
      <argument>--time $JOB_WALLCLOCK_TIME</argument>
      <argument>-p $JOB_QUEUE</argument>
      <argument>--account $PROJECT</argument>
    </submit_args>
    <directives>
      <directive>--job-name={{ job_id }}</directive>
      <directive>--nodes={{ num_nodes }}</directive>
      <directive>--output={{ job_id }}.%j</directive>
    </directives>
  </batch_system>

  <!-- At NERSC the queue is a QOS. -->
  <batch_system type="nersc_slurm">
    <batch_query per_job_arg="-j">squeue</batch_query>
    <batch_submit>sbatch</batch_submit>
    <batch_cancel>scancel</batch_cancel>
    <batch_directive>#SBATCH</batch_directive>
    <jobid_pattern>(?m)^(?:Submitted batch job )?(\d+)(?: on cluster \S+|;\S+)?$</jobid_pattern>
    <depend_string>--dependency=afterok:jobid</depend_string>
    <depend_allow_string>--dependency=afterany:jobid</depend_allow_string>
    <depend_separator>:</depend_separator>
    <walltime_format>%H:%M:%S</walltime_format>
    <batch_mail_flag>--mail-user</batch_mail_flag>
    <batch_mail_type_flag>--mail-type</batch_mail_type_flag>
    <batch_mail_type>none, all, begin, end, fail</batch_mail_type>
    <submit_args>
      <argument>--time $JOB_WALLCLOCK_TIME</argument>
      <argument>-q $JOB_QUEUE</argument>
      <argument>--account $PROJECT</argument>
    </submit_args>
    <directives>
      <directive>--job-name={{ job_id }}</directive>
      <directive>--nodes={{ num_nodes }}</directive>
      <directive>--output={{ job_id }}.%j</directive>
    </directives>
  </batch_system>

  <batch_system type="lsf">
    <batch_query args="-w">bjobs</batch_query>
    <batch_submit>bsub</batch_submit>
    <batch_cancel>bkill</batch_cancel>
    <!-- Unless a site says otherwise, bsub reads #BSUB lines only from its standard input. -->
    <batch_redirect>&lt;</batch_redirect>
    <batch_env>-env</batch_env>
    <batch_directive>#BSUB</batch_directive>
    <jobid_pattern>Job &lt;(\d+)&gt;</jobid_pattern>
    <depend_string>-w 'done(jobid)'</depend_string>
    <depend_allow_string>-w 'ended(jobid)'</depend_allow_string>
    <!-- LSF wants done(1) && done(2). Where failure is allowed, batchcfg writes "ended" here too. -->
    <depend_separator>) &amp;&amp; done(</depend_separator>
    <walltime_format>%H:%M</walltime_format>
    <batch_mail_flag>-u</batch_mail_flag>
    <batch_mail_type_flag> </batch_mail_type_flag>
    <batch_mail_type>, -B -N, -B, -N, -Ne</batch_mail_type>
    <submit_args>
      <argument>-q $JOB_QUEUE</argument>
      <argument>-W $JOB_WALLCLOCK_TIME</argument>
      <argument>-P $PROJECT</argument>
    </submit_args>
    <directives>
      <directive>-J {{ job_id }}</directive>
      <directive>-o {{ job_id }}.%J</directive>
    </directives>
  </batch_system>

  <batch_system type="pbs">
    <batch_query args="-f">qstat</batch_query>
    <batch_submit>qsub</batch_submit>
    <batch_cancel>qdel</batch_cancel>
    <batch_env>-v</batch_env>
    <batch_directive>#PBS</batch_directive>
    <jobid_pattern>(?m)^(\d+(?:\[\])?(?:\.\S+)?)$</jobid_pattern>
    <depend_string>-W depend=afterok:jobid</depend_string>
    <depend_allow_string>-W depend=afterany:jobid</depend_allow_string>
    <depend_separator>:</depend_separator>
    <walltime_format>%H:%M:%S</walltime_format>
    <batch_mail_flag>-M</batch_mail_flag>
    <batch_mail_type_flag>-m</batch_mail_type_flag>
    <batch_mail_type>n, abe, b, e, a</batch_mail_type>
    <submit_args>
      <argument>-q $JOB_QUEUE</argument>
      <argument>-l walltime=$JOB_WALLCLOCK_TIME</argument>
      <argument>-A $PROJECT</argument>
    </submit_args>
    <directives>
      <directive>-N {{ job_id }}</directive>
      <directive>-j oe</directive>
      <!-- Unlike sbatch and bsub, qsub passes on the environment, and so the modules, only if asked. -->
      <directive>-V</directive>
    </directives>
  </batch_system>
</config_batch>
