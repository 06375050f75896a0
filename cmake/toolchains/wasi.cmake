# Any toolchain laid out as wasi-sdk is, named by WASI_SDK_PATH.
set(CLAUSE_TARGET wasi)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)

set(sdk "$ENV{WASI_SDK_PATH}")
set(CMAKE_C_COMPILER "${sdk}/bin/clang")
set(CMAKE_CXX_COMPILER "${sdk}/bin/clang++")
set(CMAKE_C_COMPILER_TARGET wasm32-wasip1)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasip1)
set(CMAKE_AR "${sdk}/bin/llvm-ar" CACHE FILEPATH "")
set(CMAKE_RANLIB "${sdk}/bin/llvm-ranlib" CACHE FILEPATH "")
set(CMAKE_SYSROOT "${sdk}/share/wasi-sysroot")
