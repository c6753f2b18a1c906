<?xml version="1.0" encoding="UTF-8"?>
<!-- The sources are the Frontier User Guide, in olcf/olcf-user-docs at 2745903 ("OLCF"), and
     cime_config/machines in E3SM-Project/E3SM at 75e17cc ("E3SM"). -->
<machine MACH="frontier" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Frontier, at OLCF: one AMD EPYC 7A53 and four MI250X, which count as eight GPUs</DESC>
  <NODENAME_REGEX>.*frontier</NODENAME_REGEX>
  <BATCH_SYSTEM>slurm</BATCH_SYSTEM>
  <!-- E3SM, but for the two crayamd compilers, which are unconfirmed. -->
  <COMPILERS>craygnu-mphipcc,craycray-mphipcc,crayamd-mphipcc,craygnu,craycray,crayamd</COMPILERS>
  <MPILIBS>mpich</MPILIBS>
  <PROJECT_REQUIRED>TRUE</PROJECT_REQUIRED>
  <!-- OLCF: debug is a quality of service (QOS), and not a partition. -->
  <default name="BATCH_COMMAND_FLAGS" queue="debug$">
    --time $JOB_WALLCLOCK_TIME -p batch -q $JOB_QUEUE --account $PROJECT
  </default>

  <!-- OLCF, "Frontier Compute Nodes": the system keeps the first core of each of the eight L3 cache
       regions. By default a job gets one hardware thread of each other core. -->
  <CORES_PER_NODE>56</CORES_PER_NODE>
  <THREADS_PER_CORE>1</THREADS_PER_CORE>
  <GPUS_PER_NODE>8</GPUS_PER_NODE>
  <default name="RESERVED_CORES" CORES_PER_NODE="56$">0,8,16,24,32,40,48,56</default>
  <default name="NUMA_DOMAINS">4</default>
  <default name="GPU_ORDER">4,5,2,3,6,7,0,1</default>
  <!-- OLCF, "NIC Mapping". -->
  <NICS_PER_NODE>4</NICS_PER_NODE>
  <!-- OLCF, "GPU Mapping": Slurm counts each L3 region as a socket, and eight ranks are launched
       with -c7 and the closest GPU. -->
  <default name="SOCKETS_PER_NODE">8</default>
  <default name="WHOLE_NODE">TRUE</default>
  <default name="LAUNCHER">srun</default>
  <default name="GPU_BIND">closest</default>
  <!-- OLCF, "GPU Mapping", example 6: ranks that share GPUs straddle the regions of 7 cores if they
       are packed, unless they fill them. So the regions take turns, as in its example 4. -->
  <default name="SOCKET_ORDER" USE_GPUS="TRUE" TASKS_PER_GPU="!1"
           when="{{ core_share }} * {{ tasks_per_node }} &lt; $CORES_PER_NODE">
    cyclic
  </default>

  <default name="CORE_SPEC"/>
  <option name="CORE_SPEC">--core-spec</option>
  <warning CORE_SPEC="[0-9]+$" when="64 - $CORE_SPEC != $CORES_PER_NODE">
    the job reserves $CORE_SPEC of a node's 64 cores, but its tasks are placed on $CORES_PER_NODE:
    set CORES_PER_NODE to match
  </warning>

  <environment_variables USE_GPUS="TRUE">
    <env name="MPICH_GPU_SUPPORT_ENABLED">1</env>
  </environment_variables>

  <xi:include href="../rules/gpus.xml"/>
  <xi:include href="../rules/srun.xml"/>
</machine>
