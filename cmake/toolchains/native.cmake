# The pinned clang, against the old glibc of its own sysroot so that the program runs on other machines.
set(CLAUSE_TARGET native)
set(prefix "$ENV{CLAUSE_CACHE}/env")
set(CMAKE_C_COMPILER "${prefix}/bin/clang")
set(CMAKE_CXX_COMPILER "${prefix}/bin/clang++")
file(GLOB CMAKE_SYSROOT "${prefix}/*-conda-linux-gnu/sysroot")

# The default configuration adds the prefix's own headers, shared libraries and an rpath.
set(CMAKE_C_FLAGS_INIT --no-default-config)
set(CMAKE_CXX_FLAGS_INIT --no-default-config)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libstdc++ -static-libgcc")
