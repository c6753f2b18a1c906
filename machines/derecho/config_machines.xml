<?xml version="1.0" encoding="UTF-8"?>
<!-- The sources are pages of NCAR/HPC-Docs at b4f71ff ("NCAR"), NCAR/mpibind at be869a0, and this
     machine's files in ESMCI/ccs_config_cesm at df11c66 ("CESM"). -->
<machine MACH="derecho" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Derecho, at NCAR: two AMD EPYC 7763 or, on a GPU node, one and four NVIDIA A100</DESC>
  <NODENAME_REGEX>$ENV{NCAR_HOST}:derecho</NODENAME_REGEX>
  <BATCH_SYSTEM>pbs</BATCH_SYSTEM>
  <!-- CESM. -->
  <COMPILERS>intel,gnu,nvhpc,cray</COMPILERS>
  <MPILIBS>mpich,openmpi</MPILIBS>
  <PROJECT_REQUIRED>TRUE</PROJECT_REQUIRED>
  <default name="USE_GPUS" gpu_enabled="true">TRUE</default>
  <!-- NCAR, pbs/charging.md. -->
  <default name="JOB_PRIORITY">regular</default>

  <!-- NCAR, compute-systems/derecho/index.md. mpibind uses one hardware thread of each core. -->
  <CORES_PER_NODE>128</CORES_PER_NODE>
  <THREADS_PER_CORE>1</THREADS_PER_CORE>
  <GPUS_PER_NODE>4</GPUS_PER_NODE>
  <NICS_PER_NODE>1</NICS_PER_NODE>
  <default name="CORES_PER_NODE" USE_GPUS="TRUE">64</default>
  <default name="NICS_PER_NODE" USE_GPUS="TRUE">4</default>
  <default name="SOCKETS_PER_NODE">2</default>
  <default name="SOCKETS_PER_NODE" USE_GPUS="TRUE">1</default>
  <warning USE_GPUS="FALSE" when="$NGPUS_PER_NODE > 0">NGPUS_PER_NODE limits the tasks on a node, but the job asks for no GPUs, because GPU_TYPE is not set</warning>
  <error USE_GPUS="TRUE" when="$NUM_NODES > 82">derecho has 82 GPU nodes, and the case needs $NUM_NODES</error>
  <!-- NCAR, pbs/job-scripts/derecho-job-script-examples-content.md, which gives no such figure for
       a CPU node. The order is that of the binding report in mpibind's README. -->
  <default name="NUMA_DOMAINS" USE_GPUS="TRUE">4</default>
  <default name="GPU_ORDER" USE_GPUS="TRUE">3,2,1,0</default>

  <!-- NCAR, pbs/charging.md: only develop shares its nodes. Elsewhere a job pays for all of a node,
       and should ask for all of its CPUs, without which mpibind cannot bind well. -->
  <default name="WHOLE_NODE">TRUE</default>
  <default name="WHOLE_NODE" queue="develop$">FALSE</default>

  <!-- The parts of the select line, whose chunks are nodes. -->
  <default name="TASKS_PER_CHUNK">min({{ tasks_per_node }}, {{ total_tasks }})</default>
  <default name="FULL_NODES">{{ num_nodes }} - 1</default>
  <default name="LAST_TASKS">{{ total_tasks }} - $FULL_NODES * $TASKS_PER_CHUNK</default>
  <default name="SHORT_LAST_NODE">FALSE</default>
  <default name="SHORT_LAST_NODE" when="$TASKS_PER_CHUNK > $LAST_TASKS > 0">TRUE</default>

  <default name="CPUS_PER_CHUNK">$TASKS_PER_CHUNK * {{ thread_count }}</default>
  <default name="CPUS_PER_CHUNK" WHOLE_NODE="TRUE">$CORES_PER_NODE</default>
  <default name="LAST_CPUS">$LAST_TASKS * {{ thread_count }}</default>
  <default name="LAST_CPUS" WHOLE_NODE="TRUE">$CPUS_PER_CHUNK</default>

  <default name="CHUNK_GPU_COUNT">max(1, $TASKS_PER_CHUNK * $GPUS_PER_TASK // $TASKS_PER_GPU)</default>
  <default name="CHUNK_GPU_COUNT" WHOLE_NODE="TRUE">$GPUS_PER_NODE</default>
  <default name="LAST_GPU_COUNT">max(1, $LAST_TASKS * $GPUS_PER_TASK // $TASKS_PER_GPU)</default>
  <default name="LAST_GPU_COUNT" WHOLE_NODE="TRUE">$GPUS_PER_NODE</default>
  <!-- NCAR, pbs/job-scripts/index.md: mps=1 starts the Multi-Process Service, through which ranks
       share a GPU. -->
  <default name="MPS"/>
  <default name="MPS" TASKS_PER_GPU="!1">:mps=1</default>
  <default name="CHUNK_GPUS"/>
  <default name="CHUNK_GPUS" ASKS_GPUS="TRUE">:ngpus=$CHUNK_GPU_COUNT$MPS</default>
  <default name="LAST_GPUS"/>
  <default name="LAST_GPUS" ASKS_GPUS="TRUE">:ngpus=$LAST_GPU_COUNT$MPS</default>

  <!-- NCAR's wrapper takes the ranks from the select line, and binds them to cores and GPUs. The
       rules below are read from its scripts mpibind, cpu_bind and gpu_bind. -->
  <default name="RANKS_SELECTED">{{ num_nodes }} * $TASKS_PER_CHUNK</default>
  <default name="RANKS_SELECTED" SHORT_LAST_NODE="TRUE">{{ total_tasks }}</default>
  <default name="MPIBIND_CPUS">{{ thread_count }}</default>
  <default name="MPIBIND_CPUS" USE_GPUS="TRUE">1</default>
  <default name="MPIBIND_ORDER">block</default>
  <default name="MPIBIND_ORDER" WHOLE_NODE="TRUE">split</default>
  <default name="MPIBIND_ORDER" WHOLE_NODE="TRUE" USE_GPUS="TRUE">gpu</default>
  <mpirun>
    <executable>mpibind</executable>
    <placement cpus="$MPIBIND_CPUS" order="$MPIBIND_ORDER"/>
    <error when="$RANKS_SELECTED != {{ total_tasks }}">
      mpibind would start $RANKS_SELECTED ranks, and not {{ total_tasks }}, since it fills all
      {{ num_nodes }} nodes of the select line. Ask for no spare nodes, or give MPI_RUN_COMMAND
    </error>
    <warning USE_GPUS="TRUE" when="{{ thread_count }} > 1">
      mpibind holds each rank of a GPU job to one core, which its {{ thread_count }} threads must share
    </warning>
    <warning USE_GPUS="TRUE" GPUS_PER_TASK="!1">
      mpibind shows each rank one GPU, although it is given $GPUS_PER_TASK
    </warning>
  </mpirun>

  <environment_variables USE_GPUS="TRUE" mpilib="mpich">
    <env name="MPICH_GPU_SUPPORT_ENABLED">1</env>
  </environment_variables>

  <xi:include href="../rules/gpus.xml"/>
</machine>
