<?xml version="1.0" encoding="UTF-8"?>
<!-- Names that the models and the sites use. They tell a typo from a real name. -->
<known_names>
  <!-- Values of case variables. -->
  <names of="COMPILER">
    gnu intel nvhpc nvidia cray pgi ibm nag gnugpu nvidiagpu intelgpu
  </names>
  <names of="MPILIB">mpich openmpi impi mpt mvapich mvapich2 mpi-serial</names>
  <names of="GPU_TYPE">none a100 v100 h100 mi250</names>
  <names of="COMP_INTERFACE">mct nuopc moab</names>

  <!-- The models' machines. An overlay may be for one that the files at hand lack. -->
  <names of="machine">
    WSL2 aleph alvarez alvarez-cpu alvarez-gpu anlgce anlgce-ub18 anlgce-ub22 anlworkstation anvil
    arc4 archer2 ascent athena aurora aws-hpc6a badger bebop blues bluewaters boca cades
    cades-baseline cascade casper centos7-linux cheyenne chicoma-cpu chicoma-gpu chrysalis cirrus
    coeus comet compy constance container cori-haswell cori-knl crusher crux daint dane derecho
    eastwind eddi edison euler2 euler3 euler4 flight frontera frontier fugaku gaea gcp generic-lsf
    generic-pbs generic-slurm ghci-snl ghost grace greenplanet-sib29 greenplanet-sky24 grizzly gust
    hobart homebrew improv itasca izumi jlse laramie lawrencium-lr2 lawrencium-lr3 lawrencium-lr6
    linux-generic lobata lonestar5 mac mappy melvin mesabi miller mira modex muller-cpu muller-gpu
    narwhal oic5 olympus onyx perlmutter pleiades-bro pleiades-has pleiades-ivy pleiades-san pm-cpu
    pm-gpu polaris quartz sandia-srn-sems sandiatoss3 singularity snl-blake snl-white sooty spock
    stampede2 stampede2-knl stampede2-skx stampede3-spr summit sunspot swing syrah tahoma theia
    theta thunder tulip tuo ubuntu-latest vista vista-gg vista-gh warhawk weaver zeus
  </names>

  <!-- A compiler builds for GPUs if its name holds one of these, as gnugpu and gnu-hipcc do. -->
  <names of="gpu-compiler">gpu hip cuda sycl rocm acc offload</names>

  <!-- The types of the models' generic blocks, beside the usual ones of each scheduler's table. -->
  <names of="batch-type">
    none template moab oar sge lc_slurm miller_slurm slurm_single_node lsf_old
  </names>

  <!-- A queue is meant for part of a node if its name holds one of these. -->
  <names of="shared-queue">shar serial transfer xfer login</names>
</known_names>
