# mimalloc, as an object rather than an archive, so that its malloc always takes the place of glibc's.

clause_source_of(mimalloc source)

# Version 3.0.1 keeps a huge block that another thread has freed until its owner has made 10,000 more slow
# allocations, which can be gigabytes later. So the owner gives up the block's page at once, as it does with other
# full pages, and then whoever frees the block frees the page. The copy of static.c finds this page.c first.
configure_file("${source}/src/static.c" mimalloc/static.c COPYONLY)
file(CONFIGURE OUTPUT mimalloc/page.c @ONLY CONTENT [[
_Static_assert(MI_MALLOC_VERSION == 301, "see whether cmake/mimalloc.cmake is still needed");

#define _mi_malloc_generic allocate_and_keep_page
#include "@source@/src/page.c"
#undef _mi_malloc_generic

void *_mi_malloc_generic(mi_heap_t *heap, size_t size, bool zero, size_t alignment) {
    void *block = allocate_and_keep_page(heap, size, zero, alignment);
    if (block != NULL && size > MI_LARGE_MAX_OBJ_SIZE) {
        mi_page_t *page = _mi_ptr_page(block);
        mi_page_to_full(page, mi_page_queue_of(page));
    }
    return block;
}
]])

add_library(mimalloc OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/mimalloc/static.c")
target_include_directories(mimalloc PRIVATE "${source}/include" "${source}/src")
target_compile_definitions(mimalloc PRIVATE MI_MALLOC_OVERRIDE MI_STATIC_LIB NDEBUG)
target_compile_options(mimalloc PRIVATE -w -fno-builtin-malloc -ftls-model=initial-exec)
