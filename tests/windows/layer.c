/* Checks trace/base/os on Windows, in an empty folder. Criterion does not build there. */
#include "trace/base/file.h"
#include "trace/base/os/base64.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/library.h"
#include "trace/base/os/program.h"
#include "trace/base/os/shared_file.h"
#include "trace/base/os/shell.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE = 3 << 20 };

static rtr_error failure;

#define CHECK(condition) check(condition, #condition, __LINE__)
#define CHECK_TEXT(text, expected) check_text(text, expected, __LINE__)

static void check(bool holds, const char *what, int line)
{
    if (holds)
        return;
    printf("layer.c:%d: %s (the last error was: %s)\n", line, what, failure.message);
    exit(EXIT_FAILURE);
}

static void check_text(const char *text, const char *expected, int line)
{
    check(text && strcmp(text, expected) == 0, rtr_format("'%s' is not '%s'", text, expected), line);
}

static void write_text(const char *path, const char *text)
{
    CHECK(rtr_file_write(path, RTR_REPLACE_EDITED, text, strlen(text), &failure));
}

static const char *join(const rtr_words *words)
{
    rtr_buffer text = {0};
    for (size_t i = 0; i < words->count; i++)
        rtr_buffer_printf(&text, "%s|", words->items[i]);
    return text.data ? (const char *)text.data : "";
}

static const char *names_in(const char *folder)
{
    rtr_words names = {0};
    CHECK(rtr_folder_names(folder, &names, &failure));
    return join(&names);
}

static void paths_are_taken_apart(void)
{
    static const char *const rows[][3] = {
        {"C:\\a\\b.nes", "C:\\a", "b.nes"},
        {"C:\\a", "C:\\", "a"},
        {"C:/", "C:/", ""},
        {"C:a", "C:", "a"},
        {"a\\b/c", "a\\b", "c"},
        {"\\\\host\\share\\a", "\\\\host\\share\\", "a"},
        {"\\\\?\\C:\\a", "\\\\?\\C:\\", "a"},
        {"a\\", ".", ""},
    };
    for (size_t i = 0; i < RTR_COUNT(rows); i++) {
        CHECK_TEXT(rtr_path_folder(rows[i][0]), rows[i][1]);
        CHECK_TEXT(rtr_path_name(rows[i][0]), rows[i][2]);
    }
    CHECK(rtr_path_is_absolute("d:\\a") && rtr_path_is_absolute("\\a") && !rtr_path_is_absolute("a\\b"));
    CHECK_TEXT(rtr_path_real("C:\\windows\\..\\"), "C:/");
    CHECK_TEXT(rtr_path_native("//host/share/a/../b"), "\\\\host\\share\\b");
    const char *long_name = rtr_format("%0250d", 0);
    CHECK_TEXT(rtr_path_native(rtr_format("//host/share/%s", long_name)),
               rtr_format("\\\\?\\UNC\\host\\share\\%s", long_name));
}

static void names_are_exact_and_in_order(void)
{
    static const char *const names[] = {"é", "b", "_", "B.x", "a"};
    CHECK(rtr_folder_make("list", &failure));
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        write_text(rtr_format("list\\%s", names[i]), "");
    CHECK_TEXT(names_in("list"), "B.x|_|a|b|é|");
    CHECK(rtr_folder_has("list", "é") && rtr_folder_has("list", "B.x"));
    static const char *const others[] = {"É", "b.x", "a.", "a ", "*", "nul", "a:stream"};
    for (size_t i = 0; i < RTR_COUNT(others); i++)
        CHECK(!rtr_folder_has("list", others[i]));
    static const char *const refused[] = {"aux.png", "list/con", "list/a:b", "list/a?"};
    for (size_t i = 0; i < RTR_COUNT(refused); i++)
        CHECK(!rtr_file_write(refused[i], RTR_REPLACE_ANY, "", 0, &failure) && strstr(failure.message, "no such name"));
    CHECK(rtr_file_write("NUL", RTR_REPLACE_NOTHING, "a", 1, &failure));
}

static const char *expand(const char *word)
{
    rtr_words words = {0};
    CHECK(rtr_shell_expand(word, &words, &failure));
    return join(&words);
}

static void wildcards_are_expanded(void)
{
    CHECK(rtr_folder_make("w/one", &failure) && rtr_folder_make("w/two", &failure));
    write_text("w/one/a [!].RTR", "");
    write_text("w/two/b.rtr", "");
    write_text("w/two/.hidden.rtr", "");
    CHECK_TEXT(expand("w\\*\\*.rtr"), "w\\one\\a [!].RTR|w\\two\\b.rtr|");
    CHECK_TEXT(expand("w/t?o/b.rtr"), "w/two/b.rtr|");
    CHECK_TEXT(expand("w/one/*[!].rtr"), "w/one/a [!].RTR|");
    CHECK_TEXT(expand("w/*.nes"), "w/*.nes|");
}

static void an_open_file_is_replaced_and_removed(void)
{
    CHECK(rtr_folder_make("open", &failure));
    write_text("open/file", "old");
    FILE *old = rtr_file_peek("open/file");
    write_text("open/file", "new");
    CHECK_TEXT(names_in("open"), "file|");
    FILE *fresh = rtr_file_peek("open/file");
    CHECK(rtr_file_remove("open/file") && rtr_file_remove("open") && !rtr_file_exists("open"));
    char text[4] = {0};
    size_t size = sizeof text;
    CHECK(rtr_stream_read_at(old, 1, text, &size) && size == 2 && fgetc(old) == 'o');
    CHECK_TEXT(fgets(text, sizeof text, fresh), "new");
    CHECK(fclose(old) == 0 && fclose(fresh) == 0);
}

