<?xml version="1.0" encoding="UTF-8"?>
<!-- The sources are pages of docs.nersc.gov ("NERSC"), and cime_config/machines in
     E3SM-Project/E3SM at 75e17cc ("E3SM"). -->
<machine MACH="pm-gpu" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Perlmutter's GPU nodes, at NERSC: one AMD EPYC 7763 and four NVIDIA A100</DESC>
  <NODENAME_REGEX>$ENV{NERSC_HOST}:perlmutter</NODENAME_REGEX>
  <BATCH_SYSTEM>nersc_slurm</BATCH_SYSTEM>
  <!-- E3SM. -->
  <COMPILERS>gnugpu,gnu,nvidiagpu,nvidia,intelgpu,intel</COMPILERS>
  <MPILIBS>mpich</MPILIBS>
  <!-- NERSC, systems/perlmutter/running-jobs, and E3SM. The project is a submit argument, so the
       directives and the script are whole without it. -->
  <default name="PROJECT_REQUIRED" SUBMITTING="TRUE">TRUE</default>

  <!-- NERSC, systems/perlmutter/architecture. The hardware threads are E3SM's. -->
  <CORES_PER_NODE>64</CORES_PER_NODE>
  <THREADS_PER_CORE>2</THREADS_PER_CORE>
  <GPUS_PER_NODE>4</GPUS_PER_NODE>
  <NICS_PER_NODE>4</NICS_PER_NODE>
  <!-- The GPUs run against the order of the cores. The source is WarpX's job script for this
       machine, which cites nvidia-smi topo -m; by NERSC's own pages, both lines are unconfirmed. -->
  <default name="NUMA_DOMAINS">4</default>
  <default name="GPU_ORDER">3,2,1,0</default>

  <!-- E3SM, and NERSC's running-jobs page, divide a node's CPUs equally among its tasks. -->
  <default name="LAUNCHER">srun</default>
  <default name="WHOLE_NODE">TRUE</default>
  <default name="WHOLE_NODE" queue="shared$">FALSE</default>
  <!-- NERSC, jobs/policy: a shared job has one or two GPUs, and 16 cores with each. -->
  <error queue="shared$" when="{{ total_tasks }} * $GPUS_PER_TASK > 2 * $TASKS_PER_GPU">
    the shared queue gives a job at most 2 GPUs, which are too few for {{ total_tasks }} tasks
  </error>
  <error queue="shared$" when="2 * {{ total_tasks }} * {{ thread_count }} > $MAX_TASKS_PER_NODE">
    the shared queue gives a job at most half of a node's $MAX_TASKS_PER_NODE CPUs, which is too few
    for its tasks x threads ({{ total_tasks }} x {{ thread_count }})
  </error>

  <!-- srun takes its binding from the directives. These stand in where a case has none. -->
  <default name="GPU_BIND" BATCH_SYSTEM="none$">none</default>
  <default name="GPU_BIND" BATCH_SYSTEM="none$" COMPSET=".*MMF.*">map_gpu:0,1,2,3</default>
  <warning USE_GPUS="TRUE" COMPSET=".*MMF.*" GPUS_PER_TASK="!1" SRUN_GPU_BIND="map_gpu.*">
    map_gpu binds each task of an MMF case to one GPU, although it is given $GPUS_PER_TASK
  </warning>

  <environment_variables USE_GPUS="TRUE">
    <env name="MPICH_GPU_SUPPORT_ENABLED">1</env>
  </environment_variables>

  <!-- UPC++ hangs in upcxx::init if GASNet posts too many receive buffers on one NIC. The most that
       worked on 4 nodes were 437 at 128 processes a NIC, 928 at 64 and 3780 at 16; on 384 nodes at
       128, 400 hung and 300 worked. The budget of 300 x 128 a NIC is our own reading of those
       measurements, and not GASNet's. -->
  <default name="RECEIVE_BUFFERS_PER_NIC">38400</default>
  <default name="GASNET_OFI_NUM_RECEIVE_BUFFS">min(3780, $RECEIVE_BUFFERS_PER_NIC // {{ tasks_per_nic }})</default>
  <error RUNTIME="upcxx" when="$GASNET_OFI_NUM_RECEIVE_BUFFS &lt; 2">
    GASNet needs at least 2 receive buffers, and GASNET_OFI_NUM_RECEIVE_BUFFS is $GASNET_OFI_NUM_RECEIVE_BUFFS
  </error>
  <warning RUNTIME="!(upcxx)?">there is no rule for RUNTIME=$RUNTIME: the one for UPC++ is upcxx</warning>
  <environment_variables RUNTIME="upcxx">
    <env name="GASNET_OFI_RECEIVE_BUFF_SIZE">recv</env>
    <env name="GASNET_OFI_NUM_RECEIVE_BUFFS">$GASNET_OFI_NUM_RECEIVE_BUFFS</env>
  </environment_variables>

  <xi:include href="../rules/gpus.xml"/>
  <xi:include href="../rules/srun.xml"/>
</machine>
