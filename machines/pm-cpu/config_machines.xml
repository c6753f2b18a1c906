<?xml version="1.0" encoding="UTF-8"?>
<!-- The sources are pages of docs.nersc.gov ("NERSC"), and cime_config/machines in
     E3SM-Project/E3SM at 75e17cc ("E3SM"). -->
<machine MACH="pm-cpu" format="1" xmlns:xi="http://www.w3.org/2001/XInclude">
  <DESC>Perlmutter's CPU nodes, at NERSC: two AMD EPYC 7763</DESC>
  <BATCH_SYSTEM>nersc_slurm</BATCH_SYSTEM>
  <!-- E3SM. -->
  <COMPILERS>intel,gnu,nvidia,amdclang</COMPILERS>
  <MPILIBS>mpich</MPILIBS>
  <!-- NERSC, systems/perlmutter/running-jobs, and E3SM. The project is a submit argument, so the
       directives and the script are whole without it. -->
  <default name="PROJECT_REQUIRED" SUBMITTING="TRUE">TRUE</default>

  <!-- NERSC, systems/perlmutter/architecture. The hardware threads are E3SM's. -->
  <CORES_PER_NODE>128</CORES_PER_NODE>
  <THREADS_PER_CORE>2</THREADS_PER_CORE>
  <GPUS_PER_NODE>0</GPUS_PER_NODE>
  <NICS_PER_NODE>1</NICS_PER_NODE>
  <default name="NUMA_DOMAINS">8</default>

  <!-- E3SM, and NERSC's running-jobs page, divide a node's CPUs equally among its tasks. -->
  <default name="LAUNCHER">srun</default>
  <default name="WHOLE_NODE">TRUE</default>
  <default name="WHOLE_NODE" queue="shared$">FALSE</default>
  <!-- The half is unconfirmed for a CPU node: NERSC's jobs/policy gives it for a GPU node. -->
  <error queue="shared$" when="2 * {{ total_tasks }} * {{ thread_count }} > $MAX_TASKS_PER_NODE">
    the shared queue gives a job at most half of a node's $MAX_TASKS_PER_NODE CPUs, which is too few
    for its tasks x threads ({{ total_tasks }} x {{ thread_count }})
  </error>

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