static void locks_belong_to_handles(void)
{
    rtr_shared_file *first;
    rtr_shared_file *second;
    CHECK(rtr_shared_file_open("locks", RTR_ACCESS_CREATE, &first, &failure));
    CHECK(rtr_shared_file_open("locks", RTR_ACCESS_CREATE, &second, &failure));
    CHECK(rtr_shared_file_try_lock(first, 5, &failure));
    CHECK(!rtr_shared_file_try_lock(second, 5, &failure) && failure.code == RTR_ERROR_EXISTS);
    CHECK(rtr_shared_file_is_locked("locks", 0, 0) && !rtr_shared_file_is_locked("locks", 4, 1));
    rtr_shared_file_close(first);
    CHECK(!rtr_shared_file_is_locked("locks", 0, 0) && rtr_shared_file_try_lock(second, 5, &failure));
    rtr_shared_file_close(second);
}

static void read_byte(void *address)
{
    (void)*(volatile char *)address;
}

static void wild_reads_are_survived(void)
{
    char bytes[8];
    CHECK(!rtr_try_mapped_read(read_byte, NULL) && rtr_try_mapped_read(read_byte, &failure));
    CHECK(rtr_memory_try_read(NULL, bytes, 8) == 0 && rtr_memory_try_read(&failure, bytes, 8) == 8);
}

static void base64_goes_both_ways(void)
{
    char text[9];
    uint8_t bytes[5] = {0};
    rtr_base64_encode((const uint8_t *)"toys", 4, text, sizeof text);
    CHECK_TEXT(text, "dG95cw==");
    CHECK(rtr_base64_decode(text, bytes, 3) == 0 && rtr_base64_decode(text, bytes, 4) == 4);
    CHECK_TEXT((const char *)bytes, "toys");
}

static bool act(rtr_work *work, rtr_error *error)
{
    const char *action = work->arguments[0];
    printf("%s", action);
    fflush(stdout);
    if (strcmp(action, "abort") == 0)
        abort();
    if (strcmp(action, "hang") == 0) {
        rtr_output output;
        rtr_output_open("litter/result", RTR_REPLACE_ANY, &output, error);
        rtr_warn(work->warnings, "littered");
        rtr_sleep(600);
    }
    for (int i = 1; i < work->argument_count; i++)
        rtr_buffer_printf(&work->reply, "%s|", work->arguments[i]);
    rtr_buffer_put(&work->reply, work->request.data, work->request.size);
    return true;
}

static const rtr_worker actor = {"act", act};

static void a_worker_gets_what_it_is_given(void)
{
    const char *words[] = {"echo", "", "a b", "\"", "\\", "a\\\\\"b\\", "*", "%PATH%", "日本\t\n", NULL};
    rtr_child_result result;
    CHECK(rtr_child_run(&(rtr_child_desc){.worker = &actor, .arguments = words}, &result));
    CHECK_TEXT((char *)result.reply.data, "|a b|\"|\\|a\\\\\"b\\|*|%PATH%|日本\t\n|");
    CHECK_TEXT((char *)result.output.data, "echo");

    static uint8_t large[LARGE];
    for (size_t i = 0; i < LARGE; i++)
        large[i] = (uint8_t)(i % 251);
    words[1] = NULL;
    rtr_child_desc desc = {.worker = &actor, .arguments = words, .request = large, .request_size = LARGE};
    CHECK(rtr_child_run(&desc, &result) && result.reply.size == LARGE && memcmp(result.reply.data, large, LARGE) == 0);
}

static void a_worker_that_crashes_or_hangs_leaves_nothing(void)
{
    rtr_child_result result;
    CHECK(!rtr_child_run(&(rtr_child_desc){.worker = &actor, .arguments = (const char *[]){"abort", NULL}}, &result));
    CHECK_TEXT(result.error.message, "crashed (Aborted)");
    CHECK(rtr_folder_make("litter", &failure));
    /* A busy machine may be slow to start it. */
    rtr_child_desc desc = {.worker = &actor, .arguments = (const char *[]){"hang", NULL}, .seconds = 0.25};
    do {
        desc.seconds *= 2;
        CHECK(!rtr_child_run(&desc, &result) && result.outcome == RTR_CHILD_TIMED_OUT && desc.seconds < 60);
    } while (!result.warnings.count);
    for (double deadline = rtr_now() + 30; *names_in("litter") && rtr_now() < deadline;)
        rtr_sleep(0.02);
    CHECK_TEXT(names_in("litter"), "");
}

static void outside_programs_are_run(void)
{
    rtr_child_result result;
    CHECK(!rtr_child_run(&(rtr_child_desc){.command = "echo \"a b\"& exit 3"}, &result) && result.exit_status == 3);
    CHECK_TEXT((char *)result.reply.data, "\"a b\"\r\n");
    write_text("planted.exe", "");
    CHECK(!rtr_child_run(&(rtr_child_desc){.arguments = (const char *[]){"planted", NULL}}, &result));
    CHECK(result.error.code == RTR_ERROR_NOT_FOUND);
}

int main(int argc, char **argv)
{
    rtr_program_start(argc, argv, (const rtr_worker *const[]){&actor, NULL});
    paths_are_taken_apart();
    names_are_exact_and_in_order();
    wildcards_are_expanded();
    an_open_file_is_replaced_and_removed();
    locks_belong_to_handles();
    wild_reads_are_survived();
    base64_goes_both_ways();
    a_worker_gets_what_it_is_given();
    a_worker_that_crashes_or_hangs_leaves_nothing();
    outside_programs_are_run();
    return EXIT_SUCCESS;
}
