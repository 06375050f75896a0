# Leads other people's code to core/memory/allocator.cpp, so that its memory counts against the limit.

foreach(library zlib pcre2 zstd)
    if(TARGET ${library})
        target_compile_definitions(${library} PRIVATE malloc=clause_malloc calloc=clause_calloc free=clause_free)
    endif()
endforeach()

# mimalloc defines `new` and `delete` by their mangled names, and has no switch for that.
if(TARGET mimalloc)
    foreach(name _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm)
        target_compile_definitions(mimalloc PRIVATE ${name}=unused${name})
    endforeach()
endif()
