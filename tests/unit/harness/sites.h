/* Sites and cases for tests. The usual site has one machine, kelp: Slurm, the compilers gnu, gnugpu
 * and intel, the libraries openmpi and mpich, and nodes of 8 tasks and 16 threads. */
#pragma once

#include <batchcfg/batchcfg.h>

#define TAG(name, content) "<" name ">" content "</" name ">"
#define DIRECTIVE(text) TAG("directive", text)
#define WHEN(selectors, directives) "<directives " selectors ">" directives "</directives>"
#define ALWAYS(directives) TAG("directives", directives)
#define ONLY(text) ALWAYS(DIRECTIVE(text))
#define ARGUMENT(text) TAG("argument", text)
#define SUBMIT_ARGS(arguments) TAG("submit_args", arguments)
#define QUEUE(attributes, name) "<queue " attributes ">" name "</queue>"
#define QUEUES(queues) TAG("queues", queues)
#define BLOCK(machine, type, content)                                                              \
    "<batch_system MACH='" machine "' type='" type "'>\n" content "\n</batch_system>\n"
#define BATCH_FILE(blocks) "<config_batch version='2.1'>\n" blocks "</config_batch>\n"
#define MACHINE(name, fields) "<machine MACH='" name "'>\n" fields "\n</machine>\n"
#define MACHINES_FILE(machines) TAG("config_machines", machines)

#define KELP_QUEUES QUEUES(QUEUE("default='true' walltimemax='01:00:00'", "normal"))
#define KELP_BLOCK(content) BLOCK("kelp", "slurm", content "\n" KELP_QUEUES)
#define KELP_FIELDS(type)                                                                          \
    "<COMPILERS>gnu,gnugpu,intel</COMPILERS><MPILIBS>openmpi,mpich</MPILIBS>\n"                    \
    "<BATCH_SYSTEM>" type "</BATCH_SYSTEM>\n"                                                      \
    "<MAX_TASKS_PER_NODE>16</MAX_TASKS_PER_NODE><MAX_MPITASKS_PER_NODE>8</MAX_MPITASKS_PER_NODE>"
#define KELP_GENERIC(content)                                                                      \
    "<batch_system type='slurm'>\n"                                                                \
    "<batch_submit>sbatch</batch_submit><batch_directive>#SBATCH</batch_directive>\n"              \
    "<jobid_pattern>job (\\d+)$</jobid_pattern>\n"                                                 \
    "<depend_string>--dependency=afterok:jobid</depend_string>\n"                                  \
    "<depend_separator>:</depend_separator>" content "</batch_system>\n"

/* Writes kelp into the folder site/. `block` starts at line 3 of config_batch.xml, and is followed
 * by KELP_QUEUES unless it has <queues>. `fields` are added to the machine. Either may be NULL. */
void write_kelp(const char *block, const char *fields);

/* A file in memory. */
batchcfg_file file_of(const char *name, const char *content);

/* The site, or NULL if it is refused. Like a case, it is freed when the test ends. */
batchcfg_site *try_site(batchcfg_site_options options, batchcfg_status *status);

/* These must load. Their options need no struct_size. */
batchcfg_site *load_site(batchcfg_site_options options);
batchcfg_site *load_kelp(const char *block, const char *fields);

/* One file in memory, on top of the built-in catalogue. */
batchcfg_site *load_xml(const char *content);

/* A case from NAME=VALUE words. */
batchcfg_case *case_of(const char *words);
