<?xml version="1.0" encoding="UTF-8"?>
<config_workflow version="2.1">
  <workflow_jobs id="default">
    <job name="case.run">
      <template>template.case.run</template>
    </job>
    <job name="case.st_archive">
      <template>template.st_archive</template>
      <dependency>case.run</dependency>
      <prereq>$DOUT_S</prereq>
      <runtime_parameters>
        <task_count>1</task_count>
        <tasks_per_node>1</tasks_per_node>
        <walltime>00:20:00</walltime>
      </runtime_parameters>
    </job>
  </workflow_jobs>
</config_workflow>
