<?xml version="1.0"?>
<!-- What CIME's own types of test do to the layout while they build, as the xmlchange commands that
     would do the same. batchcfg works these scripts out as it does user mods, and never runs them.
     $all holds the classes of the case's components, and $type the type.

     The first entry for a type counts. One with `has` or `lacks` is for an older CIME, and counts only
     if the type's module in SystemTests has or lacks that text. -->
<test_types>
  <!-- A second run, if there is one, is a copy of the case inside the same job. -->
  <type names="DAE ERI ERIO ERP ERR ERRI ERS ERS2 ERT FUNIT HOMME HOMMEBFB ICP IRT LDSTA NODEFAIL PEM PFS
               PRE REP REUSEINITFILES SBN SEQ SMS"/>

  <type names="PET">
    for c in $all; do
      if [ $(./xmlquery --value NTHRDS_$c) -le 1 ]; then ./xmlchange NTHRDS_$c=2; fi
    done
  </type>

  <type names="PEA">
    for c in $all; do ./xmlchange NTASKS_$c=1,NTHRDS_$c=1,ROOTPE_$c=0; done
  </type>

  <type names="NCK">
    for c in $all; do
      if [ $c != CPL ]; then
        tasks=$(./xmlquery --value NTASKS_$c)
        root=$(./xmlquery --value ROOTPE_$c)
        ./xmlchange NTASKS_$c=$((tasks > 1 ? tasks / 2 : 1)),NINST_$c=1
        ./xmlchange ROOTPE_$c=$((root > 1 ? root + tasks / 2 : root))
      fi
    done
  </type>

  <type names="NCR">
    root=0
    for c in $all; do
      if [ $c != CPL -a $c != ESP ]; then
        tasks=$(./xmlquery --value NTASKS_$c)
        tasks=$((tasks > 1 ? tasks / 2 * 2 : 2))
        ./xmlchange NTASKS_$c=$tasks,ROOTPE_$c=$root,NINST_$c=2
        root=$((root + tasks))
      fi
    done
  </type>

  <type names="MCC" lacks="ninst > 1">
    ./xmlchange MULTI_DRIVER=TRUE
    for c in $all; do ./xmlchange NINST_$c=3; done
  </type>

  <type names="MCC">
    instances=$(./xmlquery --value NINST_ATM)
    ./xmlchange MULTI_DRIVER=TRUE
    for c in $all; do ./xmlchange NINST_$c=$((instances > 1 ? instances : 3)); done
  </type>

  <type names="MVK" has="NINST = 20">
    for c in $all; do
      ./xmlchange NTASKS_$c=$(($(./xmlquery --value NTASKS_$c) * 20)),NTHRDS_$c=1,NINST_$c=20
    done
  </type>

  <type names="MVK">
    for c in $all; do
      ./xmlchange NTASKS_$c=$(($(./xmlquery --value NTASKS_$c) * 30)),NTHRDS_$c=1,NINST_$c=30
    done
  </type>

  <!-- The coupler gets as many tasks as the land. -->
  <type names="TSC PGN">
    instances=12
    if [ $type = PGN ]; then instances=18; fi
    if [ $type = TSC -o $(./xmlquery --value NINST_ATM) = 1 ]; then
      for c in ATM OCN WAV GLC ICE ROF LND; do
        tasks=$(($(./xmlquery --value NTASKS_$c) * instances))
        ./xmlchange NTASKS_$c=$tasks,ROOTPE_$c=0,NINST_$c=$instances
      done
      ./xmlchange NTASKS_CPL=$tasks,ROOTPE_CPL=0
    fi
  </type>

  <!-- The option _R, for a single point, which comes before the type. -->
  <type names="_R">
    for c in ATM LND ICE OCN CPL GLC ROF WAV; do
      ./xmlchange NTASKS_$c=1,NTHRDS_$c=1,ROOTPE_$c=0
    done
  </type>
</test_types>
