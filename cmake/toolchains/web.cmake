# The pinned Emscripten, through its own toolchain file.
set(CLAUSE_TARGET web)
file(REAL_PATH "$ENV{CLAUSE_CACHE}/env/bin/emcc" emcc)
cmake_path(GET emcc PARENT_PATH emscripten)
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")
