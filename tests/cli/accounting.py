"""init and verify on a real Slurm with slurmdbd and MariaDB. .ci/steps/accounting runs this."""

import getpass
import os
import shutil
import subprocess

from clusters import MODELS, ClusterTest, start_cluster
from support import BATCHCFG

CLUSTER = """
EnforcePartLimits=NO
NodeName=c[01-32] CoresPerSocket=16 ThreadsPerCore=2
NodeName=p[01-12] CoresPerSocket=24 ThreadsPerCore=1
PartitionName=cpu Nodes=c[01-32] Default=YES MaxTime=1-00:00:00
PartitionName=DEFAULT Nodes=p[01-12] MaxTime=8:00:00
PartitionName=red
PartitionName=blue MaxTime=2:00:00
PartitionName=green
PartitionName=ocean AllowAccounts=ocean
"""
# A recent Slurm does not start if a partition names a QOS that is yet to be added.
PARTITION_QOS = """
cpu DenyQos=blue
red AllowQos=regular
blue AllowQos=blue
green AllowQos=regular QOS=small
ocean AllowQos=regular
"""
USER = getpass.getuser()
SETUP = f"""
add qos debug MaxWall=30 MaxTRES=node=4 Flags=DenyOnLimit
add qos regular MaxWall=12:00:00
add qos long MaxWall=4-00:00:00 MaxTRESPU=cpu=256 Flags=PartitionTimeLimit
add qos premium MaxWall=6:00:00
add qos blue
add qos small MaxTRES=node=3
add account climate,ocean
add user {USER} account=climate,ocean qos=debug,regular,long,blue defaultqos=regular
modify user {USER} set defaultaccount=climate
"""
# As at NERSC, a filter wants a feature named, and chooses the partition for each QOS.
ROUTED = """
NodeName=c[01-32] CoresPerSocket=16 Features=cpu
PartitionName=bulk Nodes=c[01-30] Default=YES MaxTime=2-00:00:00
PartitionName=quick Nodes=c[31-32] Hidden=YES MaxTime=20
"""
FILTER = """
function slurm_job_submit(job, partitions, user)
    if job.features == nil then
        slurm.log_user("name an architecture")
        return slurm.ERROR
    end
    job.partition = job.qos == "debug" and "quick" or "bulk"
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
"""
slurm = {}


def administer(program, command):
    words = [program, *(["--immediate"] if program == "sacctmgr" else []), *command.split()]
    subprocess.run(words, env={**os.environ, **slurm}, check=True, stdout=subprocess.DEVNULL)


def start(lines, **options):
    slurm["SLURM_CONF"] = start_cluster(lines, "--accounting", **options)
    for command in SETUP.strip().splitlines():
        administer("sacctmgr", command)
    return slurm["SLURM_CONF"]


def setUpModule():
    slurm["ROUTED_CONF"] = start(ROUTED, submit_filter=FILTER)
    start(CLUSTER)
    for line in PARTITION_QOS.strip().splitlines():
        administer("scontrol", f"update PartitionName={line}")


class AccountingTest(ClusterTest):
    def setUp(self):
        super().setUp()
        self.env.update(slurm)

    def change(self, command, undo):
        administer("sacctmgr", command)
        self.addCleanup(administer, "sacctmgr", undo)

    def limits(self):
        return {name: (q["nodemax"], q["walltimemax"]) for name, q in self.queues().items()}


