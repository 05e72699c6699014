/* The build puts this before libarchive's sources. It gives names in the locale's encoding, and Windows' older C
 * library has no UTF-8 locale to choose. */
#include <locale.h>

#define setlocale(category, name) ((char *)"any.utf8")
