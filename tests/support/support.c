#include "tests/support/support.h"

#include "trace/base/file.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127 };

rtr_error test_error;

/* Reachable to the end, so that the leak checker reports only the product's leaks. */
static RTR_ARRAY(void *) kept;
static char scratch[] = "/tmp/retrace-test-XXXXXX";
static pid_t scratch_owner;

static void *keep(void *pointer)
{
    cr_assert(pointer && RTR_ARRAY_PUSH(kept, pointer));
    return pointer;
}

const char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    cr_assert_geq(length, 0);
    return keep(text);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch_owner) {
        cr_assert(mkdtemp(scratch));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    return test_format("%s/%s", scratch, name);
}

const char *scratch_file(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    assert_ok(rtr_folder_make(keep(rtr_path_folder(path)), &test_error));
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_file(name, text, strlen(text));
}

const char *file_contents(const char *path, size_t *size)
{
    rtr_buffer contents = {0};
    assert_ok(rtr_file_read(path, SIZE_MAX, &contents, &test_error));
    if (size)
        *size = contents.size;
    return keep(contents.data);
}

const char *source_path(const char *relative)
{
    return test_format("%s/%s", SOURCE_FOLDER, relative);
}

const char *build_path(const char *relative)
{
    return test_format("%s/%s", BUILD_FOLDER, relative);
}

const char *shared_path_or_skip(const char *relative)
{
    const char *path = test_format("%s/../shared/corpus/%s", SOURCE_FOLDER, relative);
    if (!rtr_file_exists(path))
        cr_skip_test("needs ../shared/corpus/%s", relative);
    return path;
}

const char *corpora_path_or_skip(const char *relative)
{
    const char *folder = getenv("RETRACE_CORPORA");
    char *path = folder ? realpath(test_format("%s/%s", folder, relative), NULL) : NULL;
    if (!path)
        cr_skip_test("needs $RETRACE_CORPORA/%s", relative);
    return keep(path);
}

void need_program(const char *name)
{
    if (run_program("sh", "-c", "command -v \"$0\"", name).status != 0)
        cr_skip_test("needs the program %s", name);
}

static void redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags | O_CLOEXEC, 0600);
    if (opened < 0 || dup2(opened, descriptor) < 0)
        _exit(NOT_STARTED);
}

pid_t start_program(const char *const *arguments)
{
    const char *folder = scratch_path("");
    setenv("HOME", folder, 1);
    unsetenv("XDG_CACHE_HOME");
    unsetenv("XDG_DATA_HOME");
    unsetenv("RETRACE_STORE");
    pid_t process = fork();
    cr_assert_geq(process, 0);
    if (process > 0)
        return process;
    char path[64];
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        snprintf(path, sizeof path, "%s.%d.%d", scratch, getpid(), descriptor);
        redirect(descriptor, path, O_WRONLY | O_CREAT | O_TRUNC);
    }
    if (chdir(folder) == 0)
        execvp(arguments[0], (char *const *)arguments);
    _exit(NOT_STARTED);
}

static const char *take_output(pid_t process, int descriptor, size_t *size)
{
    const char *path = test_format("%s.%d.%d", scratch, process, descriptor);
    if (!rtr_file_exists(path))
        return "";
    const char *contents = file_contents(path, size);
    unlink(path);
    return contents;
}

run_result wait_program(pid_t process)
{
    int status;
    cr_assert_eq(waitpid(process, &status, 0), process);
    run_result result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    result.out = take_output(process, STDOUT_FILENO, &result.out_size);
    result.err = take_output(process, STDERR_FILENO, NULL);
    return result;
}

run_result expect_status(run_result result, int status, const char *file, int line)
{
    cr_assert_eq(result.status, status, "%s:%d: exit status %d, not %d\n%.4000s%.4000s", file, line, result.status,
                 status, result.out, result.err);
    return result;
}

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, 0, &error);
    cr_assert(value, "%s in:\n%s", error.text, text);
    return keep(value);
}

json_t *make_json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *value = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    return keep(value);
}

uint64_t random_next(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    return random_next(state) % bound;
}