class ByQos(AccountingTest):
    def test_queues_are_the_users_qos(self):
        for name in [None, *MODELS]:
            with self.subTest(model=name):
                if name:
                    self.use_model(name)
                self.assertIn("the queues are made from Slurm's QOS", self.init().stderr)
                wanted = {"regular": ("32", "12:00:00"), "debug": ("4", "00:30:00")}
                self.assertEqual(self.limits(), {**wanted, "long": ("8", "96:00:00")})
                self.assertIn(self.plan()["submit_args"][2], ("-q", "--qos"))
                self.assertEqual(
                    self.plan()["submit_args"][3:], ["regular", "--account", "climate"]
                )
                self.assert_sound()

    def test_partitions_on_request(self):
        self.init("--queues-from=partitions")
        self.assertEqual(self.limits(), {"cpu": ("32", "12:00:00")})
        self.assert_sound()

    def test_shorter_limits(self):
        self.init()
        self.change("modify qos debug set MaxWall=20", "modify qos debug set MaxWall=30")
        self.change(
            "modify qos long set MaxTRESPU=cpu=128", "modify qos long set MaxTRESPU=cpu=256"
        )
        result = self.verify(status=1)
        self.assert_finds(result, "warning/queue-limit", ">debug<", "QOS 'debug' allows 00:20:00")
        self.assert_finds(result, "error/job-refused", ">debug<", "QOSMaxWallDurationPerJobLimit")
        self.assert_finds(result, "warning/queue-limit", ">long<", "QOS 'long' allows 4 nodes")

    def test_a_limit_on_the_account(self):
        self.init()
        account = "modify account climate set MaxTRES=node="
        self.change(account + "10", account + "-1")
        result = self.verify(status=1)
        self.assert_finds(result, "warning/queue-limit", ">regular<", "'climate' allows 10 nodes")

    def test_a_qos_is_taken_away_or_given(self):
        self.init()
        self.change(f"modify user {USER} set qos-=long", f"modify user {USER} set qos+=long")
        self.change(f"modify user {USER} set qos+=premium", f"modify user {USER} set qos-=premium")
        result = self.verify(status=1)
        self.assert_finds(result, "warning/closed-queue", ">long<", "with the QOS 'long'")
        self.assert_finds(result, "note/unlisted-queue", "<queues>", "QOS 'premium'")

    def test_a_qos_is_deleted(self):
        administer("sacctmgr", "add qos brief MaxWall=10")
        administer("sacctmgr", f"modify user {USER} set qos+=brief")
        self.init()
        administer("sacctmgr", "delete qos brief")
        result = self.verify(status=1)
        self.assert_finds(result, "error/missing-queue", ">brief<", "no QOS 'brief'", "regular")
        self.assert_finds(result, "error/job-refused", ">brief<", "Invalid qos")

    def test_a_job_that_slurm_accepts_and_never_starts(self):
        self.init()
        result = self.verify("--set=JOB_QUEUE=regular", "--walltime=13:00:00", status=1)
        self.assertIn("to start at", result["trials"][0]["reply"])
        self.assert_finds(result, "error/job-stuck", ">regular<", "QOS 'regular' allows 12:00:00")

    def test_limits_on_a_node_and_on_minutes(self):
        self.init()
        for limit, said in [("MaxTRESPerNode", "PerNode=cpu=16"), ("MaxTRESMins", "Mins=cpu=16")]:
            with self.subTest(limit):
                change = f"modify qos regular set {limit}=cpu="
                administer("sacctmgr", change + "16")
                try:
                    result = self.verify("--ntasks=-1", status=1)
                finally:
                    administer("sacctmgr", change + "-1")
                self.assert_finds(result, "error/job-stuck", ">regular<", said)

    def test_each_kind_of_limit_has_its_own_precedence(self):
        self.change("modify qos small set GrpTRES=node=9", "modify qos small set GrpTRES=node=-1")
        limit = "modify qos regular set MaxTRESPU=node="
        self.change(limit + "2", limit + "-1")
        self.init("--partition=green", "--queues-from=partitions")
        self.assertEqual(self.limits()["green"][0], "2")

    def test_a_limit_on_the_whole_account(self):
        limit = "modify account climate set GrpTRES=cpu="
        self.change(limit + "100", limit + "-1")
        self.init()
        self.assertEqual(self.limits()["regular"][0], "3")

    def test_a_limit_on_minutes_shortens_the_queue(self):
        limit = "modify qos regular set GrpTRESRunMins=cpu="
        self.change(limit + "3200", limit + "-1")
        self.init()
        self.assertEqual(self.limits()["regular"][1], "01:40:00")
        self.assert_finds(self.verify(), "note/queue-limit", ">regular<", "both large and long")

    def test_a_limit_that_cannot_be_judged_is_no_acceptance(self):
        self.init()
        limit = "modify qos regular set MaxTRES=mem="
        self.change(limit + "64G", limit + "-1")  # where memory is not a consumable resource
        result = self.verify("--ntasks=-1")
        self.assert_finds(result, "note/unchecked", "", "QOS 'regular'", "mem=64G")
        self.assertEqual(result["trials"][0]["verdict"], "not fully checked")
        text = self.batchcfg("verify", "--machine=pipit", "--ntasks=-1").stdout
        self.assertIn("is not fully checked", text)
        self.assertNotIn("accepted", text)

    def test_another_account(self):
        self.init()
        self.assert_finds(self.verify("--project=no", status=1), "error/job-refused", "", "account")
        self.assertIn("account 'no'", self.init("--project=no", status=1).stderr)

    def test_a_database_that_is_out_of_reach(self):
        self.init()
        self.stand_in("sacctmgr", "echo 'sacctmgr: error: Connection refused' >&2; exit 1")
        result = self.verify()
        self.assert_finds(result, "note/unchecked", "", "QOS", "Connection refused")
        self.assertEqual({trial["verdict"] for trial in result["trials"]}, {"not fully checked"})
        self.assertIn("lacks any limits of QOS", self.init().stderr)


