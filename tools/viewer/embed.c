/* Runs during the build: prints the C source of page.h's table for the files that it is given. */
#include <stdio.h>
#include <string.h>

#define PAGE_FOLDER "viewer/page"

/* What follows the page's folder. The source tree may itself lie in a folder of that name. */
static const char *url_of(const char *path)
{
    for (const char *found; (found = strstr(path, PAGE_FOLDER));)
        path = found + strlen(PAGE_FOLDER);
    return path;
}

int main(int argc, char **argv)
{
    puts("#include \"tools/viewer/page.h\"");
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file) {
            perror(argv[i]);
            return 1;
        }
        printf("static const unsigned char file_%d[] = {", i);
        for (int byte; (byte = getc(file)) != EOF;)
            printf(byte == '\n' ? "%d,\n" : "%d,", byte);
        puts("0};");
        fclose(file);
    }
    puts("const view_page_file view_page_files[] = {");
    for (int i = 1; i < argc; i++)
        printf("{\"%s\", file_%d, sizeof file_%d - 1},\n", url_of(argv[i]), i, i);
    puts("{0}};");
    return fflush(stdout) != 0;
}
