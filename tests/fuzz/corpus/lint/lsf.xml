<?xml version="1.0" encoding="ISO-8859-1"?>
<batch_system MACH="m" type="lsf">
<submit_args><argument job_queue="q">-P $PROJECT</argument></submit_args>
<!-- batchcfg: disable unknown-option -->
<directives prefix="#BSUB"><directive><![CDATA[-nodes "1]]>&amp;&#10;</directive></directives>
<unknown_queue_directives>q</unknown_queue_directives>
<queues><queue jobname="case.run" default="true">q</queue></queues>
</batch_system>