class ByFilter(AccountingTest):
    def test_the_filter_has_the_last_word(self):
        self.env["SLURM_CONF"] = slurm["ROUTED_CONF"]
        self.assert_holds(self.init(status=1).stderr, "name an architecture", "--constraint")
        self.init("--constraint=cpu")
        self.assertEqual(self.limits()["debug"], ("2", "00:20:00"))
        self.assertEqual(self.limits()["regular"], ("30", "12:00:00"))
        self.assert_sound()


class ByPartition(AccountingTest):
    def test_partitions_bring_their_qos(self):
        done = self.init("--partition=red")
        wanted = {"red": ("12", "08:00:00"), "blue": ("12", "02:00:00"), "green": ("3", "08:00:00")}
        self.assertEqual(self.limits(), wanted)
        self.assertIn("'ocean' is left out: it does not admit the account 'climate'", done.stderr)
        self.assertIn("--qos=blue", self.options("--queue=blue"))
        self.assertNotIn("--qos=blue", self.options())
        self.assert_sound()

    def test_an_old_release_cannot_give_one_queue_a_qos(self):
        self.use_model("cesm-2.1")
        self.assertIn("'blue' is left out", self.init("--partition=red").stderr)
        self.init("--partition=blue")
        self.assertEqual(list(self.queues()), ["blue"])
        self.assertIn("--qos=blue", self.options())
        self.assert_sound()

    def test_qos_bring_their_partitions(self):
        done = self.init("--partition=red", "--queues-from=qos")
        self.assertEqual(list(self.queues()), ["regular", "blue"])
        self.assertIn("--partition=blue", self.options("--queue=blue"))
        self.assertIn("the QOS 'long' is left out", done.stderr)
        self.assert_sound()

    def test_a_project_opens_a_partition(self):
        self.init("--partition=red", "--project=ocean")
        self.assertIn("ocean", self.queues())
        self.assert_sound()
        result = self.verify("--project=climate", status=1)
        self.assert_finds(result, "warning/closed-queue", ">ocean<", "account 'climate'")


class Private(ClusterTest):
    """Root sees everything, so these ask as the user daemon, who is a member of a sub-account."""

    def start(self, private):
        lines = f"""PrivateData={private},cloud
            EnforcePartLimits=NO
            NodeName=n[1-8] CoresPerSocket=16
            PartitionName=work Nodes=ALL Default=YES MaxTime=60 AllowAccounts=science,ice
            PartitionName=lab Nodes=ALL MaxTime=90 AllowAccounts=science
            PartitionName=other Nodes=ALL MaxTime=120 AllowAccounts=arts
            """
        self.env["SLURM_CONF"] = start_cluster(lines, "--accounting")
        self.execute("sacctmgr", "-i", "add", "account", "science,arts", "GrpTRES=cpu=64")
        self.execute("sacctmgr", "-i", "add", "account", "ice", "parent=science")
        self.execute("sacctmgr", "-i", "add", "user", "daemon", "account=ice")
        self.version = self.execute("sbatch", "--version").stdout.split()[-1]
        self.open_queues = ["work", "lab"] if self.version >= "23" else ["work"]
        self.folder.parent.chmod(0o755)
        shutil.chown(self.home, "daemon")

    def execute(self, *argv, **options):
        user = ["setpriv", "--reuid=daemon", "--regid=daemon", "--clear-groups"]
        return super().execute(*(user if argv[0] == BATCHCFG else []), *argv, **options)

    def test_users(self):
        self.start("users")
        self.init()
        self.assertEqual(list(self.queues()), self.open_queues)
        self.assertEqual(self.queues()["work"]["nodemax"], "4")
        self.assert_sound()

    def test_users_and_usage(self):
        self.start("users,usage")
        is_hidden = self.version >= "23.11"  # before that, slurmdbd shows the accounts above
        self.assertEqual("hides the limits on the whole account" in self.init().stderr, is_hidden)
        self.assertEqual(list(self.queues()), self.open_queues)
        verdicts = {trial["verdict"] for trial in self.verify()["trials"]}
        self.assertEqual(verdicts, {"not fully checked" if is_hidden else "accepted"})

    def test_nodes(self):
        self.start("jobs,nodes")
        self.assert_holds(self.init(status=1).stderr, "not show its nodes", "--scheduler slurm")
        self.init("--scheduler=slurm", "--cores-per-node=16", "--queue=work,walltimemax=01:00:00")
        result = self.verify("--ntasks=-4")
        self.assert_finds(result, "note/unchecked", "", "nodes of the partition 'work'")
        self.assertEqual(result["trials"][0]["verdict"], "accepted")
        self.assert_finds(self.verify("--ntasks=-5", status=1), "error/job-stuck", "", "cpu=64")

    def test_partitions(self):
        self.start("jobs,partitions")
        self.init("--scheduler=slurm", "--cores-per-node=16", "--queue=work,walltimemax=01:00:00")
        self.assertEqual(self.verify("--ntasks=-1")["trials"][0]["verdict"], "not fully checked")
