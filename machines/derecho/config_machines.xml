<?xml version="1.0" encoding="UTF-8"?>
<machine MACH="derecho" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Derecho, at NCAR: two AMD EPYC 7763 or, on a GPU node, one and four NVIDIA A100</DESC>
  <NODENAME_REGEX>$ENV{NCAR_HOST}:derecho</NODENAME_REGEX>
  <BATCH_SYSTEM>pbs</BATCH_SYSTEM>
  <COMPILERS>intel,gnu,nvhpc,cray</COMPILERS>
  <MPILIBS>mpich</MPILIBS>
  <PROJECT_REQUIRED>TRUE</PROJECT_REQUIRED>
  <CORES_PER_NODE>128</CORES_PER_NODE>
  <THREADS_PER_CORE>1</THREADS_PER_CORE>
  <GPUS_PER_NODE>4</GPUS_PER_NODE>
  <NICS_PER_NODE>1</NICS_PER_NODE>
  <default name="CORES_PER_NODE" USE_GPUS="TRUE">64</default>
  <default name="NICS_PER_NODE" USE_GPUS="TRUE">4</default>
  <default name="USE_GPUS" gpu_enabled="true">TRUE</default>
  <default name="JOB_PRIORITY">regular</default>
  <!-- CIME's max_tasks_per_node counts what a job costs, which can be less than what it uses. -->
  <default name="CPUS_PER_CHUNK">{{ tasks_per_node }} * {{ thread_count }}</default>

  <!-- NCAR's wrapper binds tasks to cores and GPUs, from the job's select line. -->
  <mpirun>
    <executable>mpibind</executable>
  </mpirun>

  <environment_variables USE_GPUS="TRUE">
    <env name="MPICH_GPU_SUPPORT_ENABLED">1</env>
  </environment_variables>

  <xi:include href="../rules/gpus.xml"/>
</machine>
