#include "tests/cli/shell.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The makefile sets both; a checker that reads this file alone does not. */
#ifndef BUILD_FOLDER
#define BUILD_FOLDER ""
#define SOURCE_FOLDER ""
#endif

static const char prelude[] =
    "set -eEuo pipefail; shopt -s inherit_errexit\n"
    "trap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n"
    "PATH=$1:$PATH source=$2 top=$(mktemp -d)\n"
    "trap 'rm -rf \"$top\"' EXIT\n"
    "mkdir \"$top/here\"; cd \"$top/here\"\n"
    "echo P2 3 2 255 50 10 30 60 40 20 >ramp.pgm\n"
    "echo P3 2 1 255 100 100 100 10 20 30 >rgb.ppm\n"
    "cp \"$source/images/small.png\" scene.png; chmod u+w scene.png\n"
    "is() { [[ $1 == \"$2\" ]] || { echo \"wanted '$1', got '$2'\"; false; }; }\n"
    "tail_bytes() { tail -c \"$1\" \"${2:--}\" | od -An -v -tu1 | xargs; }\n"
    "fails() {\n"
    "    local status=0; \"${@:3}\" 2>\"$top/log\" || status=$?\n"
    "    [[ $status == \"$1\" && $(<\"$top/log\") == *\"$2\"* ]] && return\n"
    "    echo \"${*:3}: wanted $1 and '$2', got $status and: $(<\"$top/log\")\" >&2; false\n"
    "}\n"
    "silent() { \"$@\" 2>\"$top/log\"; is '' \"$(<\"$top/log\")\"; }\n"
    "wait_for() {\n"
    "    for _ in {1..3000}; do compgen -G \"$1\" >/dev/null && return; sleep 0.01; done; false\n"
    "}\n"
    "eval \"$3\"\n";

static _Noreturn void become_shell(int output, const char *script)
{
    /* Criterion's workers ignore some signals, which a shell could not undo. */
    for (int number = 1; number < SIGRTMIN; number++)
        (void)signal(number, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execlp("bash", "bash", "-c", prelude, "test", BUILD_FOLDER, SOURCE_FOLDER, script, NULL);
    _exit(EXIT_FAILURE);
}

static const char *run(const char *script, int from, int to)
{
    static char output[1 << 16];
    pid_t child = fork();
    cr_assert(from >= 0 && to >= 0 && child >= 0);
    if (child == 0)
        become_shell(to, script);
    close(to);
    size_t size = 0;
    for (ssize_t got; (got = read(from, output + size, sizeof output - 1 - size)) > 0;)
        size += (size_t)got;
    output[size] = '\0';
    close(from);
    int status;
    waitpid(child, &status, 0);
    cr_assert_eq(status, 0, "%s", output);
    return output;
}

void shell(const char *script)
{
    int ends[2] = {-1, -1};
    cr_assert_eq(pipe2(ends, O_CLOEXEC), 0);
    run(script, ends[0], ends[1]);
}

const char *shell_on_terminal(const char *script)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    cr_assert(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    return run(script, master, open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC));
}
